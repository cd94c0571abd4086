# Unholy Conversations in small: three people, a locked tower, and two ways to get in.
name: The silent bell
calendar:
  turns: 8                  # a turn is one conversation
conv:
  gates:
    sexton: [tower]         # he stands at its door
  characters: [jackdaw]     # who may speak, besides the hero and the files' owners
  commands: [animate, hide]
scenes:
  tower: {when: not tower.rung}
