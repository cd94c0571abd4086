# Eleven lucky turns running, in four hundred.
# odds: streak(11, 400, 1/10)
calendar: {turns: 400}
