# Values that live on a device and belong to a higher layer. That layer has methods for these.

#' Queues the work that a lazy value stands for
#' @param x Any R value.
#' @return The buffer that will hold it, which must not be changed, or `NULL` for any other value.
#' @noRd
start_work <- function(x) {
  UseMethod("start_work")
}

#' @export
start_work.default <- function(x) {
  NULL
}
