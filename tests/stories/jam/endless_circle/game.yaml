start: tick
jam:
  links: {tick: tock, tock: tick} # expect warning: this loop has no way out
# flags: -n 2
# expect outcomes[kind=limit].games = games
