# What the session has learnt or chosen.
session <- new.env(parent = emptyenv())
