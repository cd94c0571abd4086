EXTERNAL fall()
VAR coins = 0
+ [Climb]
  ~ fall()
  You get up again.
  -> ledge
+ [Row] Oars out.
  >>> SAIL isle
  Still ashore.
  -> END
+ [Ferry] Aboard.
  >>> SAIL isle
  -> pier
=== ledge
{coins > 3:
  {coins < 2: -> vault}
}
-> END
=== isle
Sand. -> END
=== pier
-> END
=== vault
Gold. -> END
