# A chain of triggers amid the clan world's economy.
# odds: (1/40)**6
extends: clan
