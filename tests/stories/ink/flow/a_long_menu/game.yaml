# The way out is as likely to be any one of the ten choices, so a door comes before it half the time.
name: Doors
# expect responses[Door 9].chosen / games ~ 1/2
# expect choices_per_game ~ 5.5 +- 0.12
