start: Start
track: [die, none, range, low, twice]
# expect tracked[die].end.mean ~ 2.5 +- 0.045
# expect tracked[none].end.mean = 1
# expect tracked[range].end.mean ~ 2.5 +- 0.045
# expect tracked[low].end.mean ~ 1/4 +- 0.017
# expect tracked[twice].end.mean ~ 1/6 +- 0.017
