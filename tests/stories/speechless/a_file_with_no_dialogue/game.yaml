name: no dialogue
