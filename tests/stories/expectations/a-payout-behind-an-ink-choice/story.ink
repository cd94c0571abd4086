VAR gold = 0
VAR wage = 1
VAR prize = 10000000
~ gold = wage + RANDOM(1, 2)
Work.
* [Buy] 
  {RANDOM(1, 1000000) == 1: -> jackpot}
  Nothing. -> END
* [Leave] Bye. -> END
== jackpot
~ gold += prize
You win.
-> END
