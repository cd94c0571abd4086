VAR x = 0
{x > 3 and x < 2: Both.}
{false: Never.}
~ x = 1
{x == 2: At once.}
A line.
{x == 2: Later.}
-> END
=== attic
Dust.
-> END
