VAR coins = 0
LIST lamps = red, green
+ [Luck] -> luck
+ [Patience] -> patience
+ [Thrift] -> thrift
+ [Order] -> order
=== luck
{RANDOM(1, 1000000000) == 7: -> END}
+ [Roll] -> luck
=== patience
{patience == 50000: -> END}
+ [Wait] -> pause
=== pause
-> patience
=== thrift
+ [Save]
  ~ coins += 3
+ {coins > 9000000} [Retire] -> END
- -> thrift
=== order
+ [Pace]
+ [Red]
  ~ lamps += red
+ {lamps ? red and RANDOM(1, 1000000000) == 1} [Leave] -> END
- -> order
