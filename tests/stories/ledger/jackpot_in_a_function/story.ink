VAR gold = 0
-> market
== market
* [Play]
  ~ play()
  ~ gold += 2
- Done.
-> END
== function play()
~ gold += 1
{ RANDOM(1, 50000) == 1:
  ~ gold += 1000000
}
