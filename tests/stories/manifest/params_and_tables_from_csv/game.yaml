calendar: {turns: 1}
params: [rates.csv, {double: tax * 2}]
tables: {Goods: goods.csv}
track: [worth, duty, Sea_salt.base_price]
