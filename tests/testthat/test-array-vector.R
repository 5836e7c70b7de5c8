test_that("an array is a vector to code that does not dispatch", {
  array_types_here()
  x <- cl_array(c(a = 1.5, b = -2, c = 4), "float")
  k <- cl_array(c(3L, 1L))
  expect_identical(vapply(list(x, k, k > 1L), typeof, ""), c("double", "integer", "logical"))
  expect_true(is.double(x) && is.atomic(x) && isTRUE(x[1] > 0) && x[2] < 0)
  expect_identical(c(0, x), c(0, a = 1.5, b = -2, c = 4))
  expect_identical(unlist(list(k, k * 2L)), c(3L, 1L, 6L, 2L))
  expect_identical(letters[k], c("c", "a"))
  expect_identical(switch(k[1], "one", "two", "three"), "three")
  seen <- NULL
  for (value in x) seen <- c(seen, value)
  expect_identical(seen, c(1.5, -2, 4))
  m <- matrix(0, 2, 3)
  m[2, ] <- x
  expect_identical(m, rbind(0, c(1.5, -2, 4)))
  expect_identical(sprintf("%.1f", x), c("1.5", "-2.0", "4.0"))
  expect_identical(cl_collect(eval(str2lang(deparse1(k)))), c(3L, 1L))
})

test_that("models, data frames and optimisers take arrays", {
  skip_without_fp64()
  skip_on_cran()
  frame <- cars
  frame$speed <- cl_array(cars$speed)
  dist <- cl_array(cars$dist)
  model <- dist ~ speed + I(speed^2)
  expect_equal(coef(lm(model, frame[1])), coef(lm(model, cars)))
  expect_equal(t.test(dist, frame$speed)$p.value, t.test(cars$dist, cars$speed)$p.value)
  expect_identical(capture.output(frame[1:3, ]), capture.output(cars[1:3, ]))
  fit <- nlminb(0, function(a) crossprod(dist - a))
  expect_equal(fit$par, mean(cars$dist), tolerance = 1e-6)
})

test_that("values are downloaded once, and work on the device then uploads nothing", {
  array_types_here()
  x <- cl_compute(cl_seq(1, 5000) + 1L)
  expect_identical(downloaded_bytes(c(0L, x)), 20000)
  expect_identical(
    downloaded_bytes(list(c(0L, x), rev(letters[x]), base::match(x, 3), cl_collect(x))), 0
  )
  expect_identical(bytes_of("upload", expect_identical(sum(x), sum(2:5001))), 0)
  # A copy's download serves the original too.
  y <- x * 2L
  expect_identical(downloaded_bytes(for (i in 1:3) unclass(y) + 1L), 20000)
})

test_that("changing attributes moves nothing, even through R's own wrappers", {
  array_types_here()
  for (count in c(6L, 600L)) {
    x <- cl_array(seq_len(count), "float")
    moved <- bytes_of(c("upload", "download", "fallback"), {
      y <- x
      attr(y, "dim") <- c(2, count / 2)
      z <- structure(y, dimnames = list(c("a", "b"), NULL), unit = "cm")
      sums <- cl_compute(rowSums(z * 2))
    })
    expect_identical(moved, 0)
    expect_identical(cl_type(z), "float")
    expect_identical(cl_collect(sums), c(a = count^2 / 2, b = count^2 / 2 + count))
    expect_null(dim(x))
  }
})

test_that("no way of changing a copy changes the array", {
  array_types_here()
  for (count in c(5L, 500L)) {
    x <- cl_seq(1, count) * 1L
    y <- unclass(x)
    y[1] <- 100L
    class(y) <- class(x)
    expect_identical(c(sum(y), sum(0L, y)), rep(sum(seq_len(count)) + 99L, 2))
    expect_identical(c(sum(x), sum(0L, x)), rep(sum(seq_len(count)), 2))
    # R works in place on a value that nothing else has.
    negated <- -unclass(cl_compute(x * 1L))
    class(negated) <- class(x)
    expect_identical(cl_collect(negated + x), integer(count))
  }
})

