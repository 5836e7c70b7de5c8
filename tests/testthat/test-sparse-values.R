test_that("arithmetic that keeps zero at zero is Matrix's", {
  skip_without_matrix()
  withr::local_seed(76)
  values <- list(
    a = random_sparse(6, 4, 9), b = random_sparse(6, 4, 11), none = random_sparse(6, 4, 0)
  )
  values$a[1, 2] <- NA
  rownames(values$b) <- letters[1:6]
  calls <- expression(
    a + b, a - b, a * b, b - b, none - a, none + none, -a, a * 2, 3 * a, a / 4, a^2, a * 1:6,
    b / 2^(1:3),
    a * matrix(1:24, 6), abs(a), sqrt(abs(b)), round(a / 4, 1), a > 0, is.na(a), rbind(a, b),
    cbind(b, k = 1, NULL, 6:1, matrix(1:12, 6))
  )
  for (call in calls) {
    expect_sparse(eval(call, lapply(values, cl_sparse)), eval(call, values), 2^-22)
  }
  x <- cl_sparse(values$a)
  expect_like_r(x + matrix(1:24, 6), plain_matrix(values$a) + 1:24)
  for (call in expression(
    x + 1, exp(x), x / 0, 1 / x, x * NA, x^0, x / x, cumsum(x), log(x), c(x),
    solve(x), scale(x)
  )) {
    expect_refusal(eval(call), "unsupported", "cl_array()")
  }
  expect_refusal(x + t(x), "argument", "non-conformable")
  expect_refusal(x * 1:5, "argument", "recycle")
})

test_that("vectors that are bound on are named as `deparse.level` says", {
  skip_without_matrix()
  x <- Matrix::Matrix(c(1, 0, 2, 0), 2, dimnames = list(c("a", "b"), c("p", "q")), sparse = TRUE)
  v <- c(3, 4)
  for (bind in list(cbind, rbind)) {
    for (level in 0:2) {
      bound <- function(x) bind(x, v, v + 1, deparse.level = level)
      expect_sparse(bound(cl_sparse(x)), bound(x))
    }
  }
})

test_that("sums, means and diagonals are those of the dense matrix", {
  array_types_here()
  m <- matrix(
    c(1, 0, 0, 0, 0, NA, 2, 0, 3, 0, 0, 0), 4, dimnames = list(letters[1:4], letters[1:3])
  )
  calls <- expression(
    sum(x), sum(x, na.rm = TRUE), max(-x, na.rm = TRUE), mean(x, na.rm = TRUE), anyNA(x),
    rowSums(x),
    colSums(x, na.rm = TRUE), rowMeans(x, na.rm = TRUE), colMeans(x), diag(x),
    diag(t(x), names = FALSE), dim(x)
  )
  for (dense in list(m, matrix(0, 2, 3))) {
    for (call in calls) {
      expect_like_r(
        eval(call, list(x = cl_sparse(dense))), eval(call, list(x = dense)), 2^-22,
        info = deparse(call)
      )
    }
  }
})

test_that("tests, logic, extremes and scaling by empty rows give Matrix's values", {
  skip_without_matrix()
  withr::local_seed(77)
  values <- list(a = random_sparse(6, 4, 9), b = random_sparse(6, 4, 11), w = c(1, NA, 2, 0, 4, 1))
  values$a[1, 2] <- NA
  values$b[3, ] <- 0
  on_device <- replace(values, 1:2, lapply(values[1:2], cl_sparse))
  dense <- lapply(values, function(x) if (isS4(x)) as.matrix(x) else x)
  for (call in expression(
    a > b, a != b, a < b, a & b, a | b, (a > 0) & (b < 0), a & TRUE, a > w, pmax(a, 0),
    pmin(a, b, 1),
    pmax(a, b, na.rm = TRUE), pmin(b, 1:6), b / rowSums(b), (1 / rowSums(b)) * b, b * w
  )) {
    expect_sparse(eval(call, on_device), eval(call, dense), 2^-22)
  }
  for (call in expression(
    kronecker(a, b), kronecker(diag(2), a), a %x% t(1:2), kronecker(a[0, ], b)
  )) {
    expect_sparse(eval(call, on_device), eval(call, values))
  }
  for (call in expression(a == b, a >= b, a < 1, !a, a | TRUE, a == 0, pmax(a, 1), xor(a, b))) {
    expect_like_r(
      plain_matrix(eval(call, on_device)), plain_matrix(eval(call, dense)), info = deparse1(call)
    )
  }
  expect_sparse(on_device$b / rowSums(on_device$b), values$b / Matrix::rowSums(values$b), 2^-22)
  expect_type(on_device$a == 0, "logical")
  for (type in c("O", "I", "F", "M", "2")) {
    expect_equal(norm(on_device$b, type), norm(dense$b, type), tolerance = 1e-6)
  }
  expect_identical(norm(on_device$b), Matrix::norm(values$b))
})
