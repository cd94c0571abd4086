# These starting values are written as ink writes them.
variables:
  bag: (rope, Kit.lamp)
  next: -> cave.mouth
# expect outcomes[depths].games = games
# run: run game --set bag=rope --json
# expect outcomes[cave.mouth].games = games
# run: run game --set next=home --set bag=() --json
# expect outcomes[home].games = games
# run: run game --set next=hom
# expect exit: 2
# expect stderr: did you mean "home"
# run: run game --set bag=(rope,lump)
# expect exit: 2
# expect stderr: no list has an item "lump"
