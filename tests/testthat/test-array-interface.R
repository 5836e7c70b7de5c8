# Installs and loads the package in fixtures/client, whose layout.c also holds the header's layout.
client <- function() {
  skip_on_cran()
  skip_unless_linux()
  name <- "client"
  if (!isNamespaceLoaded(name)) {
    folder <- own_folder()
    file.copy(test_path("fixtures", "client"), folder, recursive = TRUE)
    library <- file.path(folder, "library")
    dir.create(library)
    processx::run(
      file.path(R.home("bin"), "R"),
      c("CMD", "INSTALL", "-l", library, file.path(folder, "client")),
      env = child_environment(NULL)
    )
    loadNamespace(name, lib.loc = library)
  }
  asNamespace(name)
}

expect_status <- function(outcome, status, text) {
  expect_identical(outcome$status, status)
  expect_match(outcome$message, text, fixed = TRUE)
}

test_that("a table has its own version and no later one", {
  expect_true(.Call(client()$c_has_version, 1L))
  expect_false(.Call(client()$c_has_version, 1000L))
})

test_that("CLBlast multiplies arrays with no copy, and gives an array", {
  skip_without_device()
  skip_if_not(client()$has_blast(), "no CLBlast")
  a <- random_matrix(30, 20)
  b <- random_matrix(20, 10)
  x <- cl_array(a, "float")
  y <- cl_array(b, "float")
  trace <- cl_trace(product <- client()$blast_product(x * 2, y))
  expect_identical(trace$name[trace$kind != "build"], "map")
  expect_equal(cl_collect(product + 1), 2 * a %*% b + 1, tolerance = 1e-5)
  expect_refusal(client()$blast_product(x, b), "argument", "cl_array")
})

test_that("a borrower's work goes between ropencl's, on any queue", {
  skip_without_device()
  skip_if_not(client()$has_blast(), "no CLBlast")
  slowly_add <- cl_kernel("kernel void f(global float *x, int steps) {
    uint state = steps | 1;
    for (int i = 0; i < steps; i++) state ^= state << 13, state ^= state >> 17;
    x[0] += state != 0;
  }")
  client()$blast_scale(cl_buffer(1, "float"), 2)
  for (on_own_queue in c(FALSE, TRUE)) {
    buffer <- cl_buffer(1, "float")
    slowly_add(buffer, 2e7, .queue = cl_queue())
    client()$blast_scale(buffer, 10, on_own_queue)
    slowly_add(buffer, 1, .queue = cl_queue())
    expect_identical(cl_read(buffer), 21)
  }
})

test_that("an event that has failed is an error, and holds nothing up", {
  skip_without_device()
  skip_if_not(client()$has_blast(), "no CLBlast")
  buffer <- cl_buffer(1:3)
  outcome <- .Call(client()$c_try_failed_event, buffer)
  expect_status(outcome, 6L, "-5")
  expect_identical(outcome$value, "int")
  expect_identical(cl_read(buffer), 1:3)
})

test_that("a loan keeps its memory from the pool, whatever R releases", {
  skip_without_device()
  try_loan <- function(x, meanwhile) .Call(client()$c_try_loan, x, 1L, meanwhile, 1L)
  context <- local_context()
  buffer <- cl_buffer(length = 1000, type = "int")
  held <- NULL
  expect_identical(try_loan(buffer, function() {
    cl_release(buffer)
    held <<- cl_gc()$in_use
  })[c("status", "value")], list(status = 0L, value = 4000))
  expect_gte(held, 4000)
  expect_identical(cl_gc()$in_use, 0)
  other <- cl_context()
  expect_identical(
    try_loan(cl_buffer(1L, context = other), function() cl_release(other))$status, 0L
  )
})

test_that("buffers become arrays, and are copied only if their memory is shared", {
  skip_without_device()
  as_array_of <- function(buffer, type) .Call(client()$c_try_array, buffer, type)$value
  buffer <- cl_buffer(c(1L, 0L, NA))
  expect_identical(nrow(cl_trace(x <- as_array_of(buffer, "logical"))), 0L)
  expect_identical(cl_collect(!x), c(FALSE, TRUE, NA))
  expect_refusal(cl_read(buffer), "state", "released")
  buffer <- cl_buffer(c(1i, 2), "float2")
  part <- cl_sub_buffer(buffer)
  z <- as_array_of(buffer, "complex_float")
  cl_fill(part, 0)
  expect_identical(cl_collect(z), c(1i, 2))
})

test_that("a failure is a status, which no handler sees", {
  skip_without_device()
  try_loan <- function(x, access = 0L, times = 1L) {
    .Call(client()$c_try_loan, x, access, list, times)
  }
  try_buffer <- function(...) .Call(client()$c_try_buffer, ...)
  dead <- cl_buffer(1L)
  cl_release(dead)
  withCallingHandlers(error = function(error) stop("A handler saw it."), {
    expect_status(try_loan(1:3), 1L, "buffer or a cl_array")
    expect_status(try_loan(cl_array(1:3), 1L), 1L, "never changes")
    expect_status(try_loan(cl_buffer(1L), 2L), 1L, "`access`")
    expect_status(try_loan(cl_buffer(1L, access = "read_only"), 1L), 1L, "write")
    expect_status(try_loan(cl_buffer(1L), times = 2L), 1L, "not open")
    expect_status(try_loan(dead), 4L, "released")
    expect_status(try_loan(cl_full(1L, 2^45)), 2L, "Cannot allocate")
    expect_status(try_buffer(NULL, "real", 1), 1L, "`type`")
    expect_status(try_buffer(NULL, "int", 2^45), 2L, "Cannot allocate")
    expect_status(.Call(client()$c_try_array, cl_buffer(1L), "float"), 1L, "`int`")
    expect_status(.Call(client()$c_try_array, cl_buffer(1L), NULL), 1L, "null pointer")
  })
  expect_identical(length(try_buffer(cl_array(1L), "short2", 5)$value), 5L)
})
