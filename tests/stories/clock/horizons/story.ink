VAR week = 0
VAR coins = 0
VAR invested = false
+ [Spend]
  ~ coins = 1
+ [Invest]
  ~ invested = true
- + [Wait]
- + [Wait more]
- ~ week = 1
+ [Sleep]
- + [Wake]
- ~ week = 2
{invested:
  ~ coins = 5
}
+ [Retire]
- ~ coins = 0
-> END
