calendar: {turns: 1}
track: [n, a.n, a.two.n, a.one.fresh]
