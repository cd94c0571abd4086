rules:
  - pick: [pay, raid]
