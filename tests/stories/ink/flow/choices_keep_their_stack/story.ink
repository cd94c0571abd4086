VAR took = 0
-> shop ->
Back with {took}.
{took == 3: -> third}
-> END
=== shop
~ temp price = 100
<- shelf(3)
+ [Nothing]
  ~ took = price
  ->->
=== shelf(price)
{price > 1: <- shelf(price - 1)}
+ [Take {price}]
  ~ took = price
  ->->
=== third
-> END
