v <- c(0.875, 0.125, 0.5, 1.5, -0.25, 0.75)
counts <- c(2L, 2L, 5L, 1L)

test_that("masks, exclusions and zeros give vectors of the lengths that R gives", {
  skip_on_cran()
  gaps <- c(1, NA, 3)
  expect_cases(a = c(-1, 0.25, 0.625, 2), n = c(0L, 2L, 5L, 7L), alist(
    digest(v[v > a]), digest(gaps[gaps > a]), digest(v[-(1:2)]), digest(v[-n]), digest(v[0:n]),
    digest(v[-seq_len(n)]), digest(v[-which(v > a)]), digest(v[c(-1, -n)]), digest(v[c(-1, n)]),
    digest(v[c(TRUE, a > 0)]), digest(gaps[v > a]), digest(v[NA]), digest(which(gaps > a)),
    digest(v[v > a] * v[v > a] - 1), digest(append(v, a, n)), digest(unique(c(counts, n))),
    digest(tabulate(c(counts, n))), digest(rep(v[1:2], c(n, 1))), digest(rep(1:2, 2, each = n)),
    digest(rep(v, length.out = n)), digest(diff(v[seq_len(n)], differences = 3)),
    digest(setdiff(counts, n)), digest(union(counts, n)), digest(intersect(counts, n))
  ))
})

test_that("vectors and matrices grow", {
  skip_on_cran()
  expect_bodies(alist(
    {
      z <- c(1, 1)
      for (i in 3:(n + 5)) z[i] <- z[i - 1] + z[i - 2]
      z[length(z)]
    },
    {
      z <- NULL
      for (i in seq_len(n)) if (v[i] > a) z <- c(z, i)
      c(length(z), sum(z), is.null(z))
    },
    {
      rows <- NULL
      for (i in seq_len(n)) if (i > 1) rows <- rbind(rows, c(i, a))
      colSums(rows)
    }
  ))
})

test_that("a name may stand for another kind of value after the first round", {
  skip_on_cran()
  expect_bodies(alist(
    {
      best <- NULL
      for (i in 1:6) if (is.null(best) || v[i] > best$value) best <- list(value = v[i], at = i)
      best$at
    },
    {
      total <- 0
      while (sum(total) < n) total <- total + v * a
      total
    },
    {
      z <- seq_len(n)
      while (length(z) > 1) z <- z[-1] + z[-length(z)]
      z
    },
    {
      z <- setNames(numeric(2), paste0("b", 1:2))
      z["b3"] <- a
      names(z)[1] <- "x"
      z
    }
  ))
})

test_that("loops append in place, fill lists, and leave NULL after no rounds", {
  skip_on_cran()
  expect_bodies(alist(
    {
      z <- NULL
      for (i in seq_len(n * 20000)) z <- c(z, i %% 3)
      sum(z)
    },
    {
      parts <- list()
      for (i in 1:3) parts[[i]] <- c(i, a)
      do.call(rbind, parts)
    },
    {
      i <- 9L
      for (i in seq_len(n - 2L)) a <- a + 1
      is.null(i)
    }
  ))
})

test_that("an assignment changes no other name's vector, and copies none that it need not", {
  expect_bodies(alist({
    p <- c(a, 1)
    q <- c(2, 3)
    for (i in seq_len(n)) {
      kept <- p
      p <- q
      q <- kept
      p[1] <- p[1] + i
    }
    c(p, q, kept)
  }))
  # A copy in each round would take far more steps than this.
  filled <- cl_function(max_steps = 5000, function(n) {
    state <- list(x = integer(n))
    for (i in seq_len(n)) if (i %% 2L == 0L) state$x[i] <- state$x[i - 1L] + i else state$x[i] <- 1L
    state$x[n]
  })
  expect_identical(filled(c(1000L, 999L)), c(1001L, 1L))
})

test_that("groups, data frames and long tables are R's", {
  skip_on_cran()
  groups <- factor(c("a", "b", "a", "c", "b", "a"))
  labels <- as.character(groups)
  frame <- data.frame(x = 1:6 / 2, y = 6:1)
  long <- c(seq_len(90) %% 37, NA, NaN)
  expect_bodies(alist(
    colMeans(frame[-n, ]), table(groups), sapply(split(v * a, groups), sum), c(p = a)[c("p", "q")],
    unname(tapply(v, v > a, sum)), tapply(v, labels, max)[["b"]], ave(v, factor(c("a", "b"))),
    labels[n] == "b", match(long * n, rev(long)), sum(Filter(function(z) z > a, c(v, NA))),
    c(identical(n, 2L), identical(n, 2), isTRUE(all.equal(c(p = a), a))), sum(na.omit(long) * a),
    which(matrix(v, 2) > 0.8, arr.ind = TRUE)[, "col"], ifelse(v > -1, a, stop("not reached")),
    {
      frame[n, "x"] <- 0
      sum(frame$x)
    }
  ))
  expect_cases(n = c(3L, 6L), alist(sum(tapply(v[seq_len(n)], groups, sum))))
})
