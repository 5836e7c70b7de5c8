flag_or_number <- function(a) if (a > 0) a > 1 else a + 2

test_that("a widened logical is still logical", {
  valid <- function(a) {
    if (a < 0) return(NA_real_)
    a > 1
  }
  expect_cases(a = c(-1, 0.5, 2), alist(
    {
      ok <- 0
      ok <- a > 1
      isTRUE(ok) + 2 * isFALSE(ok) + 4 * is.logical(ok)
    },
    {
      ok <- a > 1
      before <- isTRUE(ok)
      ok <- ok * 1L
      before + 2 * isTRUE(ok) + 4 * isFALSE(ok)
    },
    isTRUE(valid(a)) + 2 * isFALSE(valid(a)),
    isTRUE(flag_or_number(a)),
    isTRUE(switch(a + 2, 1, TRUE, 1L, TRUE)),
    switch(flag_or_number(a) + 1, 10, 20),
    isTRUE(ifelse(a > 0, TRUE, 1)) + 2 * is.logical(ifelse(NA, a, a)),
    is.logical(ifelse(c(1, 2) > a, 1, TRUE)) + 2 * is.logical(ifelse(c(0, 1) > a, TRUE, 1L)),
    is.logical(c(flag_or_number(a), TRUE)) + 2 * is.logical(c(flag_or_number(a), 1L)),
    isTRUE(rev(rep(flag_or_number(a), 3))[2]) + 2 * isTRUE(rep(flag_or_number(a), 2)),
    isTRUE(list(ok = flag_or_number(a))$ok),
    isTRUE(+flag_or_number(a)) + isTRUE(max(flag_or_number(a))) + isTRUE(as.numeric(valid(a))),
    {
      v <- c(TRUE, TRUE)
      if (a > 1) v[1] <- 1
      if (a < 0) v[2] <- flag_or_number(2)
      isTRUE(v[2])
    },
    {
      seen <- 0
      state <- 1
      for (i in 1:3) {
        seen <- 2 * seen + isTRUE(state)
        state <- if (i > a) TRUE else 1
      }
      seen
    },
    {
      item <- 1
      count <- 0
      for (item in c(TRUE, a > 1)) count <- count + isTRUE(item)
      count
    },
    {
      z <- TRUE
      swap <- function(first, second) isTRUE(first) + 2 * isTRUE(second)
      swap(z, z <- a)
    },
    sum(seq(flag_or_number(a) * 1)) + 10 * sum(seq(flag_or_number(a))),
    sum(numeric(flag_or_number(a)) + 1)
  ))
})

test_that("a widened logical is a mask in an assignment", {
  expect_cases(a = c(-1, 0.5, 1.5, 2.5), alist(
    {
      t <- c(1, 2, 3)
      z <- t > a
      t[z] <- 0
      z <- z * 2
      t
    },
    {
      t <- c(1, 2, 3)
      t[flag_or_number(a)] <- 9
      t
    },
    {
      t <- c(1, 2, 3)
      z <- c(3, 1)
      if (a > 1) z <- c(a > 2, NA)
      t[z] <- 9
      t
    },
    {
      z <- c(1, 2, 3) > a
      z[z] <- 5
      z[z > 1] <- 3
      z
    },
    {
      t <- c(1, 2, 3)
      t[[flag_or_number(a)]] <- 9
      t[[TRUE]] <- t[[TRUE]] + 1
      t
    }
  ))
})

test_that("a widened logical is never read as positions", {
  array_types_here()
  t <- c(1, 2, 3)
  m <- matrix(1:6, 2)
  f <- function(case, a) {
    z <- c(3, 1, 1)
    if (a > 0) z <- t > a
    one <- flag_or_number(a)
    w <- t
    switch(case, sum(t[z]), length(t[z]), sum(t[one]), sum(m[1, z]), sum(m[one, 2]), {
      w[z] <- c(7, 8, 9)
      sum(w)
    })
  }
  expect_compiles(f, 1:6, rep(c(-1, 0.5), each = 6))
})

