name: Mistakes
