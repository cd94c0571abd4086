# The comet is missed only if the rain wins all three draws.
calendar: {turns: 3}
scenes: {"#sky": {}}
host: {once: "#once"}
# expect scenes[comet].p_seen ~ 7/8
# expect scenes[comet].runs / games ~ 7/8
# expect scenes[mole].runs = 0
# expect warning anywhere: no game can reach the knot "mole"
