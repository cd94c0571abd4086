calendar: {turns: 3}
scenes: {market: {repeats: true}}
host:
  on:
    "-> END": days += 1
# expect tracked[days].mean[-1] = 3
# expect outcomes[time].games = games
