start: Start
track: [die, none, range, low, twice]
# expect tracked[die].mean[-1] ~ 2.5
# expect tracked[none].mean[-1] = 1
# expect tracked[range].mean[-1] ~ 2.5
# expect tracked[low].mean[-1] ~ 1/4
# expect tracked[twice].mean[-1] ~ 1/6
