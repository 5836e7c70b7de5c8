# A buffer that holds `m` with two more rows, which are canaries.
padded <- function(m, type) {
  cl_buffer(rbind(m, matrix(-77, 2, ncol(m))), type)
}

expect_padded <- function(buffer, expected, size, type) {
  expect_residual(
    matrix(cl_read(buffer), ncol = ncol(expected)), rbind(expected, -77, -77), size, type
  )
}

test_that("products write in place, within their rows", {
  for_each_backend(function(type) {
    a <- random_matrix(19, 23)
    b <- random_matrix(23, 21)
    old <- random_matrix(19, 21)
    for (flips in c(FALSE, TRUE)) {
      stored <- if (flips) list(t(a), t(b)) else list(a, b)
      c <- padded(old, type)
      cl_gemm(
        padded(stored[[1]], type), padded(stored[[2]], type), c, 19, 21, 23, 2, -1, flips, flips,
        nrow(stored[[1]]) + 2, nrow(stored[[2]]) + 2, 21
      )
      expect_padded(c, 2 * a %*% b - old, 50, type)
      y <- padded(matrix(NaN, 19), type)
      extents <- dim(stored[[1]])
      cl_gemv(
        cl_array(stored[[1]], type), cl_buffer(b, type), y, extents[[1]], extents[[2]],
        transpose = flips
      )
      expect_padded(y, a %*% b[, 1], 23, type)
    }
    y <- padded(matrix(1:3), type)
    expect_padded(cl_axpy(2, cl_buffer(3:1, type), y, 3), matrix(c(7, 6, 5)), 0, type)
    nothing <- cl_buffer(rep(NaN, 3), type)
    expect_padded(
      cl_gemv(nothing, nothing, y, 3, 1, alpha = 0, beta = 2), matrix(c(14, 12, 10)), 0, type
    )
  })
})

test_that("triangular solves take each side, triangle and diagonal", {
  options <- expand.grid(
    side = c("left", "right"), upper = 0:1 > 0, flips = 0:1 > 0, stringsAsFactors = FALSE
  )
  for_each_backend(function(type) {
    a <- random_matrix(35) / 32 + diag(2, 35)
    for (i in seq_len(nrow(options))) {
      with(options[i, ], {
        unit <- i %% 3 == 0
        triangle <- a * upper.tri(a, TRUE)
        if (!upper) triangle <- a * lower.tri(a, TRUE)
        if (unit) diag(triangle) <- 1
        inverse <- solve(if (flips) t(triangle) else triangle)
        b <- if (side == "left") random_matrix(35, 3) else random_matrix(3, 35)
        x <- padded(b, type)
        cl_trsm(
          cl_buffer(a, type), x, nrow(b), ncol(b), 2, side, upper, flips, unit, ldb = nrow(b) + 2
        )
        expect_padded(x, 2 * if (side == "left") inverse %*% b else b %*% inverse, 8, type)
      })
    }
  })
})

test_that("parts of one buffer may be operands, unless they overlap", {
  type <- real_type()
  whole <- cl_buffer(c(1:4, double(1020)), type)
  late <- cl_sub_buffer(whole, 513, 4)
  early <- cl_sub_buffer(whole, 1, 4)
  cl_gemm(early, early, late, 2, 2, 2)
  expect_identical(cl_read(whole, 512, 6), c(0, 7, 10, 15, 22, 0))
  expect_refusal(cl_gemm(whole, early, late, 2, 2, 2), "argument", "`a` overlaps")
})

test_that("what does not fit is refused before anything is written", {
  array_types_here()
  four <- function(...) cl_buffer(1:4, "float", ...)
  y <- four()
  expect_refusal(cl_gemv(four(), four(), y, 3, 2), "argument", "`a` must have 6 elements")
  expect_refusal(cl_gemv(four(), four(), y, 2, 2, lda = 1), "argument", "`lda`")
  expect_refusal(cl_axpy(1, cl_buffer(1:4), y), "argument", "`x`", "float")
  expect_refusal(cl_axpy(1, y, four(access = "read_only")), "argument", "read_only")
  expect_refusal(cl_gemm(four(), four()), "argument", "`c` is missing")
  expect_refusal(cl_trsm(four(), y, 2, 2, alpha = 2, side = "up"), "argument", "`side`")
  expect_identical(cl_read(y), c(1, 2, 3, 4))
})

test_that("a zero meets an NA when one buffer is both operands, with two leading dimensions", {
  skip_without_device()
  values <- c(1, 2, 3, 4, 0, 0, NA, 5)
  a <- matrix(values[c(1, 2, 7, 8)], 2)
  b <- matrix(values[c(1, 2, 5, 6)], 2)
  for_each_backend(function(type) {
    both <- cl_buffer(values, type = type)
    out <- cl_buffer(length = 4, type = type)
    cl_gemm(both, both, out, 2, 2, 2, lda = 6, ldb = 4)
    expect_like_r(cl_read(out), as.vector(a %*% b), info = type)
  })
})
