host: {next: next}
