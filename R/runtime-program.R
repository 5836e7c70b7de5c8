#' Build a program
#'
#' The same source, included files and options build once for each context: a later call gives the
#' same program, until that is released. A build that succeeds is silent, and its log is in
#' `cl_info(program, "build_log")`. One that fails raises a `ropencl_build_error` with the log and
#' the line in your own file.
#'
#' @section Files:
#' Files may be in UTF-8, Latin-1 or UTF-16, with or without a byte-order mark, and with any line
#' endings. Source may take up to 64 MB.
#'
#' `#include` looks beside the including file, or for `source` in the working directory, and then
#' in `include`. The package's own headers need no `include`: see [kernel-headers]. Includes may
#' nest 200 deep, and number 20,000 in all.
#'
#' A file's name may come from a macro, and a file may include itself. Either takes a small extra
#' build or a few, 32 at most, in which the context's first device decides what is included. A
#' saved kernel keeps those files.
#'
#' @section Defines:
#' Each becomes a `#define` line, never a build option. A string is taken as it is, and must stay
#' within its line. A name may have parameters, as in `"SQUARE(x)"`. A flag is `1` or `0`.
#'
#' A whole number is a C integer, so that it can size an array. C then divides and overflows it as
#' an integer: for arithmetic, write `"1e5"` or `"2.0"`. A fraction is a `double` where the device
#' has fp64: beside `float` values, write `"2.5f"`.
#'
#' @param source A character vector of OpenCL C: one string, or lines. Or `NULL`.
#' @param file A string: the path of a source file, in place of `source`. Or `NULL`.
#' @param options A character vector of OpenCL's build options, such as `"-cl-fast-relaxed-math"`,
#'   or `NULL`. `-D` and `-I` act as `defines` and `include`. An unknown option is an error.
#' @param defines A named list or vector of strings, numbers and flags, or `NULL`.
#' @param include A character vector of folders, or `NULL`.
#' @param context A context, or a device for its context.
#' @return A program, for [cl_kernel()].
#' @seealso [cl_compile()], [cl_save_program()] and [cl_spirv()] for other ways to a program.
#' @examplesIf cl_available()
#' program <- cl_program(
#'   "kernel void up(global T *x) { x[get_global_id(0)] += STEP; }
#'    kernel void down(global T *x) { x[get_global_id(0)] -= STEP; }",
#'   defines = list(T = "int", STEP = 10)
#' )
#' cl_kernel(program, "up")(1:3)$x
#' @export
cl_program <- function(source = NULL, file = NULL, options = NULL, defines = NULL, include = NULL,
                       context = cl_current()) {
  main <- read_main_source(source, file)
  context <- as_context(context)
  build_once(context, source_spec(main, context, options, defines, include))
}

#' Check the options, and assemble the source into a program's spec
#' @param main List: the main source, from read_main_source().
#' @param context Context: where the program is to be built.
#' @param options,defines,include Any R values: the user's arguments of these names, not yet
#'   checked.
#' @return A list: the spec, as described in R/runtime-build.R.
#' @noRd
source_spec <- function(main, context, options = NULL, defines = NULL, include = NULL) {
  check_live(context, "context")
  given <- list(main = main, options = options, defines = defines, include = include)
  options <- parse_options(options, context)
  assembled <- assemble_source(
    source_unit(split_lines(main$text), main$label, main$path),
    c(define_lines(options$defines, "options", context), define_lines(defines, "defines", context)),
    include_folders(c(as_strings(include, "include"), options$include, own_headers())),
    function(probe) run_preprocessor_probe(probe, context, options$flags)
  )
  assembled$origins$oclgrind <- grepl("Oclgrind", info_or(first_device(context), "name", ""))
  # Oclgrind's reports quote source by its line number, which a #line would put out by one.
  if (length(assembled$origins$start) == 1 && assembled$origins$oclgrind) {
    assembled <- without_line_marker(assembled)
  }
  c(assembled, list(flags = options$flags, source = main$text, kind = "source", given = given))
}

#' Give the folder of the headers that the package offers to kernels
#' @noRd
own_headers <- function() {
  system.file("kernels", "include", package = "ropencl")
}

#' Read a program's main source, from text or from a file
#' @param source,file Any R values: the user's arguments of these names, not yet checked.
#' @return A list of its `text` in UTF-8, its `label` for messages, and its `path` or `NA`.
#' @noRd
read_main_source <- function(source, file) {
  if (is.null(source) == is.null(file)) {
    fail("argument", "Give either `source`, the text of a program, or `file`, its path.")
  }
  main <- if (is.null(file)) {
    list(text = source_from_text(source), label = "source", path = NA_character_)
  } else {
    if (!is_string(file)) fail_argument("file", "one string", file)
    if (!is_file(native_path(file))) fail_argument("file", "the path of an existing file", file)
    path <- normalizePath(native_path(file), "/", mustWork = FALSE)
    text <- source_from_file(path, paste0("`file` (", describe(file), ")"))
    list(text = text, label = as_utf8(basename(path)), path = path)
  }
  if (!grepl("\\S", main$text, perl = TRUE, useBytes = TRUE)) {
    fail("argument", if (is.null(file)) "`source`" else "`file`", " holds no text.")
  }
  if (is.null(file) && grepl("^[^\n;{#]+\\.(cl|ocl|c|h)$", main$text, useBytes = TRUE)) {
    fail("argument", "`source` is ", describe(source), ", which looks like a path. Use `file =`.")
  }
  main
}
