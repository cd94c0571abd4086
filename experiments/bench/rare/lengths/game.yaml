# Ten lucky turns running, where three games in eight are long enough.
# odds: (1/5)**10 * 3/8
calendar: {turns: 5..12}
