name: inventory
