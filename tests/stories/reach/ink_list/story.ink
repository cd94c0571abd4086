LIST clues = clue1, clue2, clue3, clue4, clue5, clue6, clue7
- Room 1.
* [Search]
  ~ clues += clue1
* [Sit]
* [Wait]
* [Hum]
* [Nap]
* [Pace]
* [Yawn]
* [Leave]
- Room 2.
* [Search]
  ~ clues += clue2
* [Sit]
* [Wait]
* [Hum]
* [Nap]
* [Pace]
* [Yawn]
* [Leave]
- Room 3.
* [Search]
  ~ clues += clue3
* [Sit]
* [Wait]
* [Hum]
* [Nap]
* [Pace]
* [Yawn]
* [Leave]
- Room 4.
* [Search]
  ~ clues += clue4
* [Sit]
* [Wait]
* [Hum]
* [Nap]
* [Pace]
* [Yawn]
* [Leave]
- Room 5.
* [Search]
  ~ clues += clue5
* [Sit]
* [Wait]
* [Hum]
* [Nap]
* [Pace]
* [Yawn]
* [Leave]
- Room 6.
* [Search]
  ~ clues += clue6
* [Sit]
* [Wait]
* [Hum]
* [Nap]
* [Pace]
* [Yawn]
* [Leave]
- Room 7.
* [Search]
  ~ clues += clue7
* [Sit]
* [Wait]
* [Hum]
* [Nap]
* [Pace]
* [Yawn]
* [Leave]
- {clues ? (clue1, clue2, clue3, clue4, clue5, clue6, clue7): -> prize}
-> END

=== prize ===
At last.
-> END
