name: Short
# expect error anywhere: stack underflows
