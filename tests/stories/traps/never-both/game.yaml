# The two always add up to five, so they are never both three. Tunnels, threads and references
# are followed.
# flags: --max-choices 300
# expect outcomes[name=trapped].games / games = 1
name: The bank
