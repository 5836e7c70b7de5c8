# Takes parameters apart into their vectors, which are *leaves*, and puts results together again.

#' List the vectors within the argument that varies
#' @param x Any R value: that argument, or a part of it.
#' @param name String: the argument.
#' @noRd
leaves_of <- function(x, name) {
  if (is.list(x)) {
    return(do.call(c, c(list(list()), lapply(unname(unclass(x)), leaves_of, name))))
  }
  if (!is.numeric(x) || (is.object(x) && !is_array(x) && !is.table(x))) {
    fail_argument(name, "numbers, or a list of those", x)
  }
  list(x)
}

#' Put other vectors in the places of those that leaves_of() lists
#' @param x Any R value that leaves_of() takes.
#' @param leaves A list: the vectors.
#' @noRd
with_leaves <- function(x, leaves) {
  count <- 0
  refill <- function(x) {
    if (is.list(x)) {
      return(`attributes<-`(lapply(unclass(x), refill), attributes(x)))
    }
    count <<- count + 1
    leaves[[count]]
  }
  refill(x)
}

#' Compute derivatives together, and make R values of those that are for R values
#' @param arrays A list: the derivatives.
#' @param is_for_array Logical vector: whether each is to stay an array. An active one stays anyway.
#' @noRd
as_results <- function(arrays, is_for_array) {
  if (.Call(ffi_holds_active, arrays)) {
    return(arrays)
  }
  arrays[!is_for_array] <- lapply(arrays[!is_for_array], function(x) .Call(ffi_device_value, x))
  # A recording computes its results at its end.
  if (.Call(ffi_is_recording)) arrays else .Call(ffi_plain_value, arrays, TRUE)
}
