# Nine dice, added up by way of a temporary, all show ten.
# odds: (1/10)**9