test_that("what C code writes reaches the device, in the same type and context", {
  array_types_here()
  call <- foreign_code()
  other <- cl_context()
  for (count in c(4, 2e5)) {
    x <- cl_full(1, count, "float", context = other)
    before <- x + 1
    call("write_first", x, 9)
    expect_identical(c(sum(x), sum(0, x), sum(before)), c(count + 8, count + 8, 2 * count))
    expect_identical(cl_type(x + before), "float")
    call("write_first", x, 5)
    expect_identical(c(x[[1]], max(x), max(unserialize(serialize(x, NULL)))), c(5, 5, 5))
    expect_identical(call("step_and_call", before, sum), 2 * count + 1:3)
    expect_identical(sum(before), 2 * count)
  }
  k <- cl_array(1:3)
  call("write_first", k, NA)
  expect_identical(sum(k), NA_integer_)
  x <- cl_array(1:3, "float")
  call("keep_pointer", x)
  expect_identical(sum(x), 6)
  call("write_through_kept", 11)
  expect_identical(sum(x), 16)
})

test_that("a result that R copied the class to is an array, of any type", {
  array_types_here()
  other <- cl_context()
  x <- cl_array(c(a = 1, b = 2), "float", context = other)
  p <- stats::pgamma(x, 2)
  expected <- pgamma(c(a = 1, b = 2), 2)
  expect_identical(cl_collect(p), expected)
  expect_output(print(p), "double[2] on the host", fixed = TRUE)
  expect_like_r(x * p, 1:2 * expected, 1e-6)
  expect_like_r(crossprod(p, x), crossprod(expected, 1:2), 1e-6)
  expect_like_r(c(x, p), c(a = 1, b = 2, expected), 1e-6)
  expect_like_r(rev(-p), rev(-expected), 1e-6)
  text <- formatC(x)
  expect_identical(c(rev(text), text[[1]]), c(b = "2", a = "1", "1"))
  expect_identical(capture.output(text), capture.output(c(a = "1", b = "2")))
  expect_identical(sum(stats::fft(x) * 2), 4 + 0i)
  expect_identical(cl_collect(suppressWarnings(base::I(x))), I(c(a = 1, b = 2)))
})

test_that("printing and a variable pane fetch only what they show", {
  array_types_here()
  call <- foreign_code()
  local_context()
  x <- cl_seq(1, 1e10, type = "float")
  m <- cl_compute(outer(cl_seq(1, 300, type = "float"), 1:300))
  for (one in list(x, m)) {
    expect_lt(downloaded_bytes(capture.output(one, str(one), head(one), object.size(one))), 8000)
  }
  expect_lt(downloaded_bytes(first <- call("read_elements", x, c(1:100, 2^33 + 0))), 1e4)
  expect_identical(first, c(1:100, 2^33))
  expect_lt(downloaded_bytes(part <- call("read_region", m, 2040, 20)), 4e5)
  expect_identical(part, outer(1:300, 1:300)[2040:2059])
  expect_lt(cl_memory()$peak, 1e6)
})

test_that("reading element by element soon fetches all, and no value twice", {
  array_types_here()
  call <- foreign_code()
  count <- 70000
  withr::local_seed(1)
  x <- cl_compute(cl_seq(1, count, type = "float"))
  trace <- cl_trace(values <- call("read_elements", x, as.double(1:count)))
  expect_identical(c(nrow(trace), sum(trace$bytes)), c(2, 4 * count))
  expect_identical(values, as.double(1:count))
  positions <- as.double(sample(count, 500))
  expect_lt(nrow(cl_trace(values <- call("read_elements", cl_compute(x + 0), positions))), 40)
  expect_identical(values, positions)
})

test_that("a download holds one host copy, which goes with the array", {
  array_types_here()
  skip_on_cran()
  # The first collection runs finalizers, and the second frees what those held.
  cells <- function() replicate(2, gc()["Vcells", "used"])[[2]]
  x <- cl_compute(cl_seq(1, 4e5, type = "float"))
  before <- cells()
  for (i in 1:2) is.unsorted(c(0, x))
  expect_equal(cells() - before, 4e5, tolerance = 0.1)
  rm(x)
  expect_lt(cells() - before, 4e4)
})

