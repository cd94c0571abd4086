name: Malformed
