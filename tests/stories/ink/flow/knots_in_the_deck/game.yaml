# DONE, or a tunnel's return, ends a scene that was drawn; END ends the game. The duel needs the
# stranger on the first turn (1/4), and then wins the second draw with 4 of 7.
calendar: {turns: 2}
scenes:
  market: {weight: 3}
  stranger: {when: not met}
  duel: {when: met, weight: 4}
# expect outcomes[duel].games / games ~ 1/7
# expect outcomes[time].games / games ~ 6/7
# expect tracked[gold].mean[1] ~ 3/4
# expect scenes[stranger].p_seen ~ 7/16
