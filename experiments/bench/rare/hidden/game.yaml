# The counter is read through a function and a copy, in a hook.
# odds: (1/20)**7
calendar: {turns: 7}
functions:
  Wise(n): n > 20
hooks: {year: code_Judge}
