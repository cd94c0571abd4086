# The inn runs six times for each draw. In two turns it is drawn once on average, in 3 games of 4.
calendar: {turns: 2}
scenes:
  inn: {weight: 1}
  lane: {weight: 1}
# flags: -n 2000
# run: report results.h5 --json
# expect no findings[kind=overexposed]
# run: run game --turns 1 -n 2000 -o once.h5
# run: report once.h5 --json
# expect no findings[kind=overexposed]
# expect no findings[kind=repeats_quickly]
# run: run game --turns 20 -n 2000 -o long.h5
# run: report long.h5 --json
# expect findings[kind=overexposed].items.length = 2
