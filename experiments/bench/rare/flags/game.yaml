# Six flags, each with one chance, in scenes that come in any order.
# odds: (1/20)**6
calendar: {turns: 7}
