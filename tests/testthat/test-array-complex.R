complex_types_here <- function() {
  c(if (has_doubles()) "complex", if (is_thorough() || !has_doubles()) "complex_float")
}

# Expects R's finite values to within rounding of their modulus, and each other part to be R's.
expect_complex <- function(actual, expected, type = "complex", size = 8, info = NULL) {
  actual <- cl_collect(actual)
  expect_identical(attributes(actual), attributes(expected), info = info)
  expect_identical(typeof(actual), typeof(expected), info = info)
  sizes <- pmax(
    ifelse(is.finite(Re(expected)), abs(Re(expected)), 0),
    ifelse(is.finite(Im(expected)), abs(Im(expected)), 0)
  )
  allowed <- size * epsilon_for(if (type == "complex") "double" else "float") * c(sizes) + 1e-37
  for (part in c(Re, Im)) {
    expect_like_r(c(part(actual)), c(part(expected)), floor = allowed, info = paste(type, info))
  }
}

special_numbers <- function() {
  parts <- c(0, -0, 0.5, 1, -1, 2.5, -3, 30, Inf, -Inf, NaN)
  c(outer(parts, parts, function(x, y) complex(real = x, imaginary = y)), NA)
}

test_that("functions have R's values, infinities and branch cuts", {
  array_types_here()
  z <- special_numbers()
  names <- c("Re", "Im", "Mod", "Arg", "Conj", "sqrt", "log", "is.na", if (is_thorough()) {
    others <- c("abs", "round", "is.nan", "is.finite", "is.infinite", "-", "!")
    some_of(c(complex_functions, others), 1 / 2)
  })
  for (type in complex_types_here()) {
    for (name in unique(names)) {
      f <- get(name)
      # The sign of this infinity is that of a NaN on the way, which differs between processors.
      x <- if (name == "asinh") z[is.finite(Im(z)) | is.infinite(Re(z))] else z
      expect_complex(f(cl_array(x, type)), suppressWarnings(f(x)), type, info = name)
    }
  }
})

test_that("operators have R's values and infinities", {
  array_types_here()
  z <- special_numbers()[seq(1, 122, if (is_thorough()) 1 else 11)]
  x <- rep(z, length(z))
  y <- rep(z, each = length(z))
  for (type in complex_types_here()) {
    for (name in c("+", "*", "/", "==", if (is_thorough()) c("-", "!=", "&"))) {
      f <- get(name)
      expect_complex(f(cl_array(x, type), y), f(x, y), type, info = name)
    }
    for (power in list(2, 3L, -2, 0, 0.5, 1, 0.5 - 1i)[seq_len(if (is_thorough()) 7 else 2)]) {
      expect_complex(cl_array(z, type)^power, z^power, type, 32, power)
    }
  }
})

test_that("functions are accurate at the ends of the range, and near 1", {
  skip_on_cran()
  skip_without_fp64()
  z <- c(
    1e300 + 1e300i, -1e308 + 1i, 1e-300 - 1e-305i, 1 + 1e-9i, 1e-9 + 1i, 1e-20 + 1e-20i, 710 + 1.5i
  )
  for (name in c("sqrt", "log", "asin", "acos", "atan", "Mod", "tanh")) {
    expect_complex(get(name)(cl_array(z)) * 1e40 / 1e40, get(name)(z) * 1e40 / 1e40, info = name)
  }
  expect_complex(exp(cl_array(z[3:7])), exp(z[3:7]))
  expect_complex(cl_array(z) / z, z / z)
})

test_that("complex arrays are indexed, joined, summed and multiplied on the device", {
  skip_without_device()
  m <- matrix(complex(real = c(1, -2, 3, 0, 5, 6), imaginary = c(2, 0, -1, 4, 0.5, 1)), 2)
  dimnames(m) <- list(c("a", "b"), NULL)
  values <- list(m = m, z = c(p = 1i, q = NA, r = 2 - 3i), x = c(1, -2, 4), k = 1:3)
  type <- complex_types_here()[[1]]
  for (call in expression(
    m[2, ], m[, -1], z[c(3, 5, 1)], z[!is.na(z)], t(m), rev(z), c(x, z, TRUE), cbind(k, z),
    rep(z, 2),
    x * 1i, k + z, `[<-`(x, 2, 1i), `[<-`(m, 1, 2:3, value = c(7, 8)), ifelse(x > 0, z, k),
    diff(m[1, ]),
    sum(m), mean(m), sum(z, na.rm = TRUE), mean(z, na.rm = TRUE), sum(m, 1i, x), anyNA(z), z[[3]],
    cumsum(m), rowSums(m), colMeans(m), m %*% x, x %*% t(m), m %*% Conj(t(m)), crossprod(m),
    tcrossprod(m), outer(x, m[1, ]), complex(real = x, imaginary = 2), complex(5, imaginary = k),
    complex(modulus = x, argument = k), Im(k), Arg(x), Conj(x), round(m / 3, 2),
    signif(m * 1.234, 2),
    log(m, 3), prod(m), prod(z, na.rm = TRUE), cumprod(m[-1]), diag(m), sum(m[0]), z[0] * 2
  )) {
    trace <- cl_trace(actual <- eval(call, lapply(values, cl_array)))
    expect_complex(actual, eval(call, values), type, info = deparse1(call))
    expect_false("fallback" %in% trace$kind)
  }
})

