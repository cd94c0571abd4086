# Twelve sixes in a row, in sixty rolls.
# odds: streak(12, 60, 1/6)
calendar: {turns: 60}
