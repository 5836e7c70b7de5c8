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

test_that("functions take functions, dots and lists, and change variables around them", {
  skip_on_cran()
  v <- c(0.875, 0.125, 0.5, 1.5, -0.25, 0.75)
  groups <- factor(c("a", "b", "a", "c", "b", "a"))
  table <- data.frame(x = 1:6 / 2, y = 6:1, name = letters[1:6])
  settings <- list(alpha = 2, beta = c(1, 3))
  kind <- "two"
  total <- function(x, ...) sum(x, ..., na.rm = TRUE)
  shaped <- function(x, type = c("linear", "square")) switch(match.arg(type), linear = x, x^2)
  counter <- function() {
    count <- 0
    function() count <<- count + 1
  }
  late <- function(x, y = x * 2, z = stop("unused")) {
    x <- 10
    y
  }
  expect_bodies(alist(
    total(c(1, NA), a, n), shaped(a) + shaped(a, "sq"), late(a), do.call(max, list(a, n)),
    switch(kind, one = 1, two = , three = a, 4) + switch("none", one = 1, n),
    local({
      z <- a * 2
      z + n
    }),
    with(table, sum(x * y)) + with(table[table$x > a, ], mean(y)) + with(settings, alpha * beta[2]),
    Reduce(`+`, v * a, accumulate = TRUE), Reduce(function(p, q) p * a + q, v, 1, right = TRUE),
    sapply(list(p = v, q = v * a), mean), sum(sapply(1:3, function(i) seq_len(n) * i)),
    vapply(1:2, function(i) c(low = i - a, high = i + a), numeric(2))["high", ],
    mapply(function(p, q) p * q, v, n), unlist(lapply(1:2, function(i) i * a)), replicate(2, a),
    sum(v[groups == "a"]) + sum(groups %in% c("b", "c")) + as.integer(groups)[n] + nlevels(groups),
    tapply(v * a, groups, mean)[["a"]] + sum(ave(v, groups) * 1:6) + (groups[n] == groups[1]),
    {
      tick <- counter()
      for (i in seq_len(n)) if (i != 2) tick()
      tick()
    },
    {
      seen <- 0
      sapply(seq_len(n), function(i) seen <<- seen + i * a)
      for (name in names(settings)) seen <- seen + settings[[name]][1]
      seen
    }
  ))
})

test_that("a function that is called often is written once", {
  array_types_here()
  home <- new.env()
  home$f0 <- function(x) {
    for (i in 1:2) x <- (x * 3L + i) %% 101L
    x
  }
  for (k in 1:24) {
    inner <- as.name(paste0("f", k - 1))
    home[[paste0("f", k)]] <- eval(bquote(function(x) .(inner)(.(inner)(x) + 1L)), home)
  }
  size <- function(f) length(source_lines(cl_function(f)))
  expect_lt(size(home$f24), 3 * size(home$f12))
  expect_compiles(home$f6, 1:3)
})

test_that("a chain of long vectors takes code in proportion to its length", {
  data <- c(0.5, 0.25, 0.125, 0.75)
  chain <- function(count, step) {
    links <- lapply(seq_len(count), function(k) bquote(v <- .(step)))
    as.function(c(formals(function(a) NULL), bquote(splice = TRUE, {
      v <- data * a
      ..(links)
      sum(v)
    })))
  }
  for (step in alist(v * (1 - v), (v + rev(v)) / 2)) {
    sizes <- vapply(c(100, 200), function(n) length(source_lines(cl_function(chain(n, step)))), 0)
    expect_lt(sizes[[2]], 2.5 * sizes[[1]])
    expect_compiles(chain(14, step), c(0.5, 1))
  }
})
