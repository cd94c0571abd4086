# A GraphicMUD zone in small: one quest, two people, a pier and an oil press.
name: The dark lighthouse
calendar:
  turns: 60                 # a turn is one action
mud:
  strict: yes               # a stage must be open before it can be finished
  npcs:
    4/2/netmender: ysolde   # her dialogue is in ysolde.xml
  stage_chances:
    light: {22: 0.15}       # no event covers the search for a wick
