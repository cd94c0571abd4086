name: The Last Ferry
calendar: {turns: 6}
params:
  wage: 2
variables:
  fare: 4
  item:coin: 1
assumptions:
  (high-tide-p): {chance: 0.6, per: conversation}
scenes:
  ferry.crossing/ask: {when: not aboard}
  quay.work/ask: {when: not aboard}
