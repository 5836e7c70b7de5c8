# Tells how far a program has been built.

#' @param program A live program.
#' @noRd
is_built <- function(program) {
  all(ask(query_table()$program$build_status, program)[[1]] == "success")
}

#' @param program A live program.
#' @noRd
is_executable <- function(program) {
  !program_spec(program)$kind %in% c("object", "library") && is_built(program)
}

#' @param program A live program, given for the argument `name`.
#' @param name A string.
#' @noRd
check_executable <- function(program, name) {
  if (!is_built(program)) {
    fail("argument", "`", name, "` is a program that is not built. Call `buildProgram()` first.")
  }
  if (!is_executable(program)) {
    fail("argument", "`", name, "` is an object or a library. `cl_link()` makes it a program.")
  }
}
