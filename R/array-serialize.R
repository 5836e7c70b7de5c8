# Arrays go to disk and to other processes as their values.
#
# The state of one is a list of the `format`, the `type`, and either the `values` as a plain R
# vector or the `problem` that lost them. In format 2 it also has the `length`, and R saves it as
# the state of the vector, beside the attributes. src/array/array.h has the place of format 1.

array_format <- 2L

#' Give an array's state. An error here would also lose all else that is being saved.
#' @param x An array: what R is serializing. C code calls this.
#' @noRd
save_array <- function(x) {
  type <- .Call(ffi_array_type, x)
  state <- list(format = array_format, type = type, length = length(x))
  values <- function() `attributes<-`(.Call(ffi_array_values, x, FALSE), NULL)
  tryCatch(c(state, list(values = values())), ropencl_state_error = function(error) {
    signal_warning(paste("An array is saved without its values.", conditionMessage(error)))
    c(state, list(problem = conditionMessage(error)))
  })
}

#' Take a saved state apart, without failing whatever it holds
#' @param state Any R value that was read back. C code calls this.
#' @return A list of the `type`, the `length`, and the `values` or `NULL`.
#' @noRd
saved_array_parts <- function(state) {
  if (!is.list(state)) state <- list()
  type <- c(intersect(array_types, state$type), "double")[[1]]
  is_usable <- isTRUE(state$format %in% seq_len(array_format)) &&
    typeof(state$values) == r_types[[type]]
  length <- if (is_usable) length(state$values) else c(as_counts(state$length, 0), 0)[[1]]
  list(type = type, length = length, values = if (is_usable) state$values)
}

#' Raise the error of an array that was read back without usable values
#' @param state Any R value: its state. C code calls this.
#' @noRd
fail_saved_array <- function(state) {
  check_saved_state(state, "array", array_format)
  fail("state", "This array had no values when it was saved. ", state$problem)
}
