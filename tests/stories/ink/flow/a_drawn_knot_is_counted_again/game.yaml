# The host sends play to the knot from nowhere, so its fallback counts it again at each turn.
calendar: {turns: 3}
scenes:
  well: {}
# expect tracked[count].mean[-1] = 6
# expect scenes[well].runs / games = 3
