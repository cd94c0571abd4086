# Four tests won, in a game of any length that has time for them.
# odds: (1/10)**4
calendar: {turns: 4..9}
variables: {Skill: 1}
