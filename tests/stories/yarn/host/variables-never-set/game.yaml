assumptions: {$rich: 0.25}
