name: the first true branch runs