test_that("the parts of real numbers are R's, also where those are missing", {
  array_types_here()
  calls <- expression(Re(x), Im(x), Mod(x), Arg(x), Conj(x))
  for (x in list(c(NA, NaN, -2, -0, 3, -Inf), c(NA, -1L, 2L))) {
    expect_calls(calls, x = x, tolerance = epsilon_for(real_type()))
  }
})

test_that("what has no device form is R's answer or a classed error", {
  skip_without_fp64()
  z <- c(2 + 1i, 1 - 1i, 2 - 3i, 1i)
  x <- cl_array(z)
  for (call in expression(
    sort(z), summary(z), 1i %in% z, solve(matrix(z, 2)), unique(z), svd(matrix(z, 2))$d, median(z),
    rank(z), paste(z), z %in% 1i, qr.solve(matrix(z, 2), 1:2), eigen(matrix(z, 2))$values
  )) {
    expect_equal(cl_collect(eval(call, list(z = x))), eval(call), info = deparse1(call))
  }
  for (call in expression(
    x > 1, x[x], `[<-`(x, x, 0), floor(x), max(x), x %% 2, pnorm(x), cummax(x),
    cl_array(x, "double"),
    cl_array(z, "float"),
    cl_sparse(x), cl_knn(x), cl_runif(2, x), pmax(x, 1)
  )) {
    expect_error(eval(call), class = "ropencl_error", info = deparse1(call))
  }
})

test_that("types widen as their parts do", {
  skip_without_fp64()
  for (x in list(c(TRUE, NA), c(1L, NA), c(NaN, NA))) expect_complex(cl_array(x) + 1i, x + 1i)
  single <- cl_array(1i, "complex_float")
  types <- vapply(FUN.VALUE = "", FUN = cl_type, list(
    single * 2i, single + cl_array(1L), single + cl_array(1), cl_array(1, "float") * 1i,
    cl_array(1L) * 1i,
    Mod(single), c(single, cl_array(1)), complex(real = cl_array(1, "float")),
    cl_array(1:2, "complex")
  ))
  expect_identical(types, c(
    "complex_float", "complex_float", "complex", "complex_float", "complex", "float", "complex",
    "complex_float", "complex"
  ))
})

test_that("complex arrays print, are saved, and pass to kernels", {
  array_types_here()
  z <- matrix(c(1 + 2i, NA, -0.5i, 4), 2)
  for (type in complex_types_here()) {
    x <- cl_array(z, type)
    expect_identical(capture.output(x)[-1], capture.output(z))
    restored <- unserialize(serialize(x * 2, NULL))
    expect_identical(cl_type(restored), type)
    expect_complex(restored, z * 2)
    swap <- cl_kernel(
      "kernel void swap(global T *z) { z[get_global_id(0)] = z[get_global_id(0)].yx; }",
      defines = list(T = c_types[[type]])
    )
    swapped <- swap(x)$z
    expect_identical(cl_type(swapped), type)
    expect_complex(swapped, array(complex(real = Im(z), imaginary = Re(z)), dim(z)))
    buffer <- cl_buffer(c(1 + 2i, 3i), c_types[[type]])
    expect_identical(cl_collect(cl_array(buffer, type)), c(1 + 2i, 3i))
    expect_identical(cl_collect(cl_array(buffer)), c(1, 2, 0, 3))
  }
})

test_that("gradients and replays go through complex numbers", {
  skip_on_cran()
  skip_without_fp64()
  withr::local_seed(91)
  z <- function(x) complex(real = x[1:4], imaginary = x[5:8])
  expect_gradients(x = stats::rnorm(8), some_of(share = 1 / 2, expression(
    Mod(exp(z(x)) / (1 + x[1] * 1i))^2, Arg(z(x)^3), Mod(prod(1 - as.complex(x[1:5]) * 1i)),
    Im(Conj(z(x)) * sqrt(z(x))),
    abs(acosh(z(x)) + log(z(x))),
    Re(cumsum(z(x)[c(2, 2, 4)]) * sum(z(x))), Im(matrix(z(x), 2) %*% z(x)[1:2]),
    Re(complex(modulus = x[1:2], argument = x[3:4])^z(x)[1])
  )))
  f <- function(x, w) sum(Mod(exp(1i * w * x) - mean(x * 1i)))
  fast <- cl_jit(f)
  for (w in 1:3 / 2) {
    x <- stats::rnorm(5)
    expect_equal(fast(cl_array(x), w), f(x, w))
  }
})
