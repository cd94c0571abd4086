endings: [wreck, crowned, rich]
# The last one entered counts, and a game that enters none keeps the story's own ending.
# expect outcomes[wreck].games / games ~ 1/6
# expect outcomes[crowned].games / games ~ 1/2
# expect outcomes[credits].games / games ~ 1/3
# expect endings_by_way.length = 0
# run: run game -n 4000 -o given.h5 --json --given 'Ending("wreck")'
# expect outcomes[wreck].games = games
# run: reach game ending:wreck
# expect text: Sail
# expect text: Sink
# run: why game ending:rich
# expect text: gold
