test_that("results are those of the whole, wherever the cuts fall", {
  array_types_here()
  x <- c(a = 1L, b = NA, c = 3L, d = 4L, e = 5L)
  m <- matrix(1:15, 5, dimnames = list(row = letters[1:5], column = LETTERS[1:3]))
  doubled <- function(piece) piece + piece
  for (size in list(1, 2, 5, 9, NULL)) {
    expect_same(cl_chunked(x, doubled, size = size), x + x)
    expect_equal(cl_chunked(m, doubled, size = size), m + m, ignore_attr = "dimnames")
    expect_identical(dimnames(cl_chunked(m, doubled, size = size))[[1]], letters[1:5])
  }
  expect_identical(cl_chunked(x, length, size = 2), c(2L, 2L, 1L))
  expect_same(cl_chunked(cl_array(x), doubled, size = 2), x + x)
  expect_identical(cl_chunked(as.data.frame(unname(m)), "nrow", size = 3), 3:2)
  expect_identical(cl_chunked(integer(), doubled), integer())
  expect_identical(cl_chunked(unname(m)[0, ], doubled), unname(m)[0, ])
  expect_identical(cl_chunked(x, function(piece, by) piece + by, size = 3, by = x[[1]]), x + 1L)
  expect_identical(cl_chunked(1:3, cl_type, size = 2, type = "float"), c("float", "float"))
})

test_that("rows, which go up without a copy, keep their values, types and names", {
  array_types_here()
  withr::local_seed(1)
  rows <- 2500
  m <- matrix(sample(c(1:9, NA), 3 * rows, TRUE), rows, dimnames = list(paste0("r", 1:rows), NULL))
  named <- structure(m[, 1] > 4, names = rownames(m))
  for (x in list(m, named, seq_len(rows))) expect_same(cl_chunked(x, identity, size = 1100), x)
  expect_same(cl_chunked(m / 4, identity, size = 1100, type = "float"), m / 4)
  error <- expect_refusal(
    cl_chunked(replace(m + 0, rows + 1102, 0.5), identity, size = 1100, type = "integer"),
    "argument", "Piece 2 (rows 1101 to 2200)", "1102"
  )
  expect_identical(error$piece, 2L)
})

test_that("large blocks of rows go up whole by either route", {
  skip_without_device()
  skip_on_cran()
  for (route in c("mapped", "staged")) {
    withr::local_options(ropencl.transfer = route)
    # The last has no memory of its own.
    values <- seq_len(6e6)
    for (m in list(matrix(values, ncol = 3), matrix(values, 500), `dim<-`(1:6e6, c(1e3, 6e3)))) {
      expect_true(identical(cl_chunked(m, identity, size = 0.7 * nrow(m) + 1), m))
    }
  }
})

test_that("sparse matrices are cut into sparse blocks", {
  array_types_here()
  skip_if_not_installed("Matrix")
  a <- Matrix::sparseMatrix(c(1, 3, 5, 5), c(2, 1, 1, 3), x = 1:4)
  for (x in list(a, cl_sparse(a))) {
    expect_identical(cl_chunked(x, is_sparse, size = 3), c(TRUE, TRUE))
    expect_equal(cl_chunked(x, identity, size = 2), a)
  }
})

test_that("`combine` may take all results, two at a time, or their list", {
  skip_without_device()
  joined <- function(combine, f = length) cl_chunked(1:5, f, combine, size = 2)
  expect_identical(joined(sum), 5L)
  expect_identical(joined("*"), 4L)
  expect_identical(joined(function(a, b) paste(b, a)), "1 2 2")
  expect_identical(joined(function(results) rev(unlist(results))), c(1L, 2L, 2L))
  expect_identical(joined(cbind), matrix(c(2L, 2L, 1L), 1))
  expect_identical(joined(list, function(piece) NULL), list(NULL, NULL, NULL))
  expect_identical(joined(list, function(piece) quote(stop("run")))[[3]], quote(stop("run")))
  expect_identical(joined(list, function(piece) list(a = list(piece)))[[3]], list(a = list(5L)))
  expect_identical(joined(NULL, function(piece) data.frame(n = length(piece)))$n, c(2L, 2L, 1L))
  expect_refusal(joined(mean), "argument", "`combine`", "(x, ...)")
  expect_refusal(joined(var), "argument", "`combine`")
  expect_refusal(joined(NULL, function(piece) diag(length(piece))), "argument", "pieces 1 and 3")
  m <- matrix(1:6, 3)
  expect_identical(cl_chunked(m, function(block) cl_collect(block)[, ], size = 2), m)
})

