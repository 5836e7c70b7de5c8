# Calls the exports of base and stats that take numbers, in fixtures/census.txt, on R's values and
# on arrays of them.

census_data <- list(
  double = list(x = c(2.5, 1, 4, 1, 5.5, 3), y = c(1, 3, 2, 6, 4, 9)),
  missing = list(x = c(0.25, NA, 0.5, 0.75, NaN, 0.125), y = c(1, 3, NA, 6, 4, 9)),
  named = list(x = c(a = 3L, b = 1L, c = 4L, d = 1L, e = 5L, f = 2L), y = 6:1),
  logical = list(x = c(TRUE, FALSE, TRUE, TRUE, NA, FALSE), y = rep(c(TRUE, FALSE), 3)),
  matrix = list(
    x = matrix(c(4, 1, 2, 1, 5, 3, 2, 3, 9), 3, dimnames = list(NULL, c("a", "b", "c"))),
    y = c(1, 3, 2)
  ),
  empty = list(x = double(), y = double())
)

census_forms <- alist(f(x), f(x, y), f(x, 2), f(2, x), f(x, 3, 0.5))

# Gives a value with every array in it collected.
deeply_collected <- function(x) {
  x <- cl_collect(x)
  if (is.list(x)) x <- `attributes<-`(lapply(unclass(x), deeply_collected), attributes(x))
  if (is.atomic(x) || is.list(x)) {
    is_nested <- vapply(attributes(x), function(one) is.object(one) || is.list(one), NA)
    nested <- lapply(attributes(x)[is_nested], deeply_collected)
    if (length(nested)) attributes(x)[is_nested] <- nested
  }
  x
}

census_outcome <- function(call, values) {
  set.seed(1)
  quietly <- function(code) suppressWarnings(suppressMessages(code))
  utils::capture.output(value <- caught(list(quietly(eval(call, values, globalenv())))))
  if (inherits(value, "error")) {
    return(value)
  }
  value <- value[[1]]
  list(deeply_collected(if (is.function(value)) quietly(caught(value(2))) else value))
}

# Gives the calls that base R has an answer for, and what is wrong with that for arrays, if
# anything.
census <- function(functions, values) {
  calls <- lapply(functions, function(name) {
    lapply(census_forms, function(form) replace(form, 1, list(as.name(name))))
  })
  calls <- unlist(calls, FALSE)
  faults <- vapply(calls, function(call) {
    expected <- census_outcome(call, values)
    if (inherits(expected, "error")) {
      return(NA_character_)
    }
    actual <- census_outcome(call, lapply(values, cl_array))
    if (inherits(actual, "error")) {
      return(conditionMessage(actual))
    }
    agreement <- all.equal(expected, actual, tolerance = 1e-6)
    if (isTRUE(agreement)) "" else agreement[[1]]
  }, "")
  names(faults) <- vapply(calls, deparse1, "")
  faults[!is.na(faults)]
}
