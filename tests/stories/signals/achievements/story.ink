EXTERNAL award(name)
EXTERNAL shake(force, seconds)
VAR depth = 0
The harbour is calm. # mood: calm
* [Dive # risky]
  ~ depth = 1
  ~ award("DIVER")
  >>> splash loud
* Sail # mood: calm
  ~ shake(2, true)
* [Sleep]
- {depth > 1:
  ~ award("ABYSS")
}
Dusk. # line:0a1
-> END
