name: strings and symbols
