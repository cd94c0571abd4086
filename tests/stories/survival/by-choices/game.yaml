# Half the games end with their second choice, and the rest with their third, as the sword decides.
track: [armed]
# flags: -n 4000
# run: show results.h5 survival --json
# expect survival.length = 4
# expect survival[1].share = 1
# expect survival[2].share ~ 1/2
# expect survival[2].ended[home].share ~ 1/2
# expect survival[3].share = 0
# expect survival[3].ended[hero].share ~ 1/4
# run: foretell results.h5 hero --json
# expect signs[kind=value, point=1].p_with ~ 0.5 +- 0.064
# expect signs[kind=value, point=2].p_with = 1
# expect ending.settled_from = 2
# run: run game --max-choices 1 -o cut.h5
# run: show cut.h5 survival --json
# expect survival[1].share = 1
# expect games_cut_off = games
