# Five light cards must be drawn in order, with no turn to spare.
# odds: (1/100)**5
calendar: {turns: 5}
