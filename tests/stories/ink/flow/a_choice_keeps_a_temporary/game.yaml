name: Kept
# expect outcomes[kept].games = games
# expect responses[First].chosen / games ~ 1/2
