library(testthat)
library(ropencl)

test_check("ropencl")
