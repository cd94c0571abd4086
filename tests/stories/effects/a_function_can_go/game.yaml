host:
  on:
    travel(place): Go(place)
    "#fare: coins": fare = coins
    "-> END": "[ThisScene = inn] End(\"Rested\")"
# Only an effect sets `fare`, and only an effect leads to the port.
# expect outcomes[Rested].games / games ~ 1/2
# expect outcomes[END].games / games ~ 1/2
# run: play game
# input: 1
# expect text: Sailing.
# expect line: Ashore.
# expect line: Warm.
# expect no text: Never read.
# run: reach game inn
# expect text: Sail
