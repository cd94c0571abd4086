# The clock reads -1, 1, 1, 4 and 2 at the first five menus. Half the games then go on to day 5.
clock: day
track: [coins]
# flags: -n 4000
# expect point_unit = "day"
# expect clock = "day"
# expect tracked[coins].point = [0, 1, 2, 3, 4, 5]
# expect tracked[coins].mean = [10, 10, 20, 20, 20, 40]
# expect tracked[coins].games[5] / games ~ 1/2
# run: show results.h5 survival --json
# expect survival[4].share = 1
# expect survival[5].share ~ 1/2
# expect survival[5].ended[stayed].share ~ 1/2
# expect survival[6].share = 0
# run: run game --expect "mean(coins, 3) >= 19.9" --expect "mean(coins, 3) <= 20.1" --expect "mean(coins, 5) between 34 and 36" -n 4000 -o asked.h5
# run: foretell results.h5 late --json
# expect point_unit = "day"
# run: ledger game --json
# expect unit = "day"
# run: run game --set clock.most=3 --set clock.unit=night -o short.h5
# expect text: Clock: day, in nights
# expect text: 100% of games reached night 3
# run: show short.h5 --json
# expect tracked[coins].mean = [10, 10, 20, 20]
# run: run game --set "clock=day - 9" -o never.h5
# expect text: In 100% of games it never read 0 or more
# run: run game --set "clock=day + 1928" -o far.h5
# expect text: A clock should start near 0
# run: run game --max-choices 2 --expect "chance(coins > 15, 4) < 50%" -o cut.h5
# expect exit: 1
# run: check game --set clock=dya
# expect exit: 2
# expect stderr: day
# run: check game --set clock=d6
# expect exit: 2
# expect stderr: a clock cannot go by dice
# run: check game --set clock=3
# expect exit: 2
# expect stderr: this never changes
