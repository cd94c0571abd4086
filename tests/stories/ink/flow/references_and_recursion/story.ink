VAR total = 0
~ temp mine = 5
~ add_down(mine, 4)
~ twice(total)
Mine {mine}, fib {fib(12)}, nested {nest(3)}.
-> bump(mine) ->
{mine == 16 && fib(12) == 144 && nest(3) == 6 && total == 2: -> right}
-> END
=== function add_down(ref sum, n)
{n > 0:
  ~ sum += n
  ~ add_down(sum, n - 1)
}
=== function once(ref x)
~ x++
=== function twice(ref x)
~ once(x)
~ once(x)
=== function fib(n)
{n < 2:
  ~ return n
}
~ return fib(n - 1) + fib(n - 2)
=== function nest(n)
~ temp own = 0
~ fill(own, n)
~ return own
=== function fill(ref into, n)
{n > 0:
  ~ into = n + nest(n - 1)
}
=== bump(ref x)
~ temp mine = 1
+ [Go]
~ x += mine
->->
=== right
-> END
