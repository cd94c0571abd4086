# The bow is used up, so two choices are left.
start: duel("Bo", -2, true)
host:
  visits: {yard: 2, duel.bow: 1}
track: [Seen(yard)]
# expect responses[Bow].offered = 0
# expect responses[Boast].chosen / games ~ 1/2
# expect scenes[yard].runs = 0
# expect tracked[0].mean[-1] = 1
# expect text: Bo draws at -2, true.
# run: run game --set yard=1 -n 20 --json
# expect responses[Boast].offered = 0
# run: run game --set host.visits.duel.bow=0 -n 20 --json
# expect responses[Bow].offered = 20
# run: run game --start duel(1)
# expect exit: 2
# expect stderr: duel takes 3 arguments
