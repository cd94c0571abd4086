scenes:
  "Inn#2": {}
