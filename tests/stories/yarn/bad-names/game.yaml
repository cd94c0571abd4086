start: Start
# expect warning in story.yarn:5: there is no node named "Atic"
# expect warning in story.yarn:7: the node "Porch" is empty
# expect warning in story.yarn:13: drops a node that is empty
# expect outcomes[kind=ending].games / games ~ 1/4
# expect passages[text="The small cellar."].games_seen / games ~ 1/4
