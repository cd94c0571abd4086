conv:
  gaets: {} # expect error: did you mean "gates"
  gates:
    gaurd: [guard] # expect error: did you mean "guard"
  commands: teleport # expect error: a list of names
