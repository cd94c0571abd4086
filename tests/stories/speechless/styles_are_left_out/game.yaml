name: styles are left out