test_that("data of ten times the limit go through, and the peak stays under it", {
  array_types_here()
  limit <- if (is_thorough()) 8e6 else 1e4
  local_context()
  withr::local_options(ropencl.memory_limit = limit)
  x <- rep_len(c(1:6, NA), 10 * limit / 4)
  expect_refusal(cl_array(x), "memory")
  expect_same(cl_chunked(x, function(piece) piece + piece), x + x)
  expect_lte(cl_memory()$peak, limit)
  expect_refusal(cl_chunked(x, identity, size = limit), "memory", "Piece 1 (elements 1 to")
})

test_that("pieces are halved if `f` needs more memory than they leave", {
  skip_without_device()
  local_context()
  withr::local_options(ropencl.memory_limit = 6400)
  greedy <- function(piece) {
    cl_buffer(length = 50 * length(piece), type = "int")
    piece
  }
  expect_identical(cl_chunked(1:333, greedy), 1:333)
  dispatching <- function(piece) Matrix::drop(greedy(piece))
  if (requireNamespace("Matrix")) expect_identical(cl_chunked(1:333, dispatching), 1:333)
  too_much <- function(piece) cl_buffer(length = 1e4, type = "int")
  expect_refusal(cl_chunked(1:333, too_much), "memory", "Piece 1 (elements 1 to 1)")
})

test_that("the next piece goes up while the device is at work", {
  skip_without_device()
  context <- local_context()
  slow <- slow_kernel()
  steps <- steps_for(0.2)
  flag <- cl_buffer(0L)
  seen <- NULL
  event <- slow(flag, steps)
  with_idle_callback(function() seen <<- c(seen, cl_info(event, "command_execution_status")), {
    cl_read(flag)
    cl_read(flag)
  })
  expect_length(seen, 1)
  # Oclgrind runs a queue as it is flushed.
  if (!grepl("Oclgrind", cl_info(cl_device(), "name"))) expect_false(seen == "complete")
  growth <- cl_chunked(1:3000, size = 1000, function(piece) {
    before <- cl_memory()$in_use
    slow(flag, steps %/% 10)
    cl_read(flag)
    cl_memory()$in_use - before
  })
  expect_identical(growth, c(4000, 4000, 0))
})

test_that("each piece has its own random numbers, which set.seed() governs", {
  skip_without_device()
  draws <- function() cl_chunked(1:4, function(piece) runif(2), size = 2)
  kinds <- RNGkind()
  first <- withr::with_seed(1, list(draws(), draws(), runif(1)))
  expect_identical(withr::with_seed(1, list(draws(), draws(), runif(1))), first)
  expect_length(unique(unlist(first)), 9)
  expect_identical(RNGkind(), kinds)
})

test_that("errors keep their class and name the piece, and bad arguments are refused", {
  skip_without_device()
  fails <- function(piece) if (length(piece) == 1) stop(errorCondition("No.", class = "mine"))
  error <- expect_error(cl_chunked(1:5, fails, size = 2), class = "mine")
  expect_identical(conditionMessage(error), "Piece 3 (elements 5 to 5): No.")
  expect_refusal(cl_chunked(letters, identity), "argument", "`x`")
  expect_refusal(cl_chunked(array(1, c(1, 1, 1)), identity), "argument", "3 dimensions")
  expect_refusal(cl_chunked(1, "stop('run')"), "argument", "`f`")
  expect_refusal(cl_chunked(1, identity, size = 0), "argument", "`size`")
  expect_refusal(cl_chunked(1, identity, cluster = 2), "argument", "`cluster`")
  scaled <- function(...) cl_chunked(1:3, function(piece, s = 1L) cl_collect(piece) * s, ...)
  expect_refusal(scaled(s = 2L), "argument", "`s` for `size`")
  expect_identical(scaled(s = 2L, size = NULL), 2L * 1:3)
  expect_identical(scaled(si = 2L), 1:3)
  by_c <- function(piece, c) piece * c
  expect_refusal(cl_chunked(1:3, by_c, combine = "+", c = 2L), "argument", "`c` for `cluster`")
})

test_that("an object that holds arrays comes back as R's own", {
  array_types_here()
  m <- cbind(1, c(1, 2, 4))
  expect_equal(qr.X(cl_chunked(m, qr, combine = list, type = "float")[[1]]), m, tolerance = 1e-6)
})

test_that("`f` runs in the context of its array", {
  skip_without_device()
  context <- cl_context()
  x <- cl_array(1:3, context = context)
  expect_true(cl_chunked(x, function(piece) identical(cl_current(), context)))
})

test_that("a long job shows its progress", {
  skip_without_device()
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  shown <- toString(capture_messages(cl_chunked(1:4, length, size = 1)))
  expect_match(shown, "Pieces.*25%.*s left")
  expect_identical(time_text(6, 1, 4), "18 s left")
})
