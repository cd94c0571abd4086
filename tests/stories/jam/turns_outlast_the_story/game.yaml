start: one
calendar: {turns: 3}
jam:
  links: {one: two}
# expect scenes[two].runs / games = 3
# expect outcomes[time].games = games
