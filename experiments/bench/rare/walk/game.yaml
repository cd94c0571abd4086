# A purse that must rise by fourteen before it is empty, against the odds.
# odds: ruin(14, 1/4)
calendar: {turns: 300}
variables: {purse: 1}
