VAR next_knot = -> gate
=== gate
~ next_knot = -> road
-> DONE
=== road
+ [On]
  ~ next_knot = -> road
+ [Rest]
- -> DONE
