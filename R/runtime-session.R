# The package's state: what this R session has learnt or chosen.
session <- new.env(parent = emptyenv())
