track: [gold]
host:
  on:
    "#cost: amount": gold -= amount
    "#caught": End("Jailed")
