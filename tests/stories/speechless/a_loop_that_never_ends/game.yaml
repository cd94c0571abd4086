name: a loop that never ends
