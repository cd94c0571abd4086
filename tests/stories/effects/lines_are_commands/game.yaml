host:
  on:
    gain(amount): gold += amount
    "@title words": title = words
    ">>> GIVE item": bag = With(bag, item)
    take(item): "[Has(bag, item)] bag = Without(bag, item)"
    die: End("Drowned")
    ">>> SING": gold = 0 # expect warning: the story has no call or command like ">>> SING"
# A label is no command. One game in six waits with a prize of 3.
# expect tracked[gold].mean[-1] ~ 1
# expect outcomes[Drowned].games / games ~ 1/6
# expect scenes[right].p_seen ~ 5/6
