EXTERNAL later(scene)
EXTERNAL alarm()
VAR order = 0
* [Both]
  ~ later(-> first)
  ~ alarm()
* [Neither]
- ~ order = 1
-> END
=== first
~ order = order * 10 + 2
First.
-> DONE
=== second
~ order = order * 10 + 3
Second.
-> END
