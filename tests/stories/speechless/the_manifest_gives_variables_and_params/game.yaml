params: {interest: 2}
variables: {debt: 10, "item:ore": 3}
