# Tea first leaves two empty menus, and cake first leaves one.
start: Start
# expect responses[Tea].games_chosen = games
# expect responses[Cake].games_chosen / games ~ 1/2
# expect responses[Cake].id has cake
# expect passages[Welcome.].shown = games
# expect line: Other round 1.
# expect line: Second round 2.
# expect line: Other round 3.
# expect line: Done.
