# Seeded, and exact in a `float`.
random_matrix <- function(rows, columns = rows) {
  matrix(as_float(stats::rnorm(rows * columns)), rows, columns)
}

epsilon_for <- function(type) {
  if (type == "float") 2^-23 else 2^-52
}

# Runs `check` with each real type of the device, on its usual back end and on the portable one.
for_each_backend <- function(check, types = intersect(c("double", "float"), array_types_here())) {
  force(types)
  withr::local_seed(61)
  facts <- blas_facts(cl_current())
  for (type in if (is_thorough()) types else types[1]) {
    is_special <- choose_backend(facts, type, "auto") != "portable"
    for (blas in c(if (is_special) "auto", "portable")) {
      withr::with_options(list(ropencl.blas = blas), check(type))
    }
  }
}

# The largest error must be within a few roundings of `size`.
expect_residual <- function(actual, expected, size, type, info = NULL) {
  expect_like_r(actual, expected, floor = 8 * epsilon_for(type) * size, info = paste(type, info))
}

# As expect_calls(), for results that are equal up to rounding.
expect_algebra <- function(calls, ...) {
  tolerance <- 2000 * epsilon_for(real_type())
  expect_calls(calls, ..., tolerance = tolerance, floor = tolerance)
}

# Runs `check` with each type, with the package's own kernels whatever the device and the size.
with_own_kernels <- function(check) {
  types <- intersect(c("double", "float"), array_types_here())
  withr::local_seed(62)
  withr::local_options(ropencl.blas = if (!isTRUE(blas_facts(cl_current())$resident)) "portable")
  for (type in if (is_thorough()) types else types[1]) check(type)
}

# Values that are hard for one method or another.
hard_spectra <- function(size) {
  k <- seq_len(size)
  list(
    spread = stats::rnorm(size), clustered = 1 + k * 1e-14, graded = 10^(-18 * k / size),
    repeated = k %% 3 + 1, deficient = (k <= size / 3) * k, pairs = k %/% 2 + k %% 2 * 1e-9
  )
}

random_rotation <- function(rows, columns = rows) {
  qr.Q(qr(matrix(stats::rnorm(rows * columns), rows)))
}

in_type <- function(m, type) {
  if (type == "float") array(as_float(m), dim(m)) else m
}

# The residual of `u diag(d) v'` and the loss of orthogonality, in roundings of a type.
spectral_errors <- function(m, d, u, v, type = "double") {
  unit <- max(abs(m), 1e-300)
  off <- function(q) norm(crossprod(q) - diag(ncol(q)), "F")
  residual <- norm(m / unit - u %*% (d / unit * t(v)), "F") / max(norm(m / unit, "F"), 1)
  c(residual = residual, orthogonality = max(off(u), off(v))) / epsilon_for(type)
}

# Expects errors within 10 times LAPACK's, which count as at least a rounding for each column.
expect_like_lapack <- function(m, own, lapack, type, info) {
  errors <- do.call(spectral_errors, c(list(m), unname(own), type))
  allowed <- 10 * pmax(do.call(spectral_errors, c(list(m), unname(lapack))), c(1, sqrt(ncol(m))))
  shown <- paste(
    type, info, "has", toString(signif(errors, 3)), "for", toString(signif(allowed, 3))
  )
  testthat::expect(isTRUE(all(errors <= allowed)), shown)
  floor <- 10 * allowed[[1]] * epsilon_for(type) * max(abs(lapack[[1]]))
  expect_like_r(own[[1]], lapack[[1]], floor = floor, info = paste(type, info))
}

expect_eigen <- function(m, type, info, own = eigen(cl_array(m, type), symmetric = TRUE)) {
  m <- in_type(m, type)
  parts <- function(found) lapply(unclass(found)[c(1, 2, 2)], cl_collect)
  expect_like_lapack(m, parts(own), parts(eigen(m, symmetric = TRUE)), type, info)
}

expect_svd <- function(m, type, info) {
  m <- in_type(m, type)
  expect_like_lapack(m, lapply(svd(cl_array(m, type)), cl_collect), svd(m), type, info)
}

with_spectrum <- function(values) {
  q <- random_rotation(length(values))
  m <- q %*% (values * t(q))
  (m + t(m)) / 2
}

# Runs `code` in a context whose work-groups wait for each other, as far as `resident` says so.
local_residence <- function(frame = parent.frame()) {
  store <- context_store(local_context(frame = frame))
  store$blas <- replace(blas_facts(cl_current()), c("cpu", "resident"), list(FALSE, TRUE))
  store
}

layers_of <- function(x) {
  lapply(seq_len(dim(x)[[3]]), function(k) array(x[, , k], dim(x)[1:2], dimnames(x)[1:2]))
}

# What cl_batch() should give, by a loop in base R.
batch_in_r <- function(f, ...) {
  arguments <- lapply(list(...), function(x) if (length(dim(x)) == 3) layers_of(x) else list(x))
  stacked <- function(values) {
    first <- values[[1]]
    if (is.list(first)) {
      return(lapply(`names<-`(names(first), names(first)), function(k) {
        stacked(lapply(values, `[[`, k))
      }))
    }
    if (is.null(first) || (is.null(dim(first)) && length(first) == 1)) {
      return(unname(unlist(values)))
    }
    labels <- dimnames(first) %||% list(names(first))
    labels <- if (length(unlist(labels))) c(labels, list(NULL))
    array(unlist(values), c(dim(first) %||% length(first), length(values)), labels)
  }
  stacked(do.call(Map, c(list(f), arguments)))
}

random_stack <- function(rows, columns, count) {
  array(random_matrix(rows, columns * count), c(rows, columns, count))
}
