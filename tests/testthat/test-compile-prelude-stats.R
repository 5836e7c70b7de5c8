v <- c(0.875, 0.125, 0.5, 1.5, -0.25, 0.75)
w <- c(1, 3, 2, 5, 4, 7)
counts <- c(2L, 2L, 5L, 1L)
gaps <- c(1, NA, 3, NaN, 0)

test_that("sorts, ranks and order statistics are R's, with ties and NA", {
  expect_bodies(
    alist(median(v * a), median(v[seq_len(n)]), sort(v * a), order(counts, -v[1:4] * a))
  )
  skip_on_cran()
  expect_bodies(alist(
    sort(gaps * a, decreasing = TRUE), order(gaps, na.last = FALSE),
    order(counts, decreasing = TRUE),
    rank(c(v, v[n])), rank(counts, ties.method = "min"), rank(counts, ties.method = "last"),
    rank(gaps * a), median(counts), median(c(counts, n)), median(gaps * a),
    median(gaps, na.rm = TRUE),
    mad(v * a), IQR(v[seq_len(n)]), quantile(v * a), quantile(v[seq_len(n)], a, names = FALSE),
    sapply(1:9, function(type) quantile(v * n, c(0.25, a), type = type, names = FALSE)),
    mean(v[seq_len(n)], trim = a / 2), weighted.mean(gaps, c(1, 2, a, 1, 1), na.rm = TRUE),
    duplicated(c(gaps, gaps, a))
  ))
  expect_stops(cl_function(function(a) quantile(c(a, 1), 0.5))(c(1, NA)), 2L, "missing values")
})

test_that("medians and sorts of many lengths are R's", {
  skip_on_cran()
  data <- withr::with_seed(3, sample(40L, 600, TRUE))
  expect_compiles(n = c(1:40, 257L, 600L), function(n) {
    x <- data[seq_len(n)]
    c(median(x), sum(sort(x) * seq_len(n)), sum(order(x) * seq_len(n) %% 3L), sum(rank(x) * x))
  })
})

test_that("associations, matches and interpolation are R's", {
  skip_on_cran()
  m <- cbind(p = v, q = w, r = v * w)
  expect_bodies(alist(
    cor(v * a, w), cor(v * a, w, method = "spearman"), cor(v + a, w, method = "kendall"),
    cov(v, w * a), cor(gaps, c(a, 2, 5, 1, 3), use = "complete.obs"), cor(v * 0, w),
    cor(m * a)["p", ],
    cov(m, w * a), var(m * a), match(c(n, 7L, NA), c(counts, NA)), c(NaN, a, 3) %in% gaps,
    findInterval(c(v * a, NA), c(0, 0.25, 0.5)), findInterval(n, 1:5, rightmost.closed = TRUE),
    findInterval(n, 2:5, left.open = TRUE, all.inside = TRUE), ecdf(v)(a), approxfun(w, v)(n),
    approx(1:6, v, c(a, n + a, 6, 9), rule = 2:1)$y, approx(c(1, 1, 2), 1:3, 1 + a)$y,
    approx(1:6, v, n + a, method = "constant", f = 0.25)$y
  ))
})

test_that("samples without replacement, and with weights, have their distributions", {
  skip_on_cran()
  array_types_here()
  weights <- c(1, 0, 3, 4)
  n <- 20000
  draws <- withr::with_seed(5, lapply(FUN = cl_collect, cl_replicate(n, list(
    shuffle = sample(4), few = sample(1000, 3), turn = sample(4, 2, prob = weights),
    again = sample(4, 3, TRUE, weights), counts = c(rmultinom(1, 8, weights))
  ))))
  fit <- function(x, p) chisq.test(table(x), p = p)$p.value
  expect_true(all(apply(draws$shuffle, 2, sort) == 1:4))
  expect_gt(fit(colSums(draws$shuffle * 5^(1:4)), rep(1 / 24, 24)), 1e-4)
  expect_true(all(apply(draws$few, 2, anyDuplicated) == 0))
  expect_gt(fit(draws$few, rep(1 / 1000, 1000)), 1e-4)
  pairs <- c(1 * 3 / 7, 1 * 4 / 7, 3 * 1 / 5, 3 * 4 / 5, 4 * 1 / 4, 4 * 3 / 4) / 8
  expect_gt(fit(10 * draws$turn[1, ] + draws$turn[2, ], pairs), 1e-4)
  expect_gt(fit(draws$again, weights[-2] / 8), 1e-4)
  expect_true(all(colSums(draws$counts) == 8))
  expect_lt(max(abs(rowMeans(draws$counts) - weights)), 7 / sqrt(n))
  expect_stops(cl_function(function(k) sum(sample(3, k)))(3:4), 2L, "larger than the population")
})
