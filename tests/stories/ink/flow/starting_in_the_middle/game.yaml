name: Town
# flags: --start town.inn --set brave=true
# expect scenes[town].runs = games
# expect scenes[town.inn].runs = games
# expect outcomes[fight].games = games
# expect tracked.length = 1
# expect tracked[purse].mean[0] = 1.5
# run: play game --start town.inn --set brave=true --set purse=0.25 --set variables.name='"Bo"'
# expect line: true Bo has 0.5.
# run: run game --start fight
# expect exit: 2
# expect stderr: play cannot start at "fight", which takes arguments
# run: run game --set name=Bo
# expect exit: 2
# expect stderr: for the variable, write variables.name
