VAR brave = false
VAR purse = 1.5
VAR name = "Ann"
-> END
=== town
-> END
= inn
{brave} {name} has {purse * 2}.
{town == 1 && brave: -> fight(1)}
-> END
=== fight(foes)
-> END
