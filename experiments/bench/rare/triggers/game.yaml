# Each letter has one chance in thirty of an answer, two turns later.
# odds: (1/30)**7
calendar: {turns: 20}
