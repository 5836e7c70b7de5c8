# Tells how far a program has been built.

#' Tell whether a program's build has succeeded on every device
#' @param program Program: a live one, to ask about.
#' @noRd
is_built <- function(program) {
  all(ask(query_table()$program$build_status, program)[[1]] == "success")
}

#' Tell whether a program's kernels can run, as those of an object or a library cannot
#' @param program Program: a live one, to ask about.
#' @noRd
is_executable <- function(program) {
  !program_spec(program)$kind %in% c("object", "library") && is_built(program)
}

#' Raise an error unless a program's kernels can run
#' @param program Program: the argument to check, which is live.
#' @param name String: the argument's name, for errors.
#' @noRd
check_executable <- function(program, name) {
  if (!is_built(program)) {
    fail("argument", "`", name, "` is a program that is not built. Call `buildProgram()` first.")
  }
  if (!is_executable(program)) {
    fail("argument", "`", name, "` is an object or a library. `cl_link()` makes it a program.")
  }
}
