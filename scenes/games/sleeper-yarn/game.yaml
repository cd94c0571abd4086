# Yarn Spinner 3 in small: storylets on a night train. The project also plays without this file.
name: The night sleeper
yarn:
  saliency: random_best_least_recently_viewed   # Yarn Spinner's default
endings: [Promoted, Dismissed, Asleep, Arrived]
track: [tips, complaints, energy]
