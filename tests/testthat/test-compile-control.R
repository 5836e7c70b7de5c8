collatz <- function(n) {
  steps <- 0L
  while (n > 1) {
    n <- if (n %% 2 == 0) n / 2 else 3 * n + 1
    steps <- steps + 1L
  }
  steps
}

divisor <- function(a, b) {
  repeat {
    if (b == 0L) return(a)
    rest <- a %% b
    a <- b
    b <- rest
  }
}

bisect <- function(f, low, high) {
  for (i in seq_len(20)) {
    middle <- (low + high) / 2
    if (f(middle) > 0) high <- middle else low <- middle
  }
  middle
}

odd_sum <- function(n) {
  total <- 0L
  for (k in n:-2) {
    if (k %% 2L == 0L) next
    if (k < 0 || total > 40) break
    total <- total + k / 2
  }
  total
}

test_that("real functions give the interpreter's answers", {
  expect_compiles(n = c(1L, 6L, 27L, 12L), function(n) {
    list(
      collatz = collatz(n), divisor = divisor(b = 18L, n), odd = odd_sum(n),
      root = bisect(function(u) u * u - n, 0, 8), chosen = switch(n %% 3 + 1, -n, n > 6, 2L)
    )
  })
})

test_that("tests have R's three values, and skip what R skips", {
  flags <- expand.grid(a = c(TRUE, FALSE, NA), b = c(TRUE, FALSE, NA))
  expect_compiles(a = flags$a, b = flags$b, function(a, b) {
    runs <- 0L
    c(
      a && b, a || b, xor(a, b), isTRUE(a), a && (runs <- runs + 1L) > 0L, runs,
      a || (b && (runs <- runs + 2L) > 0L), runs, ifelse(a, b, 7L), is.na(a) || if (a) 1 else 0
    )
  })
})

m <- matrix(1:4, 2)
failing <- function(x, case) {
  switch(case,
    if (x > 0) x <- 1,
    if (x < 0) stop("too \"low\" */ %s: ", x),
    x <- m[x, 2],
    while (x != 0) x <- x - 1,
    for (k in seq_len(x)) last <- k,
    stopifnot(x > 0)
  )
  if (case == 5) last else if (x != 7) x
}

test_that("each of hundreds of messages is told apart", {
  array_types_here()
  f <- function(x) NULL
  checks <- lapply(1:300, function(k) bquote(if (x == .(k)) stop(.(paste0("reason ", k, ".")))))
  body(f) <- as.call(c(quote(`{`), checks, quote(x)))
  expect_stops(cl_function(f)(c(0L, 299L, 2L, 300L)), 2L, "reason 299.")
})

test_that("a failure is placed in a long job", {
  skip_on_cran()
  array_types_here()
  f <- cl_function(function(x) if (x > 50000002L) stop("late") else x > 0L)
  for (run in 1:2) expect_stops(f(cl_seq(1L, 60000000L)), 50000003L, "late")
})

test_that("what R stops on names the first element", {
  array_types_here()
  f <- cl_function(failing, max_steps = 500)
  expect_stops(f(c(1, NA, NaN), 1), 2L, "Element 2", "missing value", "if (x > 0)")
  expect_stops(f(cl_array(c(1, 1, -1)), 2), 3L, "too \"low\" */ %s: <x>")
  expect_stops(f(c(2, 3), 3), 2L, "out of bounds", "m[x, 2]")
  expect_stops(f(c(500, 501, -1), 4), 2L, "max_steps")
  expect_stops(f(c(2, 0), 5), 2L, "object 'last' not found")
  expect_stops(f(-1, 5), 1L, "invalid length")
  expect_stops(f(c(1, NA), 6), 2L, "x > 0 is not TRUE")
  expect_stops(f(7, 0), 1L, "NULL")
  expect_stops(f(replace(numeric(700), c(650, 690), NA), 1), 650L)
  expect_identical(f(c(3, 2), 4:5), c(0, 2))
})

test_that("a loop that never ends costs little, and a long job can be interrupted", {
  skip_on_cran()
  array_types_here()
  expect_stops(cl_function(function(x) repeat x <- x + 1L)(1:1e5), 1L, "100,000,000")
  seen <- in_interrupted_child({
    slow <- cl_function(function(x) {
      for (k in 1:20000) if (x > 0) x <- sqrt(x + k)
      x
    })
    slow(cl_array(1, "float"))
    cat("ready\n")
    ended <- tryCatch(slow(cl_full(1, 1e8, "float")), interrupt = function(condition) "interrupted")
    list(ended, length(slow(c(1, 2))))
  })
  expect_identical(seen, list("interrupted", 2L))
})

test_that("random programs agree with the interpreter", {
  array_types_here()
  for (first in if (is_thorough()) seq(0, 95, 5) else 0) {
    expect_identical(program_faults(first + seq_len(if (is_thorough()) 5 else 2)), character())
  }
})
