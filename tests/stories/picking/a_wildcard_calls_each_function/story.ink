VAR lit = false
=== function _card_spark()
Unread.
~ return not lit
=== function _card_blaze()
~ return lit
=== function weight_card_blaze()
~ return sum_to(2)
=== function sum_to(n)
{n == 0:
  ~ return 0
}
~ return n + sum_to(n - 1)
=== function heat(more)
~ return lit + more
=== card_spark
~ lit = true
-> DONE
=== card_blaze
Flames. -> embers
= embers
Embers. -> DONE
=== card_smoke
Smoke. -> DONE
=== card_spare
Spare. -> DONE
