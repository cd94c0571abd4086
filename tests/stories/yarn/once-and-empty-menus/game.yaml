# Tea first leaves two empty menus, and cake first leaves one.
start: Start
# expect responses[Tea].games_chosen = games
# expect responses[Cake].games_chosen / games ~ 1/2
# expect responses[Cake].id has cake
# expect passages[text="Welcome."].reads = games
# expect line: Other round 1.
# expect line: Second round 2.
# expect line: Other round 3.
# expect line: Done.
# expect warning in story.yarn:10: this menu can be empty
# run: run game -n 20
# expect text: story.yarn:10: no option was available
# expect text: 20 games (100%)
