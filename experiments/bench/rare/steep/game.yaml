# Four steps of one in a thousand.
# odds: (1/1000)**4
calendar: {turns: 4}
