# An effect that ends the game or leaves the scene is only the manifest's guess at the host, so
# what follows it is not impossible. A contradiction that follows it still is.
host:
  on:
    fall(): End("Fell")
    sail(to): Go(isle)
# run: check game --json
# expect warnings[line=4].message has may in the real game: this rests on what the manifest says of fall()
# expect warnings[line=4].hint has by the manifest, play never goes on after fall()
# expect warnings[line=8].message has the passage "Still ashore."
# expect warnings[line=8].message has may in the real game
# expect warnings[line=16].message has is impossible
# run: why game story.ink:5 --json
# expect verdict = "blocked"
# expect reason has what the manifest says of fall()
# run: why game story.ink:9 --json
# expect verdict = "blocked"
# run: why game vault --json
# expect verdict = "impossible"
# run: reach game story.ink:5 --seconds 1 --json
# expect ruled_out = false
