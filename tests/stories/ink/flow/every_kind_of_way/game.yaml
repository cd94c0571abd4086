# The vault needs the key to be taken and the door unlocked before anything is asked. By the first
# choice: the key, 1/3 * (1/3 + 1/3 * 1/2); a knock, 1/3 * 1/2 * 1/2. tests/scenes/test_story_graph.c reads it too.
# expect outcomes[vault].games / games ~ 1/4
# expect outcomes[street].games / games ~ 3/4
name: Vault
