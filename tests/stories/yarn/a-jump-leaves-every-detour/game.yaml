# The jump leaves Start and three runs of Hall at once, and counts them all.
start: Start
# expect line: Hall 1, seen 0.
# expect line: Hall 3, seen 0.
# expect line: A note.
# expect text: 1 3 1 False
# expect no text: Back
# expect no text: Its back
