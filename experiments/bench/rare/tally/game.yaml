# Ten lucky rolls in forty turns.
# odds: at_least(10, 40, 1/50)
calendar: {turns: 40}
