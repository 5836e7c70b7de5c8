steps_of <- function(x) {
  lines <- strsplit(cl_explain(x), "\n")[[1]]
  sub("^// ", "", grep("^// [0-9]+[.] ", lines, value = TRUE))
}

kernels_of <- function(steps) sub("^[0-9]+[.] ([^:]+):.*", "\\1", steps)

test_that("a schedule lists kernels in order, with what each reads and writes, then their code", {
  array_types_here()
  x <- cl_array(1:3)
  y <- abs(cumsum(x * 2L)) + cl_array(3:1)
  expect_identical(steps_of(y), c(
    "1. scan: reads input 1 (int[3]); writes temporary 1 (long4[1]), temporary 2 (int[3])",
    "2. map: reads temporary 2 (int[3]), input 2 (int[3]); writes result (int[3])"
  ))
  order <- "(?s)code of step 1.*KERNEL scan.*code of step 2.*KERNEL map"
  expect_match(cl_explain(y), order, perl = TRUE)
  expect_identical(cl_collect(y), abs(cumsum(1:3 * 2L)) + 3:1)
  expect_match(cl_explain(y), "nothing to run")
})

test_that("explaining runs and builds nothing, and shows the launches that then happen", {
  real <- real_type()
  local_context()
  withr::local_options(ropencl.blas = "portable")
  set.seed(1)
  m <- matrix(as_float(rnorm(400)), 20)
  x <- cl_array(m, real)
  bins <- cl_array(c(3L, 1L, 3L))
  sparse <- cl_sparse(x * (x > 1))
  triangle <- chol(crossprod(x))
  factored <- qr(x)
  # The first product also plans its tiles.
  cl_compute(sparse %*% x)
  calls <- expression(
    cumsum(x) + 1, colSums(x), rowMeans(x), c(x, x + 1), tabulate(bins, 3), x %*% x[, 1],
    crossprod(x), x[x > 0], backsolve(triangle, x), qr.qy(factored, x), sparse %*% x,
    cl_dist(x), cl_knn(x, k = 2)$index
  )
  for (call in if (is_thorough()) calls else calls[1:6]) {
    y <- eval(call)
    expect_identical(nrow(cl_trace(planned <- steps_of(y))), 0L, label = deparse1(call))
    trace <- cl_trace(cl_compute(y))
    launched <- trace$name[trace$kind == "launch"]
    expect_gt(length(launched), 0)
    expect_identical(kernels_of(planned), launched, label = deparse1(call))
  }
})

test_that("work that is too large to run can still be explained", {
  real <- real_type()
  x <- cl_full(1, c(1e5, 1e5), real)
  before <- cl_memory()$in_use
  expect_match(utils::tail(steps_of(x %*% x), 1), "result .*10,?000,?000,?000")
  expect_lte(cl_memory()$in_use, before)
})

test_that("a sort is planned as if its keys differed in every digit", {
  array_types_here()
  values <- rep(c(3L, 1L, 2L), 5e4)
  positions <- cl_order(cl_array(values))
  passes <- rep(c("count_digits", "sum_counts", "scatter"), 4)
  expect_identical(kernels_of(steps_of(positions)), passes)
  expect_identical(cl_collect(positions), order(values))
})

test_that("work that ran at its call is named", {
  array_types_here()
  x <- cl_array(c(3L, 1L, 2L))
  expect_match(cl_explain(x * sum(x)), "^// These ran at their calls.*: sweep\n// 1. map")
})
