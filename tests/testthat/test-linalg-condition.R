test_that("rcond() gives LAPACK's estimate", {
  withr::local_seed(67)
  expect_algebra(m = random_matrix(6), tall = random_matrix(9, 3), expression(
    rcond(m), rcond(m, "I"), rcond(m, norm = "1"), rcond(tall), rcond(t(tall), "I"),
    rcond(m, triangular = TRUE), rcond(m, "I", triangular = TRUE), rcond(m * 0), rcond(m, "F")
  ))
  expect_identical(rcond(cl_array(matrix(c(1, 2, 2, 4), 2))), 0)
})
