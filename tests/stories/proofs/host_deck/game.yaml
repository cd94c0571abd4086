# How many scenes are drawn is the manifest's guess at the host.
variables: {draws: 0}
deck: {draws_per_turn: draws}
# run: why game Start --json
# expect verdict = "blocked"
# expect reason has what the manifest says of the game's own code
# So is a scene's being left out of the deck.
# run: why game Cellar --json --set draws=1
# expect verdict = "impossible"
# run: why game Cellar --json --set draws=1 --set scenes.Cellar.in_deck=false
# expect verdict = "blocked"
