name: Gap
# expect outcomes[kind=fault].games = games
