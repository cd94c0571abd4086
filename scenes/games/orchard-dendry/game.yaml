# The game plays without this file. It has the results go by month, and says what to follow.
clock: {value: month, unit: month}
track: [coins, trees, goodwill]
