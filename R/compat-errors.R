# Errors in the terms of ROpenCL's functions.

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
  in_terms_of(code, c(...))
}
