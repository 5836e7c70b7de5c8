has_doubles <- function() {
  "cl_khr_fp64" %in% cl_info(cl_device(), "extensions")
}

# The types that the device has. The warning that there are no doubles has a test of its own.
array_types_here <- function() {
  skip_without_device()
  if (!has_doubles()) suppressWarnings(cl_buffer(1))
  c("logical", "integer", "float", if (has_doubles()) "double")
}

real_type <- function() {
  rev(array_types_here())[[1]]
}

# Rounds as a `float` would, by way of base R's own conversion.
as_float <- function(x) {
  finite <- which(is.finite(x))
  bytes <- writeBin(as.double(x[finite]), raw(), size = 4)
  x[] <- replace(as.double(x), finite, readBin(bytes, "double", length(finite), size = 4))
  x
}

awkward_values <- function(type) {
  reals <- c(
    NA, NaN, Inf, -Inf, 0, -0, 1, -1, 2, -2, 0.5, -0.5, 2.5, -1.5, 3, 0.1, -0.3, 7.25, -11.7, 170.2,
    2147483647, -2147483648
  )
  switch(type,
    logical = c(TRUE, FALSE, NA),
    integer = c(NA, 0L, 1L, -1L, 2L, 3L, -5L, 46341L, .Machine$integer.max, -.Machine$integer.max),
    float = as_float(c(reals, 1e-30, 3e38, if (has_float_denormals()) 1e-41)),
    double = c(reals, 1e-30, 5e-324, -1e-310, 1e300, -1.7e308, 2^53)
  )
}

has_float_denormals <- function() {
  "denorm" %in% cl_info(cl_device(), "single_fp_config")
}

# A kernel takes far longer to build than to run. So arrays of one type and length are computed
# by one kernel, which is told which of them to give.
collect_all <- function(arrays) {
  groups <- split(seq_along(arrays), vapply(arrays, function(x) paste(cl_type(x), length(x)), ""))
  batches <- unlist(lapply(groups, function(group) split(group, seq_along(group) %/% 7)), FALSE)
  for (batch in batches) {
    arrays[batch] <- lapply(batch, function(wanted) {
      choose <- function(rest, i) ifelse(cl_full(i == wanted, length(rest)), arrays[[i]], rest)
      values <- as.vector(Reduce(choose, batch[-1], arrays[[batch[[1]]]]))
      `attributes<-`(values, attributes_of(arrays[[wanted]]))
    })
  }
  arrays
}

# Type, shape and missing values must be R's, and each number within a relative `tolerance`, or
# within `floor` of it.
expect_like_r <- function(actual, expected, tolerance = 0, floor = 0, info = NULL) {
  actual <- cl_collect(actual)
  allowed <- tolerance * abs(expected) + floor
  close <- actual == expected | is.finite(expected) & abs(actual - as.double(expected)) <= allowed
  wrong <- which(is.na(actual) != is.na(expected) | !close)
  shown <- function(x) toString(format(x[utils::head(wrong, 5)], digits = 17))
  describe <- function(x) list(typeof(x), length(x), dim(x), dimnames(x), names(x))
  # Wording a failure takes far longer than the comparison.
  if (length(wrong) == 0 && identical(describe(actual), describe(expected))) {
    return(testthat::succeed())
  }
  testthat::expect(length(wrong) == 0, paste0(
    info, ": at ", toString(utils::head(wrong, 5)), " got ", shown(actual), " for ", shown(expected)
  ))
  testthat::expect_identical(describe(actual), describe(expected), info = info)
}

# Runs `f` on arrays of the R values `...`, and on the values themselves.
expect_same_on_device <- function(f, ..., tolerance = 0) {
  array_types_here()
  values <- list(...)
  if (!has_doubles()) tolerance <- max(tolerance, 1e-6)
  expect_like_r(do.call(f, lapply(values, cl_array)), do.call(f, values), tolerance,
    info = deparse1(substitute(f))
  )
}

count_builds <- function(code) {
  before <- cl_memory()$handles[["program"]]
  force(code)
  cl_memory()$handles[["program"]] - before
}

# Evaluates each call with the R values `...`, and with arrays of them. The two must agree on the
# value and on whether there is a warning, or both fail, the second with a classed error. The work
# must stay on the device.
expect_calls <- function(calls, ..., tolerance = 0, floor = 0) {
  array_types_here()
  values <- list(...)
  if (!has_doubles()) tolerance <- max(tolerance, 1e-6)
  for (call in calls) {
    label <- paste(deparse1(call), "on", substr(deparse1(values), 1, 150))
    expected <- outcome_with(call, values)
    trace <- cl_trace(actual <- outcome_with(call, lapply(values, cl_array)))
    if (inherits(expected$value, "error") || inherits(actual$value, "error")) {
      agrees <- inherits(expected$value, "error") && inherits(actual$value, "ropencl_error")
      testthat::expect(
        agrees, paste(label, "gave", format(actual$value)[1], "for", format(expected$value)[1])
      )
    } else {
      expect_like_r(actual$value, expected$value, tolerance, floor, label)
      testthat::expect(actual$warned == expected$warned, paste(label, "differs in warning"))
      testthat::expect(!"fallback" %in% trace$kind, paste(label, "left the device"))
    }
  }
}

outcome_with <- function(call, values) {
  warned <- FALSE
  note <- function(warning) {
    warned <<- TRUE
    invokeRestart("muffleWarning")
  }
  value <- withCallingHandlers(caught(eval(call, values, globalenv())), warning = note)
  list(value = value, warned = warned)
}

is_thorough <- function() {
  identical(Sys.getenv("NOT_CRAN"), "true")
}

# Gives a fixed share of some cases that each build kernels of their own. tools/release takes all.
some_of <- function(cases, share) {
  is_taken <- (seq_along(cases) * 0.618034) %% 1 < share
  cases[is_taken | nzchar(Sys.getenv("ROPENCL_TEST_WHOLE"))]
}

vector_indices <- list(
  3L, 2:4, 5:1, c(1L, 4L, 4L, 2L), c(2L, 2L), 0L, c(0L, 3L, 0L, 1L), -1L, -(2:3), c(-5L, -1L, 0L),
  -9L, -(4:9),
  c(NA, 2L), 7L, c(9L, 1L), c(2.9, 1.2), integer(), TRUE, FALSE, NA, c(TRUE, FALSE),
  c(TRUE, NA, FALSE),
  rep(c(FALSE, TRUE), 4), c(-1L, 1L), c(-1L, NA)
)
