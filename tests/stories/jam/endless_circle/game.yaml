start: tick
jam:
  links: {tick: tock, tock: tick}
# flags: -n 2
# expect outcomes[kind=limit].games = games
