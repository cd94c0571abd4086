VAR coins = 0
-> prologue
=== prologue
Long ago. -> duel(1)
=== duel(foes)
{prologue: -> memory}
{foes > 3: -> rout}
{coins > 3:
  {coins < 2: -> vault}
}
-> END
=== memory
You recall it. -> END
=== rout
You run. -> END
=== vault
Gold. -> END
