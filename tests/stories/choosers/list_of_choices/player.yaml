# The list runs out after two of the three choices.
choices: [scene_1Ford/3, 2]
fallback: first

# flags: --chooser game/player.yaml
# expect text: > Raid
# expect text: > Wade
# expect text: The list of choices ran out
# expect text: > Pay
# run: show results.h5
# expect text: ran out or did not fit in 100 games
