#' Compile and link in separate steps
#'
#' `cl_compile()` compiles source that may call functions which it only declares. `cl_link()` joins
#' such objects into a program, or into a library that can be linked again.
#'
#' No driver checks that a declaration matches its definition, and a mismatch can crash R.
#' `cl_link()` refuses those that are plain from the text, but cannot see through typedefs and
#' macros: declare each function once, in a header that all objects include.
#'
#' @inheritParams cl_program
#' @param ... Objects from `cl_compile()` and libraries from `cl_link()`, or lists of them, all of
#'   one context.
#' @param library A flag: whether to make a library, not a program with kernels that can run.
#' @return A program. Only a linked one that is no library goes to [cl_kernel()].
#' @examplesIf cl_available()
#' maths <- cl_compile("int square(int x) { return x * x; }")
#' main <- cl_compile("
#'   int square(int x);
#'   kernel void squares(global int *x) { x[get_global_id(0)] = square(x[get_global_id(0)]); }")
#' cl_kernel(cl_link(main, maths))(1:4)$x
#' @export
cl_compile <- function(source = NULL, file = NULL, options = NULL, defines = NULL, include = NULL,
                       context = cl_current()) {
  main <- read_main_source(source, file)
  context <- as_context(context)
  spec <- source_spec(main, context, options, defines, include)
  spec$kind <- "object"
  if (spec$origins$oclgrind && length(symbols_of(spec)$externs)) {
    fail("device", "Oclgrind crashes on an `extern` variable. Reach it through a function.")
  }
  build_once(context, spec)
}

#' @rdname cl_compile
#' @export
cl_link <- function(..., library = FALSE) {
  library <- as_flag(library, "library")
  inputs <- unlist(lapply(unname(list(...)), function(x) if (is.list(x)) x else list(x)), FALSE)
  if (length(inputs) == 0) fail("argument", "`...` is empty. Give objects from `cl_compile()`.")
  units <- unlist(lapply(unname(inputs), units_of), recursive = FALSE)
  texts <- vapply(units, function(unit) paste(unit$flags, unit$text), "")
  if (anyDuplicated(texts)) fail("argument", "`...` has one object twice, perhaps in a library.")
  if (!library) check_symbols(units)
  spec <- list(
    kind = if (library) "library" else "linked", units = units,
    flags = if (library) "-create-library" else ""
  )
  context <- ancestor(inputs[[1]], "context")
  # This is no option for linking by the standard, but PoCL tells no parameters without it.
  flags <- if (library) spec$flags else "-cl-kernel-arg-info"
  link <- function(flags) {
    traced_build(.Call(ffi_program_link, context, inputs, flags, spec), spec$kind, NULL)
  }
  outcome <- link(flags)
  if (outcome$status %in% c("CL_INVALID_BUILD_OPTIONS", "CL_INVALID_LINKER_OPTIONS")) {
    outcome <- link(spec$flags)
  }
  if (outcome$code != 0) {
    on.exit(if (!is.null(outcome$program)) cl_release(outcome$program))
    fail_build(outcome, spec)
  }
  outcome$program
}

#' Check an input of cl_link(), and list the specs of the objects in it
#' @param input Any R value: one of the user's objects or libraries, not yet checked.
#' @noRd
units_of <- function(input) {
  spec <- if (handle_kind(input) == "program") program_spec(input, "...")
  if (!isTRUE(spec$kind %in% c("object", "library"))) {
    fail_argument("...", "objects from cl_compile(), or libraries of them", input)
  }
  spec$units %||% list(spec)
}
