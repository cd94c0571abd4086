-> room1

=== room1 ===
+ [North] -> room2
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room2 ===
+ [North] -> room3
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room3 ===
+ [North] -> room4
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room4 ===
+ [North] -> room5
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room5 ===
+ [North] -> room6
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room6 ===
+ [North] -> room7
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room7 ===
+ [North] -> room8
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room8 ===
+ [North] -> room9
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room9 ===
+ [North] -> room10
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room10 ===
+ [North] -> room11
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room11 ===
+ [North] -> room12
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== room12 ===
+ [North] -> prize
+ [South] -> lost
+ [East] -> lost
+ [West] -> lost
+ [Up] -> lost

=== lost ===
Lost.
-> END

=== prize ===
At last.
-> END
