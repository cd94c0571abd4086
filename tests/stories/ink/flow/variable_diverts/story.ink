VAR next = -> left
VAR sum = -> plus
{RANDOM(1, 4) == 1:
  ~ next = -> right
  ~ sum = -> times
}
-> hall ->
-> wrong
=== hall
->-> stairs(3, 4)
=== stairs(a, b)
~ temp n = sum(a, b)
-> next(n)
=== left(n)
{n == 7 && READ_COUNT(next) == 1 && TURNS_SINCE(next) == 0: -> END}
-> wrong
=== right(n)
{n == 12 && TURNS_SINCE(-> left) == -1: -> END}
-> wrong
=== wrong
-> END
=== function plus(a, b)
~ return a + b
=== function times(a, b)
~ return a * b
