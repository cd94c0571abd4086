calendar: {turns: 2}
track: ['Var("state:a.one")', 'Var("state:a.two")', 'Var("state:a.one.chat")']
