test_that("transforms are R's, for each kind of length and shape", {
  array_types_here()
  shapes <- list(60, 37, 74, 4200, c(6, 5))
  if (is_thorough()) {
    # A GPU has a kernel for each length.
    is_cpu <- launch_config(cl_current())$cpu
    shapes <- c(shapes, if (is_cpu) 2:70, list(
      2, 31, 1024, 4725, 2^13, 3 * 1009, 2^19, c(2, 5), c(7, 9), c(10, 37), c(1, 8), c(1200, 3),
      c(3, 1100), c(6, 1, 5, 4, 3), c(37, 6), c(74, 41, 3), 4 * 1009
    ))
  }
  for (shape in shapes) {
    for (is_complex in c(FALSE, TRUE)) {
      z <- noise(shape, is_complex)
      for (inverse in c(FALSE, TRUE)) {
        expect_signal(fft(cl_array(z), inverse), fft(z, inverse), 64, c(shape, is_complex, inverse))
      }
    }
  }
})

test_that("each column is transformed by itself", {
  array_types_here()
  for (rows in c(60, if (is_thorough()) c(37, 74, 4200))) {
    z <- noise(c(rows, 11))
    z[, 2] <- z[, 2] * 2^60
    z[3, 5] <- NA
    found <- mvfft(cl_array(z))
    expect_true(all(is.na(found[, 5])))
    for (j in c(1:4, 6, 11)) expect_signal(found[, j], fft(z[, j]), 64, c(rows, j))
  }
})

test_that("the error is a few roundings, against a direct sum in long doubles", {
  types <- intersect(c("double", "float"), array_types_here())
  library <- dyn.load(built_layer("direct_sum"))
  for (case in Map(list, c(2^16, 30030, 10007, 10007, 10006), rep(c(TRUE, FALSE), 3:2))) {
    n <- case[[1]]
    z <- noise(n, case[[2]])
    at <- c(0, 1, n %/% 2, (1:20 * 7919) %% n)
    exact <- vapply(
      at, function(k) .C(library$direct_sum, z + 0i, as.integer(n), as.integer(k), 0i)[[4]], 0i
    )
    for (type in types) {
      x <- cl_array(z, if (is.complex(z)) pair_types[[type]] else type)
      errors <- Mod(cl_collect(fft(x))[at + 1] - exact)
      expect_lt(sqrt(mean(errors^2) / sum(Mod(z)^2)), epsilon_for(type) * log2(n) / 4)
    }
  }
})

test_that("types, attributes, empty arrays and single values are as in R", {
  array_types_here()
  values <- list(
    named = c(a = 1, b = -2, c = 0.5, d = 3), whole = 1:4, flags = c(TRUE, FALSE, TRUE, TRUE),
    one = 2L,
    none = numeric(), labelled = matrix(1:4, 4, dimnames = list(letters[1:4], "x")),
    wide = matrix(0, 0, 3),
    row = matrix(1:3, 1)
  )
  for (call in expression(
    fft(named), fft(whole), fft(flags), fft(one), fft(none), fft(labelled), mvfft(labelled),
    mvfft(wide),
    mvfft(row), fft(whole * ts(1:4, start = 3)), Arg(fft(-whole, inverse = TRUE))[c(1, 3)]
  )) {
    expect_signal(eval(call, lapply(values, cl_array)), eval(call, values), info = deparse1(call))
  }
  expect_identical(cl_type(fft(cl_array(1:4, "float"))), "complex_float")
  expect_refusal(mvfft(cl_array(1:4)), "argument", "matrix")
  expect_refusal(cl_compute(fft(cl_full(1, 2^40))), "memory")
})

test_that("maps run within the first and last pass", {
  array_types_here()
  for (n in c(60, 4200, if (is_thorough()) c(37, 74))) {
    values <- noise(n)
    x <- cl_array(values)
    cl_compute(fft(x))
    plain <- launches_of(cl_compute(fft(x)))
    power <- function(x) Mod(fft(x * rev(x) + 1)[1:20])^2 / x[1:20]
    expect_identical(launches_of(found <- cl_compute(power(x))), plain)
    expect_signal(found, power(values), 256)
  }
})

test_that("a transform that was fused away is worked out again, and then kept", {
  array_types_here()
  values <- noise(60)
  z <- fft(cl_array(values))
  expect_signal(Re(z), Re(fft(values)))
  expect_identical(launches_of(expect_signal(Im(z), Im(fft(values)))), c("fourier", "map"))
  expect_identical(launches_of(expect_signal(Mod(z), Mod(fft(values)))), "map")
  z <- fft(cl_array(values))
  parts <- list(Re(z), Im(z))
  expect_identical(sum(launches_of(lapply(parts, cl_compute)) == "fourier"), 1L)
})

test_that("large maps, draws and other transforms can stand on either side", {
  skip_on_cran()
  skip_without_fp64()
  values <- noise(4200)
  set.seed(3)
  draws <- cl_rnorm(4200)
  work <- function(x, draws) {
    list(
      sqrt(fft(pgamma(abs(x), 2) + draws)) + draws, Re(fft(fft(x) * Conj(fft(draws)), TRUE)) > 0.5,
      (function(z) Mod(z) / max(Mod(z)))(fft(x)), rev(fft(x)) + fft(x)
    )
  }
  found <- lapply(work(cl_array(values), draws), cl_collect)
  expect_equal(found, work(values, cl_collect(draws)), tolerance = 1e-12)
  expect_match(cl_explain(Mod(fft(cl_array(noise(101))))), "unchirp", all = FALSE)
})

test_that("tables are kept, count as memory, and workspace stays within its bounds", {
  skip_on_cran()
  array_types_here()
  for (case in list(c(2^18, 2), c(2^18 + 3, 8))) {
    local_context()
    x <- cl_array(noise(case[[1]], TRUE))
    bytes <- cl_memory()$in_use
    cl_compute(fft(x))
    expect_lt(cl_memory()$peak, bytes * (2 + case[[2]]))
    expect_false(any(c("upload", "build") %in% cl_trace(cl_compute(fft(x, FALSE)))$kind))
    cl_finish()
    gc()
    expect_gt(cl_memory()$in_use, bytes)
    expect_identical(cl_gc()$in_use, bytes)
  }
})

test_that("gradients and replays go through transforms", {
  skip_on_cran()
  skip_without_fp64()
  w <- noise(12, TRUE)
  expect_gradients(x = noise(12), w = w, second = TRUE, expression(
    Mod(fft(x))^2, Im(fft(x * w, inverse = TRUE) * w), log(Mod(mvfft(matrix(x, 4)))),
    Re(fft(matrix(x, 4)))^2
  ))
  expect_gradients(x = noise(37), expression(Mod(stats::fft(x))))
  smooth <- function(x, width) Re(fft(fft(x) * exp(-width * seq_along(x)), inverse = TRUE))
  expect_jit(function(x, width) {
    ran()
    smooth(x, width)
  }, varied(cl_array(stats::rnorm(37)), stats::runif(1)))
})
