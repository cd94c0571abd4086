VAR armed = false
+ [Take the sword]
  ~ armed = true
+ [Leave it]
- -> road
=== road
+ [Go home] -> home
+ [Go on] -> cave
=== cave
+ [Fight]
+ [Charge]
- {armed: -> hero}
-> eaten
=== home
-> END
=== hero
-> END
=== eaten
-> END
