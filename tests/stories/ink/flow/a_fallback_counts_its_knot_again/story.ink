VAR laps = 0
-> porch
=== porch
+ ->
  Porch {porch}.
  -> hall.stairs
=== hall
-> END
= stairs
+ ->
  ~ laps++
  Lap {laps}: hall {hall}, stairs {stairs}.
  {laps < 2: -> stairs}
  -> attic -> loft
=== attic
* ->
  Attic {attic}.
  ->->
=== loft
+ {true} ->
  Loft {loft}.
  -> roof
=== roof
+ [Jump] -> END
+ ->
  -> END
