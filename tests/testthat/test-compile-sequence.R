test_that("seq() of one value counts to it, whenever its length is known", {
  v <- c(10, 20)
  w <- c(-1.5, 3)
  cell <- matrix(4)
  expect_cases(a = 0:2, alist(
    digest(seq(v[seq_len(a)])), digest(seq(w[seq_len(a)])), digest(seq(v[seq_len(a)] > 30)),
    digest(seq(rep(0, a))), digest(seq(rep(NA_real_, a))), digest(seq(a)), digest(seq(a > 0)),
    digest(seq(v)), digest(seq(cell)), digest(seq(along.with = v[seq_len(a)])),
    digest(seq(2, 3, along.with = v[seq_len(a)]))
  ))
  m <- matrix(c(3, 5), 2)
  total <- function(row) sum(seq(row))
  for (x in list(m, cbind(m, m))) expect_like_r(cl_apply(x, 1, total), apply(x, 1, total))
})

test_that("seq() by a step reaches its end, and never passes it", {
  rows <- rbind(
    c(0.3, 0, -0.1), c(0, 0.3, 0.1), c(0, 0.7, 0.1), c(0.1, 1, 0.3), c(1, 10, 4), c(1, 1, 0),
    c(1, 1, -1), c(0, 0, 2), c(1, 2, 0), c(1, 2, -1), c(NA, 1, 1), c(1, Inf, 1), c(1, 2, NA),
    c(0, 1, 1e-12), c(-1, -2.05, -0.25), c(1, 1 + 2^-50, 2^-52), c(5, 6, 100)
  )
  expect_cases(from = rows[, 1], to = rows[, 2], by = rows[, 3], alist(
    digest(seq(from, to, by)), digest(seq(to = to, by = by)), digest(seq(from, by = by)),
    digest(sqrt(seq(from, to, by) - min(from, to)) >= 0),
    digest(sqrt(max(from, to) - seq(from, to, by)) >= 0)
  ))
  expect_compiles(function(a) c(a, seq(0.3, 0, by = -0.1) >= 0, seq(0, 0.3, 0.1) <= 0.3), 1)
})

test_that("seq() of a length has both its ends exactly", {
  rows <- expand.grid(x = c(0.1, -3, NA), n = c(0, 1, 2, 2.5, 8, -1, NA))
  expect_cases(x = rows$x, n = rows$n, alist(
    digest(seq(x, 1, length.out = n)), digest(seq(x, length.out = n)),
    digest(seq(to = x, length.out = n)), digest(seq(x, by = 0.3, length.out = n)),
    digest(seq(to = x, by = -0.7, length.out = n)), digest(seq(length.out = n)),
    digest(seq(1, by = x, length.out = n)), digest(seq(x, 1, by = 1, length.out = n)),
    digest(seq(x, 1, length.out = n) == 1), digest(seq(to = x, by = 0.7, length.out = n) == x),
    digest(seq(to = x, length.out = n) == x), digest(seq(x, by = c(1, 2), length.out = 4))
  ))
})

test_that("seq() of integers gives integers, or says that they are too large", {
  expect_compiles(k = c(1L, 4L), tolerance = 0, function(k) {
    c(
      sum(seq(k, 9L, by = 2L)), seq(k, by = -3L, length.out = 3),
      seq(-2000000000L, 2000000000L, by = 1000000000L), seq(k, by = NA_integer_, length.out = 2),
      seq(along.with = c(k, 0.5))
    )
  })
  f <- cl_function(function(k) max(seq(k, by = 1000000000L, length.out = 3)))
  expect_stops(f(c(1L, 1000000000L)), 2L, "too large for an integer")
})

test_that("a sequence whose length is known can be kept, and one of constants still fuses", {
  end <- 1
  count <- 3
  expect_compiles(a = c(1, 2), function(a) {
    v <- seq(0, end, by = 0.25)
    w <- seq(0, end, length.out = count)
    v[2] <- w[1] <- a
    c(v, w)
  })
  f <- cl_function(function(a) a * sum(seq(0, 1, by = 0.1), seq(0, 1, length.out = 4)))
  x <- cl_array(c(1, 2))
  expect_identical(count_builds(f(x)), 0)
})
