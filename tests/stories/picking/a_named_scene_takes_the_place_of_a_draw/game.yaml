# The fair and the bill take turns. The bill's condition sees what the fair has just done.
calendar: {turns: 4}
scenes:
  fair: {}
  bill: {when: owes(), in_deck: false}
host: {next: then}
# expect scenes[fair].runs / games = 2
# expect scenes[bill].runs / games = 2
# run: run game --set then=nowhere -n 10 --json
# expect outcomes[kind=fault].games = 10
