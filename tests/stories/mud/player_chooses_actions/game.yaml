calendar: {turns: 3}
mud: {strict: yes, actions: chosen}
# expect scenes[quests.q].p_seen ~ 1/27
# run: play game
# input: 1, 2, 3
# expect text: examine door
# expect text: quest completed: q
