test_that("a call in its own argument is no recursion", {
  g <- function(x) 2 * x + 1
  early <- function(x) {
    if (x > 3) return(x - 1)
    x * 2
  }
  shifted <- function(x, by = g(g(1))) x + by
  outer_g <- function(x) g(x) - 3
  expect_compiles(a = c(0.5, 2, 7), function(a) {
    v <- c(1, 2, 4) * a
    local_g <- function(u) u + a
    g(g(a))
    c(
      mean((v - mean(v))^2), g(g(g(a))), early(early(a)), shifted(shifted(a), shifted(1)),
      g(outer_g(g(a))), local_g(local_g(1)), sd(v / sd(v)), var(v * var(v)), diff(diff(v)),
      head(head(v, 2), 1), tail(tail(v, 2), 1), cumsum(cumsum(v)), cummax(cummin(v)),
      sum(seq(1, sum(seq(1, 3)))), rep(rep(a, 2), 2), isTRUE(isTRUE(a > 1)), range(range(v)),
      g(if (a > 1) g(a) else 0), xor(xor(a > 1, TRUE), a > 3)
    )
  })
  m <- matrix(c(1, 4, 2, 8, 5, 7), 2)
  spread <- function(v) mean(abs(v - mean(v)))
  expect_like_r(cl_apply(m, 1, spread), apply(m, 1, spread), 2^-20)
})

test_that("a draw may be a parameter of a draw", {
  array_types_here()
  nested <- withr::with_seed(1, cl_collect(cl_replicate(20, rnorm(1, rnorm(1)))))
  in_turn <- withr::with_seed(1, cl_collect(cl_replicate(20, {
    centre <- rnorm(1)
    rnorm(1, centre)
  })))
  expect_identical(nested, in_turn)
  expect_gt(sd(nested), 0.5)
})

test_that("a function may be inside itself with another function for argument", {
  total <- function(f) f(1) + f(2)
  plus_one <- function(f) function(x) f(x) + 1
  expect_compiles(a = c(1, 5), function(a) {
    c(total(function(x) total(function(y) a * x + y)), plus_one(plus_one(sqrt))(a))
  })
})

test_that("recursion is refused, however it comes about", {
  array_types_here()
  direct <- function(n) if (n < 1) 1 else n * direct(n - 1)
  is_even <- function(n) if (n == 0) TRUE else is_odd(n - 1)
  is_odd <- function(n) if (n == 0) FALSE else is_even(n - 1)
  by_default <- function(n, rest = by_default(n - 1)) if (n < 1) 0 else rest
  passed <- function(f, n) if (n < 1) 1 else f(f, n - 1)
  call_with <- function(f, n) f(n)
  through <- function(n) if (n < 1) 1 else call_with(through, n - 1)
  wrapping <- function(f, n) if (n < 1) f(n) else wrapping(function(x) f(x) + 1, n - 1)
  in_argument <- function(n) if (n < 1) 1 else identity(in_argument(n - 1))
  fresh <- function() function(n) if (n < 1) 1 else fresh()(n - 1)
  cases <- list(
    direct, is_even, by_default, through, in_argument, function(n) passed(passed, n),
    function(n) wrapping(sqrt, n), function(n) fresh()(n), function(n) n + direct(2),
    function(n) {
      own <- function(k) if (k < 1) 1 else own(k - 1)
      own(n)
    }
  )
  for (f in cases) expect_refusal(cl_function(f)(2), "unsupported", "recursive")
})
