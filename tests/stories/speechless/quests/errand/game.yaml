calendar: {turns: 3}
track: ['Var("item:coin")', 'Var("state:forge")']
