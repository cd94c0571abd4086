name: a speaker lasts until the next
