name: entry points
