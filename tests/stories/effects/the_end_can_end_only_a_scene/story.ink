VAR days = 0
-> END
=== market
Market.
-> END
