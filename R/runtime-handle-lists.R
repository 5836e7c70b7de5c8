# Lists of handles, and the classed lists of platforms and devices.

#' Tell for each handle whether it is in another list
#' @param handles,others Lists: the handles to look for, and those to look in.
#' @noRd
among <- function(handles, others) {
  vapply(handles, function(handle) any(vapply(others, identical, NA, handle)), NA)
}

#' Give a list of devices the class that prints it as a table
#' @param devices List: device handles, or `NULL` for none.
#' @noRd
device_list <- function(devices) {
  structure(as.list(unclass(devices)), class = c("cl_device_list", "list"))
}

#' @export
`[.cl_device_list` <- function(x, i) {
  chosen <- unclass(x)[i]
  if (any(vapply(chosen, is.null, NA))) {
    fail_argument("i", paste("within the list, whose length is", length(x)), i)
  }
  structure(chosen, class = class(x))
}

#' @export
`[.cl_platform_list` <- `[.cl_device_list`
