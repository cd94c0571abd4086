assumptions: {active-p mine: 0.8}
