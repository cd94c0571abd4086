assumptions:
  "(activate 'forge.spare)": false
  "(activate 'forge.errand.extra)": false
  "(activate 'ping)": false
  "(complete-p 'forje)": false
