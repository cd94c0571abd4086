# Nine visits to a knot in twelve days.
# odds: at_least(9, 12, 1/12)
