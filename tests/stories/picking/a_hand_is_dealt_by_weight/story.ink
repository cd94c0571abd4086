=== ace
Ace. -> DONE
=== two
Two. -> DONE
=== three
Three. -> DONE
=== joker
Joker. -> DONE
