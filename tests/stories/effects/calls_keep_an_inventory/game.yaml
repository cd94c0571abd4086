variables: {pack: 0, load: 0}
track: [gold, spent, load]
host:
  on:
    give(item, count): |
      pack = With(pack, item)
      load += count
    has_item(item): {gives: "Has(pack, item)"}
    pay(gold_due): {do: gold -= gold_due, gives: gold_due}
# The effect replaces the fallback, and the first `gold` is read before it: 10 + 3 + 7.
# expect tracked[spent].mean[-1] = 20
# expect tracked[gold].mean[-1] = 7
# expect tracked[load].mean[-1] ~ 2
# expect scenes[vault].p_seen ~ 1/2
# run: ledger game --json
# expect flows[variable=gold].loss = 3
# run: reach game vault
# expect text: Key
