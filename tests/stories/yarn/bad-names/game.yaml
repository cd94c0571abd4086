start: Start
# expect warning in story.yarn:5: there is no node named "Atic"
# expect warning in story.yarn:7: the node "Porch" is empty
# expect passages[The small cellar.].games_seen / games ~ 1/4
