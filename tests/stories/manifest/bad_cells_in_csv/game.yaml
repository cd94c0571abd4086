params: rates.csv
tables: {Goods: goods.csv}
