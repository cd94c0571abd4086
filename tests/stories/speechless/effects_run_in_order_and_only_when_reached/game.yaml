name: effects run in order and only when reached
