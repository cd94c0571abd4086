# A long road and a steep one, equally likely.
# odds: (1/2) * (1/10)**8 + (1/2) * (1/100)**4
calendar: {turns: 9}
