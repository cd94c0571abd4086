VAR gold = 10
-> market
== market
A stall.
* [Buy]
  ~ alter(gold, -3)
  ~ drip(2)
* [Sell]
  ~ earn(5)
- Done.
-> END
== function alter(ref x, k)
~ x = x + k
== function earn(k)
~ gold += k
== function drip(k)
{ k > 0:
  ~ gold -= 1
  ~ drip(k - 1)
}
