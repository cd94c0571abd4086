name: Stale
# expect text: The old words.
# expect no text: The new words.
