# The first turn is the ferryman's, who opens his gate 1 time in 2. Then the miller is drawn 1 in 2.
calendar: {turns: 2}
conv:
  gates: {ferryman: [old miller]}

# expect scenes[old miller].p_seen ~ 1/4
# expect tracked[old_miller.met].mean[-1] ~ 1/4
# run: run game --set ferryman.gate=false --json
# expect scenes[old miller].p_seen ~ 3/4
# run: run game --start "old miller" --json
# expect scenes[old miller].p_seen = 1
