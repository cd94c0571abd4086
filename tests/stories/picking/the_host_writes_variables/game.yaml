# The key is there on one of two turns with odds 3/4, and the dial is then right 1 time in 4.
calendar: {turns: 2}
scenes: {door: {when: has_key, repeats: false}}
assumptions:
  has_key: {chance: 0.5, per: turn}
  dial: {value: 1..4, per: read}
  purse: 7
# expect scenes[door].p_seen ~ 3/4
# expect scenes[vault].p_seen ~ 3/16
# expect tracked[purse].mean[-1] ~ 25/4
