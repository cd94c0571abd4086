calendar: {turns: 5}
track: [race.laps]
