# The gate's menu is empty only if the bell is rung, which takes a rope, which takes a rumour. Each
# link is in a script of its own, and nothing starts the rumour.
calendar: {turns: 6}
# expect outcomes[time].games = games
