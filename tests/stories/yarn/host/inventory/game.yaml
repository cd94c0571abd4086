variables: {pack: 0}
host:
  on:
    give(item): pack = With(pack, item)
    pay(amount): gold -= amount
    has_item(item): {gives: "Has(pack, item)"}
