VAR coins = 0
VAR turns = 0
- (top)
* [Copper]
  ~ coins += 1
  -> top
* {coins > 0} [Silver]
  ~ coins += 10
  -> top
* -> out
=== out
~ turns = TURNS()
-> END
