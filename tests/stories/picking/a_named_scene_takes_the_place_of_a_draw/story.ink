VAR then = ""
VAR debt = 0
=== function owes()
~ return debt > 0
=== fair
~ debt = 1
~ then = "bill"
-> DONE
=== bill
~ debt = 0
-> DONE
