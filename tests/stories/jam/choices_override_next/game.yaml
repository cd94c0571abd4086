name: Fork
# With no start given, play starts where nothing leads.
# expect scenes[Left].p_seen ~ 1/2
# expect scenes[Skipped].games_seen = 0
# expect outcomes[Left].kind = "ending"
# expect outcomes[Fork].games / games ~ 1/2
