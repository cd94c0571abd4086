# Eleven once-only choices, taken in the one right order.
# odds: 1 / 3628800 / 11
