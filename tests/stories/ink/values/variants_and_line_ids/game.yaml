name: gate
# flags: -n 10000
# run: show results.h5 lines --json
# expect lines[text="bows very low"].p_seen = 0
# expect lines[text="bows very low"].words = 3
# expect lines[text="bows very low"].line = 7
# expect lines[text="grins"].p_seen ~ 1/2
# expect lines[text="spits"].p_seen ~ 1/2
# expect lines[text="twice"].per_game = 1
# expect lines[text="a third time"].p_seen = 0
# expect lines[text="Dusk."].p_seen = 0
# ink works out the label of a closed choice, but nobody reads it.
# expect lines[text="gladly"].p_seen ~ 1/2
# expect lines[text="with nothing"].p_seen = 0
# expect lines[text="poorer"].p_seen ~ 1/2
# expect lines[text="grins"].line_id = "g3"
# expect lines[text="Dawn."].line_id = "d5"
# expect lines[text="twice"].line_id = ""
# run: show results.h5 responses --json
# expect responses[Beg].line_id = "b1"
# expect responses[Wait].line_id = "w2"
# run: show results.h5 responses --csv
# expect text: line_id
# expect text: l4
