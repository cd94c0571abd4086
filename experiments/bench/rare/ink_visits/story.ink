VAR days = 0
-> day

=== day ===
{shrine >= 9: -> prize}
{days == 12: -> END}
~ days++
+ [Go out]
  {RANDOM(1, 6) == 1: -> shrine}
+ [Stay in]
- -> day

=== shrine ===
A shrine.
-> day

=== prize ===
At last.
-> END
