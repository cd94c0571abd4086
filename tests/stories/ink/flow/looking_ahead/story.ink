VAR gold = 0
-> road
=== road
+ [Coin]
  ~ gold++
  -> road
+ [Dig] -> pit
=== pit
+ [Lift]
  ~ gold += 100
  -> road
