host:
  on:
    travel(place): Go(place)
    later(place): Queue(place)
