conv: {gates: {guard: king}}
scenes: {queen: {when: guard.bribed, repeats: false}}

# flags: -n 1000
# expect no outcomes[kind=fault]
