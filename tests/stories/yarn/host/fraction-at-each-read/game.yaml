assumptions:
  tide: {value: d2 / 10, per: read}
