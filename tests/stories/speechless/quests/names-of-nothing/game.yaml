assumptions:
  "(complete-p 'forje)": false
