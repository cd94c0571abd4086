VAR total = 0
VAR thrown = 0
- (throw)
~ temp die = RANDOM(1, 10)
~ total += die
~ thrown++
{thrown < 9: -> throw}
{total >= 90: -> prize}
-> END

=== prize ===
At last.
-> END
