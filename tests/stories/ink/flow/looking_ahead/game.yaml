# With no deck, depth counts choices, so a story that never ends can still be looked into.
name: Road
# flags: -n 5 --max-choices 10 --chooser greedy:gold,depth=1
# expect tracked[gold].mean[-1] = 10
# run: run game -n 5 --max-choices 10 --chooser greedy:gold,depth=2 --json
# expect tracked[gold].mean[-1] = 500
# run: balance game -n 20 --max-choices 50 --goal gold --horizon 0 --json
# expect responses[Coin].effects[0].value = 0.5
