# The right answer fourteen times running, in forty.
# odds: streak(14, 40, 1/4)
