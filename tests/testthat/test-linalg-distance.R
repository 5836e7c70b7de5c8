test_that("distances are R's, for each method, with NA and Inf", {
  withr::local_seed(65)
  type <- real_type()
  clean <- random_matrix(if (is_thorough()) 131 else 19, 11)
  rownames(clean) <- seq_len(nrow(clean))
  gaps <- replace(clean, sample(length(clean), 60), c(NA, NaN, Inf))
  gaps[3, ] <- NA
  methods <- c("euclidean", "manhattan", "maximum", "minkowski")
  for (method in if (is_thorough()) methods else "euclidean") {
    for (m in list(clean, gaps)) {
      expected <- as.matrix(dist(m, method, p = 3))
      expect_residual(cl_dist(cl_array(m), method = method, p = 3), expected, 20, type, method)
      expect_residual(
        cl_dist(m[4:9, ], m[10:19, ], method, 3), expected[4:9, 10:19], 20, type, method
      )
    }
  }
  for (x in list(clean, gaps, clean[0, ], clean[1, , drop = FALSE], clean[1:3, 0])) {
    expected <- dist(x, upper = TRUE)
    x <- cl_array(x)
    expect_equal(dist(x, upper = TRUE), expected, tolerance = 8 * epsilon_for(type))
  }
  expect_identical(hclust(dist(cl_array(clean)))$merge, hclust(dist(clean))$merge)
})

test_that("the Canberra and binary distances leave out pairs of zeros, as R's do", {
  withr::local_seed(66)
  type <- real_type()
  m <- matrix(sample(c(0, 0, 0, 1, -2, 0.5, NA, Inf), 19 * 21, TRUE), 19)
  m[1:2, ] <- 0
  m[3, ] <- NA
  for (method in c("canberra", "binary")) {
    expected <- c(suppressWarnings(dist(m, method)))
    expect_like_r(c(dist(cl_array(m, type), method)), expected, 8 * epsilon_for(type), 0, method)
  }
})

test_that("a difference of 0 or Inf does not disturb the powers of other points", {
  skip_without_fp64()
  withr::local_seed(2)
  m <- cbind(sample(c(0, 1, 2.5, 170.2, 1e-310, 1e300, Inf), 24, TRUE), 1:24)
  expect_equal(c(dist(cl_array(m), "minkowski", p = 0.25)), c(dist(m, "minkowski", p = 0.25)))
})

test_that("close points far from the origin keep their distance", {
  far <- if (real_type() == "double") 1e8 else 1e6
  expect_identical(c(dist(cl_array(c(far, far + 2)))), 2)
})

test_that("floats whose powers would overflow still give their distance", {
  skip_without_fp64()
  skip_on_cran()
  found <- cl_knn(cl_array(c(0, 300, 100), "float"), 220, 1, "minkowski", 30)
  expect_identical(lapply(found, as.vector), list(index = 2L, distance = 80))
  expect_identical(cl_type(found$distance), "float")
  for (size in 2^c(80, -80)) {
    expect_identical(c(dist(cl_array(cbind(c(0, 3), c(0, 4)) * size, "float"))), 5 * size)
  }
})

test_that("neighbours are those of a full sort", {
  withr::local_seed(66)
  array_types_here()
  cases <- list(c(70, 1, 3), c(23, 23, 23), c(70, 5, 1))
  if (is_thorough()) cases <- c(cases, list(c(1100, 1100, 7), c(20011, 2, 5)))
  for (case in cases) {
    x <- matrix(sample(0:9, case[[1]] * 3, TRUE), ncol = 3, dimnames = list(NULL, letters[1:3]))
    x[case[[1]], ] <- NA
    query <- x[seq_len(case[[2]]), , drop = FALSE]
    found <- cl_knn(cl_array(x), query, case[[3]])
    all <- apply(query, 1, function(point) sqrt(colSums((t(x) - point)^2)))
    nearest <- function(f) t(apply(all, 2, f, na.last = TRUE)[seq_len(case[[3]]), , drop = FALSE])
    expect_identical(cl_collect(found$index), nearest(order))
    expect_residual(found$distance, nearest(sort), 16, real_type())
  }
  expect_identical(cl_collect(cl_knn(cbind(1:3, 0), c(3, 1))$index), matrix(3L))
  expect_identical(dim(cl_knn(x, x[0, ], 2)$index), c(0L, 2L))
})

test_that("many queries find their neighbours among few points and among many", {
  withr::local_seed(67)
  array_types_here()
  n_queries <- 256 * cl_info(cl_device(), "max_compute_units") + 3
  cases <- list(list(37, 1, "euclidean"), list(5, 5, "euclidean"), list(50, 3, "canberra"))
  if (is_thorough()) cases <- c(cases, list(list(4200, 2, "manhattan")))
  for (case in cases) {
    depth <- if (case[[1]] > 100) 64 else 3
    x <- matrix(sample(c(0, 1, 3), case[[1]] * depth, TRUE), ncol = depth)
    x[2, ] <- NA
    kinds <- matrix(sample(c(0, 1, 3), 9 * depth, TRUE), 9)
    rows <- sample(9, n_queries, TRUE)
    found <- cl_knn(cl_array(x), kinds[rows, ], case[[2]], case[[3]])
    all <- apply(kinds, 1, function(point) {
      apply(x, 1, function(one) dist(rbind(point, one), case[[3]]))
    })
    nearest <- function(f) t(apply(all, 2, f, na.last = TRUE))[rows, 1:case[[2]], drop = FALSE]
    expect_identical(cl_collect(found$index), nearest(order))
    expect_residual(found$distance, nearest(sort), 16, real_type())
  }
})

test_that("a search does not hold all distances", {
  skip_on_cran()
  array_types_here()
  local_context()
  n <- 6000
  expect_identical(cl_collect(cl_knn(cl_array(1:n + 0))$index), matrix(1:n))
  expect_lt(cl_memory()$peak, n^2 * 4 / 2)
})

test_that("bad arguments are named", {
  array_types_here()
  x <- cl_array(diag(3))
  expect_refusal(cl_knn(x, k = 4), "argument", "`k`")
  expect_refusal(cl_knn(x, diag(2)), "argument", "`query`", "3 columns")
  expect_refusal(cl_dist(x, method = "m"), "argument", "`method`")
  expect_refusal(cl_dist(x, method = "minkowski", p = 0), "argument", "`p`")
  expect_refusal(cl_dist(x, method = "cosine"), "argument", "canberra")
})
