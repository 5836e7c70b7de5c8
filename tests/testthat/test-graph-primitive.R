# Copies `x` to a new buffer, with the kernel that joins arrays.
copied <- function(x, ...) {
  grid <- launch_grid(length(x), context_of(x))
  out <- work_buffer(grid$context, c_types[[cl_type(x)]], length(x))
  arguments <- list(out = out, length = grid$length, chunk = grid$chunk, offset = 0)
  arguments <- c(utils::modifyList(arguments, list(...)), .fused = list(list(x)))
  do.call(launch_kernel, c(list(kernel_spec("array/map.cl", "place"), grid), arguments))
  out
}

spec_like <- function(x) result_spec(length(x), type = cl_type(x))

test_that("a call with several results runs once, when the first of them is needed", {
  array_types_here()
  runs <- 0
  both <- list(
    name = "both",
    result = function(x) list(same = spec_like(x), doubled = spec_like(x)),
    lower = function(x) {
      runs <<- runs + 1
      list(doubled = copied(x + x), same = copied(x))
    }
  )
  results <- apply_primitive(both, x = cl_array(1:5))
  expect_identical(list(runs, length(results$same), cl_type(results$same)), list(0, 5L, "integer"))
  expect_identical(lapply(results, cl_collect), list(same = 1:5, doubled = 2L * 1:5))
  expect_identical(runs, 1)
})

test_that("a lowering that fails can be tried again, and one that breaks its word is refused", {
  array_types_here()
  fails <- TRUE
  flaky <- list(name = "flaky", result = spec_like, lower = function(x) {
    if (fails) fail("memory", "Not now.") else copied(x)
  })
  y <- apply_primitive(flaky, x = cl_array(1:5))
  expect_refusal(cl_collect(y), "memory", "Not now")
  fails <- FALSE
  expect_identical(cl_collect(y), 1:5)
  short <- list(name = "short", result = spec_like, lower = function(x) copied(x[1:2]))
  expect_refusal(cl_collect(apply_primitive(short, x = y)), "argument", "`short`", "length")
})

test_that("a launch checks its arguments against the kernel's signature, by name", {
  array_types_here()
  x <- cl_array(1:5)
  expect_refusal(copied(x, offset = NULL), "argument", "`offset`", "no argument")
  expect_refusal(copied(x, stride = 1), "argument", "`place`", "more arguments")
  expect_refusal(copied(x, out = 1), "argument", "`out`", "another kind")
  expect_refusal(copied(x, chunk = cl_buffer(1L)), "argument", "`chunk`", "another kind")
  expect_refusal(copied(x, out = x), "argument", "`out`", "is written")
  grid <- launch_grid(5, context_of(x))
  misspelt <- kernel_spec("array/tally.cl", "tally", LAST_PLACE = TRUE)
  expect_refusal(launch_kernel(misspelt, grid, .fused = list(x)), "argument", "option LAST_PLACE")
  expect_identical(cl_collect(x), 1:5)
})

test_that("a graph can be walked back to its inputs, even after it ran, within a transformation", {
  real <- real_type()
  x <- cl_array(matrix(c(2, 1, 1, 3), 2), real)
  names_below <- function(x) {
    origin <- if (is_array(x)) origin_of(x)
    c(origin$primitive$name, unlist(lapply(origin$arguments, names_below), use.names = FALSE))
  }
  with_operands_kept({
    y <- cumsum(colSums(t(chol(x)) %*% exp(x)))[cl_array(2:1)]
    values <- cl_collect(y)
    below <- names_below(y)
  })
  expect_identical(
    below, c("gather", "scan", "reduce", "product", "view", "cholesky", "exp")
  )
  expect_null(origin_of(y))
  m <- cl_collect(x)
  expect_equal(values, cumsum(colSums(t(chol(m)) %*% exp(m)))[2:1], tolerance = 1e-6)
  expect_refusal(with_operands_kept(chol(-x)), "numeric", "not positive definite")
  expect_null(origin_of(cl_compute(x + 1)))
})

test_that("a call keeps the values that its operands had", {
  array_types_here()
  call_c <- foreign_code()
  x <- cl_array(1:4)
  sums <- cumsum(x)
  call_c("write_first", x, 100L)
  expect_identical(list(cl_collect(sums), sum(x)), list(cumsum(1:4), 109L))
})

test_that("chains of calls stay within bounds on depth and memory", {
  skip_without_fp64()
  local_context()
  withr::local_options(ropencl.memory_limit = 2e5)
  turn <- matrix(c(0, 1, -1, 0), 2)
  step <- function(x) {
    for (i in seq_len(if (is_thorough()) 2000 else 40)) x[] <- cumsum(x %*% turn) %% 7
    x
  }
  expect_same_on_device(step, matrix(as.double(1:200), 100))
})

test_that("an operation takes many operands, and one that is made again needs no new kernel", {
  array_types_here()
  total_of <- function(count) {
    parameters <- toString(c(paste0("int x", seq_len(count)), "ulong i"))
    terms <- paste0("x", seq_len(count), " * ", seq_len(count), collapse = " + ")
    source <- paste0("int FUNCTION(", parameters, ") { return ", terms, "; }")
    function_operation(source, rep("integer", count), "integer")
  }
  values <- lapply(1:16, function(k) if (k %% 2) k + 0:2 else k)
  total <- function() {
    arrays <- lapply(values, function(x) if (length(x) > 1) cl_array(x) else x)
    cl_collect(apply_operation(total_of(16), arrays))
  }
  expect_identical(total(), Reduce(`+`, Map(`*`, values, 1:16)))
  expect_identical(count_builds(total()), 0)
  expect_null(total_of(17))
})

test_that("an operation that is made while running goes with its last array", {
  array_types_here()
  is_freed <- FALSE
  tracked <- function() {
    definition <- new_operation("next", "integer", "{1} + 1")
    definition$derivative <- new.env()
    reg.finalizer(definition$derivative, function(env) is_freed <<- TRUE)
    .Call(ffi_operation_new, definition)
  }
  x <- apply_operation(tracked(), list(cl_array(1:3)))
  gc()
  expect_false(is_freed)
  rm(x)
  gc()
  expect_true(is_freed)
})

test_that("each file of maths comes after all that it needs", {
  for (file in list.files(system.file("kernels", "math", package = "ropencl"))) {
    files <- with_needed(file)
    needs <- lapply(files, function(one) match(attr(kernel_file("math", one), "needs"), files))
    expect_true(all(unlist(Map(`<`, needs, seq_along(files)))), label = file)
  }
  expect_true(all(c("philox.h", "uniform.h") %in% with_needed("draws.h")))
})

test_that("an empty result launches nothing, and a result without a type is refused", {
  array_types_here()
  copy <- list(name = "copy", result = spec_like, lower = copied)
  expect_identical(cl_collect(apply_primitive(copy, x = cl_array(integer()))), integer())
  copy$result <- function(x) result_spec(length(x))
  expect_refusal(apply_primitive(copy, x = cl_array(1:3)), "argument", "element type")
})
