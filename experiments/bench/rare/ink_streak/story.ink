VAR run = 0
VAR asked = 0
-> ask

=== ask ===
{run >= 14: -> prize}
{asked == 40: -> END}
~ asked++
+ [Yes]
  ~ run++
+ [No]
  ~ run = 0
+ [Maybe]
  ~ run = 0
+ [Never]
  ~ run = 0
- -> ask

=== prize ===
At last.
-> END
