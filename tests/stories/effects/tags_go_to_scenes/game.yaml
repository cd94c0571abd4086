host:
  on:
    "#goto: place": Go(place)
    "#gold: amount": gold += amount
# The tag after `goto` still counts, and one in a label does not.
# expect tracked[gold].mean[-1] ~ 1/2
# expect outcomes[town].games / games ~ 1/4
# expect outcomes[cave.mouth].games / games ~ 1/4
# expect outcomes[kind=fault].games / games ~ 1/4
# run: play game
# input: 1
# expect text: To town.
# expect line: Town.
# expect no text: Never read.
