VAR oars = true
- The quay.
* [Walk home] -> END
* [Take the boat]
- Open water.
* [Keep the oars]
* [Burn the oars]
  ~ oars = false
- Dusk.
* [Sing]
* [Sleep]
- -> drift
=== drift
{oars: -> END}
{drift > 3: Again.} {&Gulls.|Waves.} {~Rain.|Sun.|Fog.} {RANDOM(1, 100)} leagues.
{TURNS_SINCE(-> reef) > 2: The reef is far.}
+ [Paddle] -> reef
+ [Wait] -> drift
=== reef
{RANDOM(1, 6) > 6: -> END}
+ [Push off] -> drift
