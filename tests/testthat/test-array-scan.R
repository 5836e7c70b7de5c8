expect_scans <- function(n, type) {
  x <- switch(type,
    logical = runif(n) < 0.999,
    integer = sample(c(-1L, 1L), n, TRUE) * (1L + (seq_len(n) %% 2000 == 0)),
    sample(c(-1, 1), n, TRUE) * 2^rep_len(c(1, -1, 2, -2, 0), n)
  )
  for (gap in if (is.double(x)) c(1, NA, Inf) else c(TRUE, NA)) {
    x[ceiling(0.9 * n)] <- gap
    for (f in c(cumsum, cumprod, cummax, cummin)) {
      expect_like_r(f(cl_array(x, type)), f(x), info = paste(type, n, gap))
    }
  }
}

test_that("cumulative functions are R's, for every type and kind of gap", {
  withr::local_seed(14)
  for (type in array_types_here()) {
    lapply(c(0, 1, 2049, if (is_thorough()) 70001), expect_scans, type)
  }
})

test_that("they keep names, and an integer sum stays NA once it has overflowed", {
  expect_calls(expression(cumsum(x), cummax(m)), x = c(a = 1L, b = 2L), m = matrix(4:1, 2))
  x <- c(rep(1L, 3000), .Machine$integer.max, -.Machine$integer.max, rep(1L, 3000))
  expect_like_r(cumsum(cl_array(x)), suppressWarnings(cumsum(x)))
})

test_that("sums lose nothing on the way, and products stay in range", {
  skip_without_fp64()
  withr::local_seed(15)
  x <- runif(5000) * (runif(5000) < 0.5)
  expect_like_r(cumsum(cl_array(x)), cumsum(x), 2^-52)
  expect_false(is.unsorted(cl_collect(cumsum(cl_array(x)))))
  expect_identical(cumsum(cl_array(c(1e18, rep(1, 3000), -1e18)))[[3002]], 3000)
  wild <- 2^rep(c(900, 900, -900, -900), 700)
  expect_like_r(cumprod(cl_array(wild)), cumprod(wild))
})
