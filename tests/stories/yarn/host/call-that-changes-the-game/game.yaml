host:
  on:
    earn(amount): gold += amount
    "#tip: amount": gold += amount
    spend(amount):
      do: |
        k = gold >= amount
        [k] gold -= amount
      gives: k