test_that("an index that is logical only elsewhere is a position", {
  t <- c(10, 20, 30)
  expect_cases(a = c(5, 15, 35), alist(
    {
      found <- FALSE
      for (i in 1:3) if (t[i] > a) found <- i
      if (found) t[found] else 0
    },
    {
      places <- rep(NA, 3)
      for (i in 1:3) if (t[i] < a) places[i] <- 4 - i
      sum(t[places], na.rm = TRUE)
    },
    {
      z <- t > a
      z <- z + 1
      sum(t[z])
    },
    t[ifelse(a > 10, 1, 2)] + sum(t[ifelse(t > a, 1L, 3)]),
    t[[flag_or_number(a)]] + t[-flag_or_number(a)][1]
  ))
})

test_that("a widened integer overflows, and divides by 0, as an integer", {
  whole <- function(k, a) if (a > 0) k else k / 1
  big <- 2000000000L
  expect_cases(a = c(-1, 1), alist(
    whole(big, a) + big, -big - whole(big, a), whole(50000L, a) * 50000L, whole(big, a) * 2,
    whole(5L, a) %/% 0L, is.nan(whole(5L, a) %% 0L), 1 / -whole(0L, a), whole(big, a)^2,
    abs(whole(big, a)) + big, pmin(whole(big, a), big) + big, max(whole(big, a), 1L) + big,
    sum(whole(big, a), 1L) + big, sum(rep(whole(big, a), 2)) + big, prod(whole(big, a)) + big,
    floor(whole(big, a)) + big, as.numeric(whole(big, a)) + big, mean(whole(big, a)) + big,
    cumsum(c(whole(big, a), big, -big))[3], cumsum(c(whole(big, a), 1L))[2] + big,
    cummax(c(1L, whole(big, a)))[2] + big, diff(c(-big, whole(big, a))),
    sum(c(1L, whole(big, a)) * 2L), sum(ifelse(c(0, 0) < a, big, 0.5) + big),
    sum(((a / 4 + 0.75):3) * big), sum(seq(whole(1L, a), length.out = 2L) * big),
    {
      x <- 1L
      for (i in 1:40) x <- x * 2L
      kept <- x
      x <- 0.5
      kept
    },
    {
      v <- c(big, 1L)
      if (a < 0) v[2] <- 0.5
      v[1] + big
    }
  ))
})

mixture_leaves <- alist(p, q, v[1], rev(v)[1], TRUE, FALSE, 2L, 0L, 1, x > 0, NA)
mixture_forms <- alist(
  A + B, A * B, -A, abs(A), A & B, pmin(A, B), max(A, B, 0L), sum(c(A, B)), c(A, B)[2],
  if (isTRUE(x > A)) A else B, ifelse(x > 1, A, B), cumsum(c(A, B))[2], identity(A)
)

random_mixture <- function(depth) {
  if (depth == 0) {
    return(sample(mixture_leaves, 1)[[1]])
  }
  parts <- list(A = random_mixture(depth - 1), B = random_mixture(sample(depth, 1) - 1))
  do.call(substitute, list(sample(mixture_forms, 1)[[1]], parts))
}

test_that("random programs keep the interpreter's types", {
  withr::local_seed(84)
  rank <- function(x) is.logical(x) + is.na((x * 0L + 2L) * 2000000000L)
  forms <- alist(
    p <- A, q <- A, v <- c(A, B), v[2] <- A, if (x > 0) p <- A else q <- B, for (i in 1:2) q <- A
  )
  random_step <- function() {
    parts <- list(A = random_mixture(sample(0:2, 1)), B = random_mixture(1))
    do.call(substitute, list(sample(forms, 1)[[1]], parts))
  }
  random_case <- function() {
    as.call(c(
      quote(`{`), quote(p <- q <- TRUE), quote(v <- c(TRUE, NA)), replicate(4, random_step()),
      quote(c(p, q, v, rank(p), rank(q), rank(v)))
    ))
  }
  for (round in seq_len(if (is_thorough()) 3 else 1)) {
    expect_cases(replicate(8, random_case()), x = c(-1, 1, 2))
  }
})
