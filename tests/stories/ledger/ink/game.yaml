track: [gold]
