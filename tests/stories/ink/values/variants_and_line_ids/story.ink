VAR coins = 0
-> gate
=== gate
* [Beg] #line:b1
  ~ coins++
* Wait #Id: w2
- The guard {coins > 1: bows very low|{coins > 0: grins|spits}}. #line:g3
- (knock) You knock {once|twice|a third time}. #mood:{coins: glad|sad}
{knock < 2: -> knock}
* {coins} [Pay {coins: gladly|with nothing}]
* [Leave {coins: richer|poorer} #id:l4]
- {Dawn.|Dusk.} #line:d5
-> END
