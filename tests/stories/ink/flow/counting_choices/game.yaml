name: Table
# expect responses[B].offered = 0
# expect responses[C].offered = games
# expect responses[D].offered = 0
# expect responses[C].chosen / games ~ 1/2
