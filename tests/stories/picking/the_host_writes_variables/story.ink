VAR has_key = false
VAR dial = 0
VAR purse = 0
=== door
~ dial = 0
~ purse -= 1
{dial == 4: -> vault}
-> DONE
=== vault
Gold. -> DONE
