LIST Kit = rope, lamp, map
VAR bag = ()
VAR next = -> home
Carrying {bag}.
-> next
=== home
-> END
=== cave
= mouth
{bag ? (rope, lamp): -> depths}
-> END
=== depths
-> END
