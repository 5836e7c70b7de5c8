# A GPU leaves smaller matrices to LAPACK, unless the portable kernels are forced.
own_size <- function() {
  if (is_thorough()) 70 else 9
}

test_that("eigenvalues and vectors are as accurate as LAPACK's, for hard spectra and scales", {
  with_own_kernels(function(type) {
    spectra <- hard_spectra(own_size())
    for (name in names(spectra)) expect_eigen(with_spectrum(spectra[[name]]), type, name)
    m <- with_spectrum(spectra$spread)
    for (scale in c(if (type == "double") 1e150 else 1e30)^c(1, -1)) {
      expect_eigen(m * scale, type, scale)
    }
    only <- eigen(cl_array(m, type), only.values = TRUE)
    expect_null(only$vectors)
    expect_residual(only$values, eigen(m)$values, 8, type)
  })
})

test_that("singular values and vectors are as accurate as LAPACK's", {
  with_own_kernels(function(type) {
    size <- own_size()
    spectra <- hard_spectra(size)
    for (k in seq_along(spectra)) {
      m <- random_rotation(size + k %% 2 * 3, size) %*% (spectra[[k]] * random_rotation(size))
      expect_svd(if (k == 3) t(m) else m, type, names(spectra)[[k]])
    }
    for (scale in c(if (type == "double") 1e150 else 1e30)^c(1, -1)) {
      expect_svd(m * scale, type, scale)
    }
    expect_residual(svd(cl_array(m, type), 0, 0)$d, svd(m)$d, size, type)
    tall <- random_matrix(3 * size, size)
    expect_svd(tall, type, "tall")
    for (rows in c(size + 2, 3 * size)) {
      all <- svd(cl_array(tall[seq_len(rows), ], type), nu = rows, nv = 1)
      expect_residual(crossprod(cl_collect(all$u)), diag(rows), 8, type)
      expect_identical(dim(all$v), as.integer(c(size, 1)))
    }
  })
})

test_that("matrices with structure, and the smallest ones, have their spectra", {
  skip_on_cran()
  with_own_kernels(function(type) {
    size <- 67
    beside <- abs(row(diag(size)) - col(diag(size))) == 1
    cases <- list(
      zeros = matrix(0, size, size), ones = matrix(1, size, size), identity = diag(size),
      wilkinson = diag(abs(seq_len(size) - 34)) + beside, path = beside + 0,
      glued = diag(rep_len(c(2, 1, 0, 1, 2), size)) + beside *
        ifelse(pmin(row(beside), col(beside)) %% 5, 1, 1e-8),
      hilbert = 1 / (row(beside) + col(beside) - 1), diagonal = diag(10^-(seq_len(size) %% 25)),
      one = matrix(-3), two = matrix(c(1, 2, 2, 1), 2),
      three = matrix(c(2, 0, 1, 0, 2, 0, 1, 0, 2), 3)
    )
    for (name in names(cases)) {
      expect_eigen(cases[[name]], type, name)
      expect_svd(cases[[name]], type, name)
    }
    expect_svd(beside * upper.tri(beside), type, "shift")
    expect_svd(diag(size) - upper.tri(beside), type, "Kahan")
    m <- with_spectrum(stats::rnorm(300))
    expect_eigen(m, type, "large")
    expect_svd(m[, -1], type, "large")
    expect_residual(eigen(cl_array(m, type), TRUE, TRUE)$values, eigen(m)$values, 30, type)
    expect_residual(svd(cl_array(m, type), 0, 0)$d, svd(m)$d, 30, type)
  })
})

test_that("only the lower triangle is read, and all must be finite", {
  with_own_kernels(function(type) {
    m <- random_matrix(own_size())
    expect_residual(eigen(cl_array(m, type), TRUE)$values, eigen(m, TRUE)$values, 70, type)
    m[1, 2] <- NA
    expect_refusal(eigen(cl_array(m, type), TRUE), "numeric", "missing")
    expect_refusal(svd(cl_array(m, type)), "numeric", "missing")
  })
})

test_that("work-groups that wait for each other give the same, or give way", {
  skip_on_cran()
  type <- real_type()
  withr::local_seed(64)
  store <- local_residence()
  m <- in_type(with_spectrum(1:40), type)
  work <- function(gate) {
    found <- list(m = mutable_copy(list(cl_array(m, type))), band = cl_buffer(double(80), type))
    .Call(
      ffi_linalg_condense, found$m, TRUE, found$band, cl_buffer(double(80), type), gate, "portable"
    )
    cl_read(found$band)[1:79]
  }
  band <- with_gate(cl_array(m, type), work)
  tridiagonal <- diag(band[seq(1, 79, 2)])
  tridiagonal[row(m) == col(m) + 1] <- band[seq(2, 78, 2)]
  expect_residual(eigen(tridiagonal, TRUE)$values, as.double(40:1), 100, type)
  store$blas$resident <- TRUE
  tries <- list()
  with_gate(cl_array(m, type), function(gate) {
    tries <<- c(tries, is.null(gate))
    if (!is.null(gate)) cl_write(gate, c(0L, 1L))
  })
  expect_identical(tries, list(FALSE, TRUE))
  expect_false(store$blas$resident)
})

test_that("eigenvalues, singular values and their vectors have derivatives", {
  skip_on_cran()
  skip_without_fp64()
  withr::local_seed(65)
  expect_gradients(x = stats::rnorm(12), expression(
    eigen(matrix(x[1:9], 3), symmetric = TRUE)$values,
    eigen(crossprod(matrix(x, 4)), only.values = TRUE)$values,
    eigen(matrix(x[1:9], 3), symmetric = TRUE)$vectors^2, svd(matrix(x, 4), 0, 0)$d,
    svd(matrix(x, 6))$u^2, svd(matrix(x, 3), nv = 2)$v^2, svd(matrix(x, 3))$u^2,
    norm(matrix(x, 3), "2")
  ))
  expect_gradients(x = stats::rnorm(4), second = TRUE, expression(
    eigen(matrix(x, 2), symmetric = TRUE)$values
  ))
  total <- function(x) sum(eigen(diag(3) * x, symmetric = TRUE)$values^2)
  expect_equal(cl_grad(total)(2), 12)
  low_rank <- tcrossprod(matrix(stats::rnorm(12), 6))
  weighted <- function(p, kept) {
    parts <- eigen(p[1] * low_rank + p[2] * diag(6), symmetric = TRUE)
    sum(crossprod(parts$vectors[, kept], 1:6)^2 / parts$values[kept])
  }
  expect_refusal(cl_grad(weighted)(1:2, 1:6), "numeric", "values repeat")
  expect_gradients(expression(weighted(x, 1:2)), c(1, 2))
  expect_refusal(cl_grad(function(p) sum(svd(p * low_rank)$u^4))(1), "numeric", "values repeat")
})
