# A fallback is never offered, and taking it is no turn. A point follows each choice.
name: Purse
# expect choices_per_game = 2
# expect responses.length = 2
# expect responses[Copper].offered = games
# expect tracked[coins].mean[1] = 1
# expect tracked[coins].mean[2] = 11
# expect tracked[coins].games[2] = games
# run: run game --json --track turns
# expect outcomes[out].games = games
# run: sweep game --vary coins=0,5 --measure mean(coins) --measure mean(turns) --measure mean(coins,1) --json
# expect points[0].measures[0].value = 11
# expect points[1].measures[0].value = 16
# expect points[0].measures[1].value = 2
# expect points[0].measures[2].value = 1
