# A small game in the jam language: see docs/reference/jam.md.
name: Lantern Fair
start: Gate
jam:
  variables:
    player: Robin
  links:
    # The ring toss is a minigame, which we take players to win one time in three.
    Ring Toss: {Prize: 1, Near Miss: 2}
