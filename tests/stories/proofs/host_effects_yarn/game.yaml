# The real host may let play go on after a command, or a function, that the manifest has end it.
functions:
  poisoned: {do: End("Poisoned"), gives: 1}
host:
  on:
    fall: End("Fell")
# run: why game story.yarn:5 --json
# expect verdict = "blocked"
# expect reason has what the manifest says of fall
# run: why game story.yarn:8 --json
# expect verdict = "blocked"
# expect reason has what the manifest says of poisoned
