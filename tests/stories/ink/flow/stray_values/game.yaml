# A value left on the stack at each round does no harm, and an unassigned temporary is 0.
name: Strays
# expect outcomes[kind=ending].games = games
