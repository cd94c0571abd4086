# Three threads gather one choice, each with its own price, and each returns from the tunnel.
name: Shop
# expect scenes[third].p_seen ~ 1/4
# expect responses[scene=shelf].offered = games
# expect responses[scene=shelf].chosen / games ~ 3/4
# expect no outcomes[kind=fault]
# run: play game
# input: 2
# expect line: 1: Take 1
# expect line: 3: Take 3
# expect line: 4: Nothing
# expect text: Back with 2.
