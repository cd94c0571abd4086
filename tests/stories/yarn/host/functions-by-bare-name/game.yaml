assumptions:
  has: 0.2
  has("lamp"): {chance: 0.9}
  mood: 50..53
functions:
  luck(): {gives: 0.25}
