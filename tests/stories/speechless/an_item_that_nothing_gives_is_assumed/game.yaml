name: an item that nothing gives is assumed
