name: what is assigned is read back
