assumptions:
  "(activate 'forge.spare)": false
  "(activate 'forge.errand.extra)": true
  "(activate 'ping)": false
track: ['Var("state:forge.errand.extra")']
