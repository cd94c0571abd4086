# The real host can start a knot that no simulated game plays, and can give other arguments.
start: duel(2)
# run: why game memory --json
# expect verdict = "blocked"
# run: why game rout --json
# expect verdict = "blocked"
# run: why game vault --json
# expect verdict = "impossible"
# run: check game --json
# expect warnings[line=6].message has may in the real game
# expect warnings[line=7].message has may in the real game
# expect warnings[line=9].message has is impossible
