conv:
  gates: {guard: king}

# expect scenes[king].p_seen = 0
