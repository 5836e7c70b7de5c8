point <- c(a = 0.3, b = 0.8, c = 0.5, d = 0.65, e = 0.15, f = 0.4)
square <- matrix(c(2, 0.3, -0.4, 0.5, 1.7, 0.2, 0.1, -0.6, 2.4), 3)

test_that("recycling, slices and repeated positions add up", {
  skip_without_fp64()
  expect_gradients(x = point, expression(x[["a"]] * x[-1], x[c(2, 2, NA, 5)], c(0, x[1:2] * x)))
  skip_on_cran()
  expect_gradients(x = point, expression(
    rep_len(x, 8), rev(x)[c(1, 3, 5)], x[x > 0.45], t(matrix(x, 2, byrow = TRUE))[3:2, ],
    outer(x[1:2], x, "/"), aperm(array(x, c(2, 3, 2)), c(3, 1, 2))[, , 2:3], diag(x[1:3]),
    diag(matrix(x, 3, 2)), rbind(x, 1, x[1:2]), sweep(matrix(x, 2), 2, x[4:6], "*"),
    replace(x, c(5, 1, 5), x[2:4]^2), `[<-`(matrix(0, 3, 3), 2:3, 3:1, x), append(1:2, x, 1),
    `[<-`(square, lower.tri(square), x[1:3]), `[<-`(x, x > 0.45, x[[1]]), diff(x, 2),
    x[1:2] %o% x[2:4],
    kronecker(matrix(x[1:4], 2), x[5:6]), toeplitz(x[1:3]), rep(x[1:3], 3:1), embed(x, 2),
    `diag<-`(square, value = x[1:3]), prop.table(x)
  ))
})

test_that("a long vector's repeated positions add up in the same way each time", {
  skip_without_fp64()
  skip_on_cran()
  withr::local_seed(1)
  at <- sample(7e4, 3000, TRUE)
  weights <- rnorm(3000)
  gradient <- cl_grad(function(x) sum(x[at] * weights))
  expected <- replace(numeric(7e4), sort(unique(at)), rowsum(weights, at))
  expect_equal(gradient(numeric(7e4)), expected)
  expect_identical(gradient(numeric(7e4)), gradient(numeric(7e4)))
})

test_that("summaries, scans and sorts have their derivatives", {
  skip_without_fp64()
  skip_on_cran()
  groups <- c(2, 1, 2, 3, 1, 2)
  expect_gradients(x = point, groups = groups, expression(
    c(mean(x), sd(x), max(0, x), range(x), median(x), weighted.mean(x, x^2)), cumsum(x), cummin(x),
    cumprod(x - 0.5), sort(x, TRUE), quantile(x, c(0.1, 0.7)), rowMeans(matrix(x, 2)),
    colSums(matrix(c(x, NA, 1), 2), na.rm = TRUE), apply(matrix(x, 2), 1, median),
    apply(matrix(x, 2), 2, function(v) v[1] * v[2]), tapply(x, groups, max), rowsum(x, groups),
    ave(x, groups), scale(matrix(x, 3)), cor(matrix(x, 3))
  ))
})

test_that("products, factors and distances have their derivatives", {
  skip_without_fp64()
  skip_on_cran()
  expect_gradients(x = point, square = square, expression(
    square %*% x[1:3], crossprod(matrix(x, 3)), tcrossprod(matrix(x, 2), square),
    square %*% matrix(x, 3), chol(square + x[c(1:6, 1:3)] / 2),
    solve(square + diag(x[1:3]), x[4:6]),
    backsolve(square * x[[1]], matrix(x, 3), transpose = TRUE), det(square - x[1:3]),
    forwardsolve(square + x[1:3], x[4:6], k = 2), as.matrix(dist(matrix(x, 3))),
    cl_dist(matrix(x, 2), square, "minkowski", 3), cl_dist(cbind(x[1:3], x[4:6], c(1, NA, 2))),
    cl_dist(square, matrix(x, 2), "maximum"), cl_knn(matrix(x, 2), square / 2, 2)$distance
  ))
  skip_if_not_installed("Matrix")
  sparse <- cl_sparse(square * c(1, 0, 1))
  expect_gradients(x = point, sparse = sparse, expression(
    sparse %*% matrix(x, 3), tcrossprod(matrix(x, 2), sparse), (sparse * x[[1]]) %*% x[4:6]
  ))
})

test_that("second derivatives are those of the first", {
  skip_without_fp64()
  skip_on_cran()
  expect_gradients(x = point[1:3], square = square, second = TRUE, expression(
    exp(square %*% x)[c(1, 1, 3)], prod(x - 0.5), log(diag(chol(crossprod(square) + diag(x))))
  ))
})

test_that("what is not taken or is left out adds nothing, and ties share", {
  skip_without_fp64()
  skip_on_cran()
  guarded <- function(x) sum(ifelse(x > 0, log(x) * sqrt(x), 0))
  expect_identical(cl_grad(guarded)(c(-1, 0, 1)), c(0, 0, 1))
  design <- cbind(c(1, NA, 3), 1)
  loss <- function(b) sum((design %*% b - c(1, 2, NA))^2, na.rm = TRUE)
  expect_identical(cl_grad(loss)(c(2, 1)), c(4, 4))
  expect_identical(cl_hessian(loss)(c(2, 1)), matrix(2, 2, 2))
  expect_identical(cl_grad(loss)(cbind(c(2, 1), 0)[, 1, drop = FALSE]), cbind(c(4, 4)))
  both <- function(b) sum((design %*% b)^2, na.rm = TRUE)
  expect_identical(cl_grad(both)(diag(2)), 2 * crossprod(design[-2, ]))
  kinks <- function(x) max(x) + sum(abs(x - 2), pmin(x, 1), floor(x))
  expect_identical(cl_grad(kinks)(c(2, 2, 1)), c(0.5, 0.5, -0.5))
})

test_that("random compositions have the gradients of their differences", {
  skip_without_fp64()
  skip_on_cran()
  withr::local_seed(19)
  steps <- expression(
    tanh(a) * b, a / (2 + b^2), rev(a) - b, cumsum(a) / 3, a[c(2, 2, 6, 1, 4, 4)], a - mean(b),
    c(matrix(a, 2) %*% square) / 2, replace(a, 2:3, b[5:6]), ifelse(a > b, a, sin(b)),
    c(t(matrix(a, 2)))
  )
  composed <- function(depth) {
    if (depth == 0) {
      return(quote(x))
    }
    step <- sample(steps, 1)[[1]]
    do.call(substitute, list(step, list(a = composed(depth - 1), b = composed(depth %/% 2))))
  }
  expect_gradients(lapply(rep(3, 5), composed), x = unname(point), square = square)
})
