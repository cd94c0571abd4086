# The real game answers tide(), so its fallback proves nothing. The coins owe nothing to it.
name: Harbour
# run: check game --json
# expect warnings[line=7].message has may in the real game: this rests on the fallback of the external tide
# expect warnings[line=8].message has the external tide
# expect warnings[line=9].message has is impossible
# run: why game sea --json
# expect verdict = "blocked"
# expect reason has the external tide
# run: why game deck
# expect text: may come up in the real game
# expect no text: impossible
# run: why game yard --json
# expect verdict = "impossible"
# run: why game sea --json --set assumptions.tide=2
# expect verdict = "blocked"
# expect reason has the assumption tide
