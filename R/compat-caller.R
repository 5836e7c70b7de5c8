# ROpenCL's functions change their callers' variables. These find the variable that was meant.

#' Set the variable that a name means in a frame, or make one there
#' @param name String: the variable's name.
#' @param value Any R value: its new value.
#' @param frame Environment: where the search for it starts.
#' @noRd
rebind <- function(name, value, frame) {
  home <- frame
  while (!identical(home, emptyenv()) && !exists(name, home, inherits = FALSE)) {
    # Attached packages' variables are not the caller's.
    home <- if (identical(home, topenv(frame))) emptyenv() else parent.env(home)
  }
  if (identical(home, emptyenv()) || bindingIsLocked(name, home)) home <- frame
  tryCatch(assign(name, value, envir = home), error = function(error) {
    fail("argument", "The variable `", name, "` is locked, so it cannot take the result.")
  })
}

#' Tell whether an expression is a name, or a part of one such as `x$a[[i]]`
#' @param written Expression: an argument, as the caller wrote it.
#' @noRd
is_place <- function(written) {
  is.name(written) || (
    is.call(written) && length(written) == 3 && deparse(written[[1]])[[1]] %in% c("$", "[[") &&
      is_place(written[[2]]) && !is.call(written[[3]])
  )
}

#' Set each variable that a vector was passed down through
#'
#' This has the effect that writing in place would have had.
#' @param frame Environment: the frame of the function that got the vector.
#' @param written Expression: how that function's caller wrote it.
#' @param value Vector: the changed copy.
#' @noRd
assign_in_callers <- function(frame, written, value) {
  while (is_place(written)) {
    frame <- calling_environment(frame, written)
    root <- all.vars(written)[[1]]
    if (is.call(written)) {
      changed <- eval(call("{", call("<-", written, value), as.name(root)), new.env(parent = frame))
      return(rebind(root, changed, frame))
    }
    # For an argument of the caller, this is how its own caller wrote it.
    earlier <- do.call(substitute, list(written, frame))
    passed_on <- !identical(frame, globalenv()) && exists(root, frame, inherits = FALSE) &&
      is_place(earlier) && !eval(call("missing", written), frame)
    rebind(root, value, frame)
    written <- if (passed_on) earlier
  }
}
