# Arrays go to disk and to other processes as their values. Format 1 is a list of the `format`, the
# `type`, and either the `values` as a plain R vector or the `problem` that lost them. The shape is
# in the array's own slot.

array_format <- 1L

#' An error here would also lose all else that is being saved
#' @param node A list: an array's node. C code calls this.
#' @noRd
save_array <- function(node) {
  x <- .Call(ffi_array_of_node, node)
  state <- list(format = array_format, type = cl_type(x))
  tryCatch(c(state, list(values = read_values(x))), ropencl_state_error = function(error) {
    signal_warning(paste("An array is saved without its values.", conditionMessage(error)))
    c(state, list(problem = conditionMessage(error)))
  })
}

#' @param state A list, from save_array(), or `NULL`.
#' @noRd
checked_array_state <- function(state) {
  check_saved_state(state, "array", array_format)
  if (is.null(state$values)) {
    fail("state", "This array had no values when it was saved. ", state$problem)
  }
  state
}

#' @param x An array.
#' @return Its values if it was read back and has not been used since, so that no device is needed.
#' @noRd
saved_values <- function(x) {
  state <- .Call(ffi_array_state, x)
  if (!is.null(state)) checked_array_state(state)$values
}

#' @param state A list, from save_array(), or `NULL`. C code calls this.
#' @noRd
restore_array <- function(state) {
  state <- checked_array_state(state)
  upload(state$values, if (state$type == "float") "float", cl_current())
}
