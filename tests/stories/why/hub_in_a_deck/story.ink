-> END
=== inn
The inn.
+ [Drink] -> inn
+ [Eat] -> inn
+ [Sing] -> inn
+ [Dice] -> inn
+ [Doze] -> inn
+ [Leave] -> DONE
=== lane
The lane.
-> DONE
