EXTERNAL award(name)
VAR allowed = true
VAR prize = "GOLD"
* [Win] {earn("GOLD")}
* [Place]
  ~ earn_twice("SILVER")
* [Cheat]
  ~ allowed = false
  ~ earn("FRAUD")
* [Inherit]
  ~ award(prize)
  ~ prize = "TIN"
  ~ award(prize)
- -> banner("done") ->
-> END

=== banner(word)
Finis. # banner: {word}
->->

=== function earn(what)
{allowed:
  ~ award(what)
}

=== function earn_twice(which)
~ earn(which)
~ earn(which)
