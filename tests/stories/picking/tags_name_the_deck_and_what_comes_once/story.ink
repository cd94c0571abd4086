=== comet
# Sky: night
# once
A comet. -> DONE
=== rain
# sky
Rain. -> DONE
=== mole
A mole.
# sky
-> DONE
