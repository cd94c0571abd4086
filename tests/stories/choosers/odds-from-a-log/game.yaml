name: Ford
