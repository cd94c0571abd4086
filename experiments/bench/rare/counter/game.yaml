# The one right answer in ten, twelve times running.
# odds: (1/10)**12
calendar: {turns: 12}
