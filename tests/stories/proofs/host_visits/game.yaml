# The real game can start with other visits than the manifest gives.
host:
  visits: {quay: 1, quay.asked: 1}
# run: check game --json
# expect warnings[line=3].message has may in the real game: this rests on what the manifest says of the visits to quay
# expect warnings[line=4].message has may in the real game: this rests on what the manifest says of the visits to quay.asked
# run: why game tale --json
# expect verdict = "blocked"
