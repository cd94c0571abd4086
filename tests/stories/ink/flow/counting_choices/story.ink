-> table
=== table
+ [A] -> END
+ {false} [B] -> END
+ {few()} [C] -> END
+ {few()} [D] -> END
=== function few()
~ return CHOICE_COUNT() < 2
