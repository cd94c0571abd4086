name: the last of two names wins
