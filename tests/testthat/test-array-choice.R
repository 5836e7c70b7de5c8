test_that("with no array, the masks are base R's", {
  expect_identical(ifelse(c(a = TRUE, b = NA), "x", stop("not needed")), c(a = "x", b = NA))
  expect_identical(ifelse(FALSE, stop("not needed"), list(1)), list(1))
  expect_identical(ifelse(c("TRUE", "no"), 1), c(1, NA))
  dates <- as.Date("2020-01-01") + 0:2
  expect_identical(pmin(dates, dates[[2]]), base::pmin(dates, dates[[2]]))
  expect_identical(pmax(c(a = 1, b = NA), 0, na.rm = TRUE), c(a = 1, b = 0))
  expect_error(pmin(), "no arguments", class = "simpleError")
})

test_that("ifelse() takes its length from the test, and the wider type", {
  expect_same_on_device(ifelse, c(a = TRUE, b = NA, c = FALSE), 1:5, -1L)
  expect_same_on_device(function(x) ifelse(c(TRUE, FALSE, FALSE, NA), 0L, x), 1:2)
  expect_same_on_device(function(x) ifelse(x, integer(), 2L), c(3L, 0L))
  expect_refusal(suppressWarnings(ifelse(cl_array(TRUE), NULL, 1L)), "argument", "NULL")
  expect_identical(ifelse(cl_array(FALSE), NULL, 1L), 1L)
  expect_identical(cl_type(ifelse(cl_array(TRUE), 1L, cl_array(1, "float"))), "float")
  expect_identical(cl_collect(ifelse(TRUE, cl_array(4L), stop("not needed"))), 4L)
  expect_identical(cl_collect(ifelse(FALSE, stop("not needed"), cl_array(4L))), 4L)
})

test_that("pmin() and pmax() take any number of arrays and R values", {
  expect_same_on_device(function(x) pmin(3L, c(5L, 1L), x, 2L), c(0L, NA, 9L, 9L))
  expect_same_on_device(function(x) pmax(x, NA, c(5L, 1L), na.rm = TRUE), c(a = 0L, b = NA))
  expect_same_on_device(pmin, c(a = 1L))
  expect_same_on_device(function(x) pmin(1:2, 1:3 * 2L, x), 6:1)
})
