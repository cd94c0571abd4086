speechless: {strict: yes}
