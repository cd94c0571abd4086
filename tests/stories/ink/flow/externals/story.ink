EXTERNAL luck()
EXTERNAL weather()
EXTERNAL sound(name)
EXTERNAL bonus(n)
~ sound("bell")
{luck(): -> lucky}
{bonus(2) == 3 && weather() == 0: -> plain}
-> END
=== function bonus(n)
~ return n + 1
=== lucky
-> END
=== plain
-> END
