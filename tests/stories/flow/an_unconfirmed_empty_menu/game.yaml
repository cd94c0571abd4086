# The search does not work out formulas, so it does not claim that this menu can be empty.
calendar: {turns: 1}
variables: {gate.open: d6 > 0}
# expect warning in gate.conv.txt:3: cannot tell whether this menu always has an option
# expect outcomes[time].games = games
