host:
  on:
    travel(place): Go(place)
    stay(): "[0] Go(Tally)"
    "#flee": Go(Tally)
    bolt(): {do: Go(Tally), gives: 1}
# A command, a tag and a call each leave Start, Hall and Cellar once, as a jump would. An effect
# that does not go leaves nothing, and the jump in Tally finds no node still waiting.
# expect line: Stayed 0 0 0.
# expect line: Left 1 1 1.
# expect line: Later 1 1 1.
# expect line: Left 2 2 2.
# expect line: Later 2 2 2.
# expect line: Left 3 3 3.
# expect line: Later 3 3 3.
# expect passages[text="Never."].p_seen = 0
