# A fallback is used. The rest are assumptions, but for one whose result nothing takes.
assumptions:
  luck: {chance: 0.25}
# expect warning anywhere: only the game's engine knows "weather"
# expect outcomes[lucky].games / games ~ 1/4
# expect outcomes[plain].games / games ~ 3/4
# expect assumptions.length = 2
