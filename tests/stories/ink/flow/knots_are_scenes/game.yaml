# A divert within a knot is no new visit to it, and an ending is named after where play stopped.
name: Gate
# expect scenes[gate].p_seen = 1
# expect scenes[yard].p_seen ~ 2/3
# expect scenes[yard].runs = scenes[yard].games_seen
# expect scenes[yard.well].runs / scenes[yard].runs = 2
# expect outcomes[gate].games / games ~ 1/3
# expect outcomes[yard.well].games / games ~ 2/3
# expect responses[Knock].chosen / responses[Knock].offered ~ 1/3
# expect choices_per_game = 1
