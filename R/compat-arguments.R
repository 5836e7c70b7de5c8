# Checks for ROpenCL's functions, and errors in their own terms.

#' Runs the body of one of ROpenCL's functions
#' @param code An expression.
#' @param ... Strings, named by runtime arguments: what the function calls each.
#' @noRd
in_ropencl_terms <- function(code, ...) {
  frame <- parent.frame()
  parameters <- formals(sys.function(sys.parent()))
  for (name in setdiff(names(parameters)[vapply(parameters, is.name, NA)], "...")) {
    if (eval(call("missing", as.name(name)), frame)) fail_missing(name)
    # Errors from the caller's own expressions keep their wording.
    get(name, frame)
  }
  renamed <- c(...)
  withCallingHandlers(code, ropencl_error = function(error) {
    if (!inherits(error, "ropencl_build_error")) {
      for (name in names(renamed)) {
        error$message <- gsub(quoted(name), quoted(renamed[[name]]), error$message, fixed = TRUE)
      }
    }
    stop(error)
  })
}

#' @param x Any R value, given for the argument `name`.
#' @param kind A string: the kind of live handle that it must be.
#' @param name A string.
#' @noRd
as_handle <- function(x, kind, name) {
  if (handle_kind(x) != kind) fail_argument(name, paste0("a cl_", kind), x)
  held_by(x, name)
  x
}

#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @param least,most Numbers.
#' @noRd
as_whole_number <- function(x, name, least = 0, most = 2^53) {
  count <- as_counts(x, least)
  if (length(count) != 1 || count > most) {
    range <- if (most < 2^53) sprintf("to %.0f", most) else "up"
    fail_argument(name, paste("one whole number from", least, range), x)
  }
  count
}
