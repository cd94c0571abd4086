# Seven clues in a list, each behind one choice in eight.
# odds: (1/8)**7
