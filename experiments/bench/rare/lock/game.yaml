# Five dials are rolled first, and only tested at the end.
# odds: (1/50)**5
calendar: {turns: 2}
