# The same with a flag, which nothing clears.
# odds: (1/3)**20
calendar: {turns: 21}
