jam:
  variables: {player: Robin}
  characters: [Ada, $player]
# expect line: Robin: My cat is here, and $Pet is not. It cost $5.
# expect line: Ada: Good cat, Robin
# expect line: Ada: Warning: it bites.
