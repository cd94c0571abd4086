# Eight shuffles must each begin with the ace.
# odds: (1/6)**8
