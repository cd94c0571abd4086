calendar: {turns: 3}
variables: {items.flour: 7}
# expect tracked[items.flour].mean = [7, 3, 1, 1]
# expect tracked[items.paste].mean = [0, 1, 1, 1]
# expect tracked[items.bun].mean = [0, 4, 8, 8]
# expect tracked[q.done].mean = [0, 1, 1, 1]
