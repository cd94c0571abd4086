start: Start
# Booleans are tracked only while there are fewer than 40 values.
# expect tracked.length = 41
# expect tracked[n41].end.mean = 41
# expect no tracked[met]
