test_that("rowsum() is R's", {
  withr::local_seed(20)
  m <- matrix(sample(c(1:40, NA), 2400, TRUE), 800, dimnames = list(NULL, c("a", "b", "c")))
  words <- sample(c("x", "b", "k"), 800, TRUE)
  expect_calls(m = m, g = sample(c(60:1), 800, TRUE), c(
    expression(
      rowsum(m, g), rowsum(m, g, FALSE, na.rm = TRUE), rowsum(m[, 1] / 4, g), rowsum(m, 1:2)
    ),
    bquote(rowsum(m, .(words), na.rm = TRUE)),
    bquote(rowsum(m, .(factor(words)), FALSE, na.rm = TRUE)),
    quote(rowsum(m[1:3, ], c(2, NA, 2)))
  ))
})

test_that("rowsum() has R's groups for missing values, and its NA for partial sums that overflow", {
  array_types_here()
  g <- c(NaN, 2.5, NA, -1, NaN, 2.5, NA)
  large <- c(2000000000L, 2000000000L, -2000000000L, 16777217L, 2L, 0L, NA)
  expect_calls(x = 1:7, g = g, h = c(5L, 5L, 5L, 2L, 2L, NA, 3L), large = large, expression(
    rowsum(x, g), rowsum(x, g, FALSE), rowsum(x, h), rowsum(x, h, FALSE), rowsum(x, h > 2L),
    rowsum(cbind(x, large), h), rowsum(large[4:7], h[4:7], na.rm = TRUE),
    rowsum(x[1:3], g[c(3, 1, 7)]), rowsum(cbind(g)[, FALSE], c(2, 1, 1:5), FALSE), rowsum(x),
    rowsum(x, as.list(1:7))
  ))
})

test_that("a group's sum is exact until it is rounded, over the whole range", {
  withr::local_seed(21)
  for (type in intersect(array_types_here(), c("float", "double"))) {
    digits <- c(float = 24, double = 53)[[type]]
    top <- c(float = 127, double = 1023)[[type]]
    ulp <- 2^(1 - digits)
    # Each case has its terms, and then their sum. The second and third are ties.
    cases <- list(
      c(2^top, 1, -2^top, 1), c(1, ulp / 2, 1), c(1 + ulp, ulp / 2, 1 + 2 * ulp),
      c(1, ulp / 2, 2^(2 - top), 1 + ulp), c(-1, ulp / 4, 2^(2 - top), ulp / 2 - 1),
      c(2^top, 2^top, -2^top, 2^top), c(2^top, 2^top, Inf), c(-Inf, 2^top, -Inf), c(Inf, -Inf, NaN),
      c(NaN, 1, NaN), c(NA, Inf, NA), c(0.5, -0.5, 0), c(rep(-1.5, 300), -450),
      if (type == "double") c(2^-1074, 2^-1022, -2^-1023, 2^-1023 + 2^-1074) else c(1, 1)
    )
    expected <- vapply(cases, function(case) case[[length(case)]], 0)
    # Values of every size cancel in each group, and the terms come in any order.
    noise <- as_float(stats::runif(200, 1, 2)) * 2^sample((2 - top):(top - 1), 200, TRUE)
    terms <- lapply(cases, function(case) c(case[-length(case)], noise, -noise))
    order <- sample(sum(lengths(terms)))
    x <- cl_array(unlist(terms)[order], type)
    group <- rep(seq_along(terms), lengths(terms))[order]
    sums <- as.vector(rowsum(x, group))
    expect_identical(sums, expected)
    expect_identical(is.nan(sums), is.nan(expected))
    # Among many groups, a GPU shares out the digits of each value.
    among <- rowsum(c(x, cl_full(1, 4200, type)), c(group, 100 + 1:4200))
    expect_identical(as.vector(among), c(expected, rep(1, 4200)))
    same <- as.vector(cl_array(c(0.1, -2^top * 1.7, 1e-30), type))
    expect_identical(as.vector(cl_tapply(cl_array(rep(same, 7), type), rep(1:3, 7), mean)), same)
  }
})

test_that("sums are right for more groups than one table holds, with one large among them", {
  withr::local_seed(22)
  array_types_here()
  skip_on_cran()
  group <- sample(c(1:1e5, rep(777L, 1e5)))
  m <- matrix(sample(-99:99, 4e5, TRUE) / 8, ncol = 2)
  expect_like_r(rowsum(cl_array(m, real_type()), cl_array(group)), rowsum(m, group))
})