test_that("R reads a lazy array that the device has no room for, though it cannot collect there", {
  array_types_here()
  local_context()
  withr::local_options(ropencl.memory_limit = 1e5)
  cl_buffer(length = 2e4, type = "int")
  expect_identical(c(0L, cl_seq(1, 5e4) * 2L), 2L * 0:5e4)
})

test_that("an error in a download is classed, and leaves R and the array usable", {
  array_types_here()
  local_context()
  x <- cl_seq(1, 5000) + 1L
  withr::with_options(list(ropencl.memory_limit = 10), expect_refusal(c(0L, x), "memory", "limit"))
  expect_identical(c(1L, x), 1:5001)
  # R's collector is on again.
  is_collected <- FALSE
  reg.finalizer(new.env(), function(env) is_collected <<- TRUE)
  gc()
  expect_true(is_collected)

  other <- cl_context()
  read <- cl_array(1:3, context = other)
  unread <- read + 1L
  expect_identical(c(0L, read), 0:3)
  cl_release(other)
  expect_refusal(c(0L, unread), "state", "released")
  expect_refusal(for (value in unread) NULL, "state", "released")
  expect_identical(c(sum(read), read * 2L), c(6L, 2L, 4L, 6L))
})

test_that("Ctrl-C in a download leaves the array usable", {
  skip_without_device()
  skip_on_cran()
  skip_on_os("windows")
  seen <- in_interrupted_child({
    x <- slow_kernel()(cl_array(0L), steps_for(1.5))$x
    outcome <- tryCatch(interrupt = function(condition) "interrupted", {
      writeLines("ready")
      c(0L, x)
    })
    list(outcome, c(0L, x), sum(x))
  })
  expect_identical(seen, list("interrupted", 0:1, 1L))
})

test_that("after a fork, values that are on the host still read", {
  skip_without_device()
  skip_on_cran()
  skip_unless_linux()
  seen <- in_child({
    read <- cl_array(1:3)
    unread <- cl_array(4:6)
    c(0L, read)
    parallel::mccollect(parallel::mcparallel(list(
      list(c(0L, read), cl_collect(read), read[[2]], sum(read), rev(read) * 2L),
      caught(c(0L, unread))
    )))[[1]]
  })
  expect_identical(seen[[1]], list(0:3, 1:3, 2L, 6L, c(6L, 4L, 2L)))
  expect_refusal(stop(seen[[2]]), "state", "forked")
})

test_that("a class can extend arrays, or hold one", {
  array_types_here()
  home <- new.env()
  tagged <- setClass("tagged", contains = "cl_array", slots = c(tag = "character"), where = home)
  holder <- setClass("holder", slots = c(x = "cl_array", n = "numeric"), where = home)
  x <- tagged(cl_array(1:3), tag = "a")
  expect_identical(list(x@tag, sum(x + 1L), sum(holder(x = x)@x)), list("a", 9L, 6L))
  expect_identical(holder(n = 1)@n, 1)
})

test_that("R's own buffers survive the kernels that are built while R reads an array", {
  array_types_here()
  m <- matrix(c(1, 2, 3, 4) / 8, 2)
  cases <- alist(
    colMeans(m), t(m) + 1, `[<-`(m, 1, 2, 0), cumsum(m[c(2, 4, 1)]), m %*% m, c(m, 1),
    m / rowSums(m)
  )
  readers <- list(
    function(x) sprintf("%s is %.3f", "it", x), function(x) sort(x, method = "radix")
  )
  for (k in seq_along(readers)) {
    local_context()
    for (case in if (k == 1) cases else cases[1]) {
      lazy <- unclass(eval(case, list(m = cl_array(m, real_type()))))
      expect_identical(readers[[k]](asS4(lazy, FALSE, FALSE)), readers[[k]](eval(case)))
    }
  }
})
