# Errors in the terms of ROpenCL's functions.

#' Run the body of one of ROpenCL's functions, with errors that name its arguments
#' @param code Expression: the body.
#' @param ... Strings: what the function calls each of the runtime's arguments, named by those.
#' @noRd
in_ropencl_terms <- function(code, ...) {
  frame <- parent.frame()
  parameters <- formals(sys.function(sys.parent()))
  for (name in setdiff(names(parameters)[vapply(parameters, is.name, NA)], "...")) {
    if (eval(call("missing", as.name(name)), frame)) fail_missing(name)
    # Errors from the caller's own expressions keep their wording.
    get(name, frame)
  }
  in_terms_of(code, c(...))
}
