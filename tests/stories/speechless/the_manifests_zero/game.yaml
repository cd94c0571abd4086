variables: {debt: 0, loan: false, paid: 0}
