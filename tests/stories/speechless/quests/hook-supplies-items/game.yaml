calendar: {turns: 4}
hooks: {season: code_Mine}
variables: {"item:ore": 0}
track: [item:ore]
