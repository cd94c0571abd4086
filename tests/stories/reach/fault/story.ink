VAR keys = 1
-> hall
=== hall
+ [Pace] -> hall
+ [Drop the key]
  ~ keys = 0
  -> hall
+ [Share out] -> share
=== share
Each gets {10 / keys}.
-> END
