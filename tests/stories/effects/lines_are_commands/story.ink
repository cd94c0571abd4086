LIST bag = (lamp), rope, key
VAR gold = 0
VAR title = ""
~ temp prize = RANDOM(1, 3)
>>> GAIN {prize}
>>> gain -1
Never say >>> GAIN 100
@title Lord of {prize * 0} Isles
>>> GIVE rope
>>> TAKE lamp
* [>>> GAIN 50]
* [Wait]
  {prize == 3: >>> DIE}
- {bag == (rope) and title == "Lord of 0 Isles": -> right}
-> END
=== right
Right.
-> END
