# An index of a dimension that is a range, in one of the ways that R has to write those.
random_range <- function(extent) {
  ends <- sample(extent, 2, TRUE)
  switch(sample(6, 1),
    ends[[1]]:ends[[2]],
    as.double(seq(min(ends), max(ends), by = sample(3, 1))),
    rev(seq(min(ends), max(ends), by = 2)),
    if (ends[[1]] < extent) -seq_len(ends[[1]]) else 1,
    rep(ends[[1]], 2),
    seq_len(extent)
  )
}

test_that("slices of slices, and assignments to those, give R's answer and move no index", {
  array_types_here()
  withr::local_seed(1)
  for (round in seq_len(if (is_thorough()) 24 else 6)) {
    extents <- sample(2:7, round %% 4 + 1, TRUE)
    values <- array(seq_len(prod(extents)), extents)
    if (length(extents) == 1) dim(values) <- NULL
    inner <- lapply(extents, random_range)
    outer <- lapply(extents, random_range)
    change <- function(x) {
      part <- do.call(`[`, c(list(x), inner, drop = FALSE))
      x <- do.call(`[<-`, c(list(x), inner, list(value = if (round %% 5 == 0) 0L else -rev(part))))
      do.call(`[`, c(list(if (is.array(x)) aperm(aperm(x) + 1L) else x), outer))
    }
    x <- cl_array(values)
    expect_identical(bytes_of("upload", found <- cl_collect(change(x))), 0)
    expect_identical(found, change(values), info = deparse1(list(inner, outer)))
  }
})

test_that("a step of a stencil is one kernel, which is the same for every step", {
  array_types_here()
  diffuse <- function(u, steps) {
    i <- 2:(nrow(u) - 1)
    j <- 2:(ncol(u) - 1)
    for (k in seq_len(steps)) {
      u[i, j] <- (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]) %/% 4L
    }
    u
  }
  values <- matrix(seq_len(19 * 13) %% 11L * 1000L, 19)
  u <- cl_array(values)
  expect_identical(count_builds(cl_compute(diffuse(u, 3))), 1)
  trace <- cl_trace(result <- cl_compute(diffuse(u, 5)))
  expect_identical(as.vector(trace$kind), rep("launch", 5))
  expect_identical(cl_collect(result), diffuse(values, 5))
})

test_that("an index that is nearly a range is not taken for one", {
  indices <- list(c(1:300, 302:600), c(1, 2.5, 4), c(2L, NA, 4L), c(-1, -3), c(-2, -3), c(0, 1, 2))
  for (i in indices) {
    expect_same_on_device(function(x) x[i], seq_len(600))
  }
})

test_that("a large transpose or permutation is done in tiles", {
  array_types_here()
  values <- array(seq_len(37 * 45 * 11), c(37, 45, 11))
  x <- cl_array(values)
  for (order in list(c(2, 1, 3), c(3, 2, 1), c(2, 3, 1))) {
    expect_match(cl_explain(aperm(x, order) + 1L), "#define TILED 1", fixed = TRUE)
    expect_identical(cl_collect(aperm(x, order) + 1L), aperm(values, order) + 1L)
  }
})
