jam:
  characters: {Maud: 2}
