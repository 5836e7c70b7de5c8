test_that("products are R's at sizes on and off every tile, however their operands lie", {
  sizes <- list(c(1, 1, 1), c(37, 19, 23), c(131, 3, 1), c(3, 131, 5), c(1, 67, 18), c(2, 0, 2))
  if (is_thorough()) {
    sizes <- c(sizes, list(
      c(132, 260, 36), c(257, 131, 193), c(17, 4099, 19), c(1, 20011, 1), c(4099, 13, 6), c(0, 3, 2)
    ))
  }
  for_each_backend(function(type) {
    for (size in sizes) {
      a <- random_matrix(size[[1]], size[[2]])
      b <- random_matrix(size[[2]], size[[3]])
      on_device <- function(x) cl_array(x, type)
      # So many roundings of terms near 1 add up like a random walk.
      error <- size[[2]] * sqrt(size[[2]] + 15) / 4
      products <- list(
        on_device(a) %*% b, crossprod(t(a), on_device(b)), tcrossprod(on_device(a), t(b)),
        t(on_device(t(a))) %*% t(on_device(t(b)))
      )
      for (product in products) expect_residual(product, a %*% b, error, type, toString(size))
      expect_identical(cl_type(products[[1]]), type)
      if (size[[1]] < 1000) {
        square <- cl_collect(tcrossprod(on_device(a)))
        expect_residual(square, tcrossprod(a), error, type, toString(size))
        expect_identical(square, t(square))
      }
    }
  })
})

test_that("vectors, names and bad shapes are treated as R treats them", {
  array_types_here()
  operands <- list(
    2, c(a = 1, b = 2), 1:3 + 0, numeric(), array(1:2 + 0, 2, list(k = c("p", "q"))),
    matrix(1:6 + 0, 3, dimnames = list(r = letters[1:3], c = NULL)), matrix(2:1 + 0, 1),
    matrix(1:2 + 0, 2, dimnames = list(NULL, "z")), array(1:2 + 0, c(1, 1, 2)), matrix(0, 0, 2)
  )
  for (x in operands) {
    expect_calls(expression(crossprod(x), tcrossprod(x)), x = x)
    for (y in operands) {
      expect_calls(expression(x %*% y, crossprod(x, y), tcrossprod(x, y)), x = x, y = y)
    }
  }
  expect_identical(cl_collect(cl_array(matrix(1:6, 3)) %*% cl_array(c(2, 1))), matrix(c(6, 9, 12)))
  expect_identical(cl_collect(cl_array(60000L) %*% cl_array(60000L)), matrix(3.6e9))
  expect_refusal(cl_array(1) %*% "a", "argument", "numeric")
  expect_refusal(cl_array(1) %*% cl_array(1, context = local_context()), "argument", "contexts")
})

test_that("NA and Inf spread, even through zeros, and old memory does not", {
  for_each_backend(function(type) {
    a <- diag(19)
    b <- replace(random_matrix(19), c(3, 40, 300), c(NA, Inf, NaN))
    expect_like_r(cl_array(a, type) %*% b, a %*% b)
    expect_like_r(cl_array(b, type) %*% a[, 1], b %*% a[, 1])
    for (columns in c(1, 19)) {
      cl_release(cl_buffer(rep(NaN, 19 * columns), type))
      expect_like_r(cl_array(a, type) %*% a[, 1:columns], a %*% a[, 1:columns])
    }
  })
})

test_that("a transpose or a block is read where it lies", {
  array_types_here()
  withr::local_seed(62)
  m <- random_matrix(if (is_thorough()) 300 else 60, 40)
  x <- cl_array(m)
  cl_gc()
  before <- cl_memory()$in_use
  operands <- list(t(x), x[3:55, 2:39])
  products <- list(operands[[1]] %*% x[, 1:2], operands[[2]] %*% x[1:38, 1:2])
  expect_lt(cl_memory()$in_use - before, 53 * 38 * 4)
  expect_residual(products[[1]], t(m) %*% m[, 1:2], 300, real_type())
  expect_residual(products[[2]], m[3:55, 2:39] %*% m[1:38, 1:2], 38, real_type())
})

test_that("norms are R's, also where squares would overflow", {
  calls <- c(quote(norm(x)), lapply(c("o", "1", "I", "F", "e", "M", "2", "x"), function(type) {
    call("norm", quote(x), type)
  }))
  m <- matrix(c(1, -4, 2, 0.5, 3, -2), 2)
  for (x in list(m, replace(m, 2, NA), m[0, ], c(3, 4))) expect_algebra(calls, x = x)
  for (size in 2^c(100, -100)) {
    expect_equal(norm(cl_array(m * size, "float"), "F") / size, norm(m, "F"), tolerance = 1e-6)
  }
})

test_that("a tall cross product fuses with any function of its operands", {
  for (type in intersect(array_types_here(), c("double", "float"))) {
    x <- matrix(sin(seq_len(15e3)), ncol = 3)
    on_device <- cl_array(x, type)
    weighted <- function(x) crossprod(x, x * (dlogis(x[, 1]) + round(x[, 2], 1)))
    launches <- launches_of(found <- cl_collect(weighted(on_device)))
    expect_identical("gram" %in% launches, launch_config(cl_current())$group_items %in% c(1, 256))
    expect_equal(found, weighted(x), tolerance = if (type == "double") 1e-12 else 1e-4)
  }
})
