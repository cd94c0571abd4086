# The manifest's odds only stand in for the engine, which decides the duel.
jam:
  links:
    duel: {won: 1, never: 0}
# run: why game never --json -n 50
# expect verdict = "blocked"
