expect_complex_body <- function(body, z = c(0.5 - 1i, -2 + 0i, 0.25i), a = c(0.5, 2, -1), ...) {
  f <- as.function(c(formals(function(z, a) NULL), body), list2env(list(...)))
  expected <- t(mapply(f, z, a))
  found <- cl_function(f)(z, a)
  expect_identical(typeof(found), typeof(expected), info = deparse1(body))
  expect_equal(found, expected, tolerance = 64 * epsilon_for(real_type()), info = deparse1(body))
}

test_that("complex numbers are scalars of the language", {
  array_types_here()
  expect_complex_body(shift = 1 - 2i, data = noise(300), roots = noise(300, TRUE), quote({
    w <- 0
    steps <- 0L
    while (Mod(w) < 2 && steps < 9L) {
      w <- w^2 + z
      steps <- steps + 1L
    }
    c(
      w, steps, sqrt(z) / a, Conj(z) * shift, Re(z) + Im(z) + Arg(z) + abs(z), z == -2, is.na(z),
      is.complex(z),
      is.numeric(z), complex(real = a, imaginary = 2), complex(modulus = a, argument = 1),
      as.complex(a),
      ifelse(a > 0, z, 1L), sum(data * exp(-1i * a * seq_along(data))), mean(roots[1:9] * z),
      prod(c(z, a, 2)),
      rev(c(z, 1i))[2]
    )
  }))
})

test_that("a function of complex arrays fuses, and keeps their precision", {
  array_types_here()
  f <- cl_function(function(z, w) z * w + 1i)
  z <- cl_array(c(1i, 2), "complex_float")
  expect_identical(launches_of(found <- cl_compute(Conj(f(z, 2i)))), "map")
  expect_identical(cl_type(found), "complex_float")
  expect_identical(cl_collect(found), Conj(c(1i, 2) * 2i + 1i))
  m <- matrix(c(1i, 2, 3, -4i), 2)
  expect_identical(cl_collect(cl_apply(cl_array(m), 1, function(row) row[1] * row[2])), c(3i, -8i))
})

test_that("what needs a real is refused", {
  skip_without_device()
  for (body in expression(
    z > 0, floor(z), max(z, 1), (1:3)[z], as.integer(z), rnorm(1, z), sort(c(z, 1))[1],
    seq_len(z)[1], z %% 2, var(c(z, 1))
  )) {
    f <- as.function(c(formals(function(z) NULL), body))
    expect_refusal(cl_function(f)(1i), "unsupported", "complex")
  }
  expect_refusal(
    cl_function(function(a) cl_grad(function(p) Mod(p + 1i))(a))(1), "unsupported", "complex"
  )
  expect_refusal(cl_function(function(z) {
    x <- complex(300)
    for (i in 2:300) x[i] <- x[i - 1] + z
    x[300]
  })(1i), "unsupported", "256")
})
