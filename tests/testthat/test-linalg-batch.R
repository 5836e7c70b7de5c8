expect_batch <- function(type, size, f, ...) {
  on_device <- lapply(list(...), function(x) if (length(dim(x)) == 3) cl_array(x, type) else x)
  own <- do.call(cl_batch, c(list(f), on_device))
  expected <- batch_in_r(f, ...)
  label <- paste(deparse1(substitute(f)), toString(dim(..1)))
  if (!is.list(expected)) own <- list(own)
  Map(expect_residual, own, if (is.list(expected)) expected else list(expected), size, type, label)
}

# Well conditioned, and in need of pivots.
regular_stack <- function(size, count) {
  random_stack(size, size, count) / 4 + c(diag(size)[, rev(seq_len(size))]) *
    ceiling(sqrt(size) + 1)
}

test_that("systems, factors and determinants of stacks are R's, at each size", {
  with_own_kernels(function(type) {
    for (size in c(1, 5, if (is_thorough()) c(2, 8, 33, 70, 128, 130))) {
      count <- if (size < 20) 7 else 2
      a <- in_type(regular_stack(size, count), type)
      b <- random_stack(size, 2, count)
      gram <- in_type(batch_in_r(crossprod, a), type)
      root <- in_type(batch_in_r(chol, gram) + lower.tri(diag(size))[TRUE] * 0.125, type)
      expect_batch(type, 4, solve, a, b)
      expect_batch(type, 4, solve, a)
      expect_batch(type, 4, solve, layers_of(a)[[1]], b)
      expect_batch(type, 20, chol, gram)
      expect_batch(type, 4, chol2inv, root)
      expect_batch(type, 40, backsolve, root, b)
      expect_batch(type, 40, backsolve, root, b, transpose = TRUE)
      expect_batch(type, 40, forwardsolve, root, matrix(b[, , 1], size))
      own <- cl_batch(determinant, cl_array(a, type))
      expected <- batch_in_r(determinant, a)
      expect_residual(own$modulus, expected$modulus, 4 * size, type)
      expect_identical(cl_collect(own$sign), expected$sign)
    }
  })
})

test_that("many small matrices are right, each in its own work-item", {
  skip_on_cran()
  with_own_kernels(function(type) {
    a <- in_type(regular_stack(3, 4100), type)
    expect_batch(type, 4, solve, a, 1:3)
    expect_batch(type, 100, det, a)
    expect_batch(type, 8, chol, in_type(batch_in_r(crossprod, a), type))
  })
})

test_that("products of stacks are R's, at each size", {
  for_each_backend(function(type) {
    for (sizes in c(
      list(c(3, 4, 2)), if (is_thorough()) list(c(14, 5, 16), c(30, 31, 20), c(70, 66, 130))
    )) {
      x <- random_stack(sizes[[1]], sizes[[2]], 3)
      y <- random_stack(sizes[[2]], sizes[[3]], 3)
      expect_batch(type, 30, `%*%`, x, y)
      expect_batch(type, 30, `%*%`, x[, , 1], y)
      expect_batch(type, 30, `%*%`, x, y[, 1, 1])
      expect_batch(type, 60, crossprod, x)
      expect_batch(type, 60, tcrossprod, x, x[, , 2])
    }
  })
})

test_that("each matrix of a stack has its eigenvalues and vectors, as accurately as by LAPACK", {
  with_own_kernels(function(type) {
    for (size in c(4, if (is_thorough()) c(1, 2, 21, 50, 129))) {
      layers <- lapply(hard_spectra(size), with_spectrum)
      layers$huge <- layers$spread * if (type == "float") 1e30 else 1e150
      layers$zeros <- layers$spread * 0
      x <- cl_array(array(unlist(layers), c(size, size, length(layers))), type)
      own <- lapply(cl_batch(eigen, x), cl_collect)
      for (k in seq_along(layers)) {
        found <- list(own$values[, k], matrix(own$vectors[, , k], size))
        expect_eigen(layers[[k]], type, paste(size, names(layers)[[k]]), found)
      }
      only <- cl_batch(eigen, x, symmetric = TRUE, only.values = TRUE)
      expect_null(only$vectors)
      expect_like_r(only$values, own$values)
    }
  })
})

test_that("the first matrix that fails is named", {
  type <- real_type()
  failing <- function(f, x, element, ..., cause) {
    error <- expect_refusal(
      cl_batch(f, cl_array(x, type), ...), "numeric", paste("Matrix", element), cause
    )
    expect_equal(error$element, element)
  }
  for (size in c(3, if (is_thorough()) 129)) {
    x <- array(diag(size), c(size, size, 5))
    x[2, 2, c(3, 5)] <- 0
    failing(solve, x, 3, cause = "exactly singular: U[2,2]")
    failing(chol, x, 3, cause = "order 2")
    failing(forwardsolve, x, 3, seq_len(size), cause = "element 2")
    expect_like_r(cl_batch(det, cl_array(x, type)), c(1, 1, 0, 1, 0))
    x[2, 2, 1:2] <- c(1e-6, 1e-20)
    failing(solve, x, 2, cause = "computationally singular")
    failing(solve, x, 3, tol = 0, cause = "exactly")
    x[1, 1, 4] <- NA
    failing(eigen, x, 4, cause = "missing")
  }
})

test_that("functions of stacks have derivatives", {
  skip_on_cran()
  skip_without_fp64()
  withr::local_seed(69)
  cube <- function(x) array(x[1:12], c(2, 2, 3))
  gram <- function(x) cl_batch(crossprod, cube(x))
  expect_gradients(x = stats::rnorm(16), expression(
    cl_batch(`%*%`, cube(x), matrix(x[13:16], 2)), cl_batch(tcrossprod, cube(x), cube(rev(x))),
    cl_batch(solve, cube(x), x[13:14]), cl_batch(solve, matrix(x[13:16], 2), cube(x)),
    cl_batch(chol, gram(x)), cl_batch(backsolve, cube(x), x[13:14], transpose = TRUE),
    cl_batch(forwardsolve, cube(x), cube(rev(x))), cl_batch(det, cube(x)),
    cl_batch(eigen, gram(x))$values, cl_batch(eigen, cube(x), symmetric = TRUE)$vectors^2
  ))
})
