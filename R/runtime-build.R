# Builds programs from assembled source, and keeps those of each context.
#
# A program's *spec* is a list of what it was made from. It has a `kind`, the `flags` for the
# driver, and by its kind:
#
# * "source" and "object": the fields from assemble_source(), the `source` as the user gave it, and
#   if it is a user's all that was `given` to source_spec().
# * "linked" and "library": the specs of its objects, as `units`.
# * "binary": the fields that cl_save_program() saves.
# * "spirv": the `module`, what it `needs` of a device, and its kernels' `signatures`.
#
# Saved kernels hold their program's spec, so these names and kinds must stay as they are.

#' Build a program, or give the one that the context has for the same text and flags
#' @param context Context: a live one, in which to build.
#' @param spec List: the spec of a program or an object that has source.
#' @noRd
build_once <- function(context, spec) {
  cache <- context_store(context)
  flags <- paste(spec$kind, spec$flags)
  # R keeps one copy of each string, so that matching is by address.
  cached <- which(cache$texts == spec$text & cache$flags == flags)
  if (length(cached) && is_live(cache$programs[[cached]])) {
    return(cache$programs[[cached]])
  }
  is_started <- vapply(cache$started, function(one) identical(program_spec(one), spec), NA)
  program <- c(cache$started[is_started], list(NULL))[[1]]
  cache$started <- cache$started[!is_started]
  program <- build_or_release(program %||% unbuilt_program(context, spec))
  kept <- vapply(cache$programs, is_live, NA)
  cache$texts <- c(cache$texts[kept], spec$text)
  cache$flags <- c(cache$flags[kept], flags)
  cache$programs <- c(cache$programs[kept], list(program))
  program
}

#' Start a build that build_once() will soon be asked for, so that it runs beside others
#' @param context,spec As for build_once().
#' @noRd
build_ahead <- function(context, spec) {
  cache <- context_store(context)
  if (!spec$text %in% cache$texts) {
    program <- .Call(ffi_program_start, unbuilt_program(context, spec), spec$flags)
    cache$started <- c(utils::tail(cache$started, 15), list(program))
  }
}

#' Make a program from source, without building it
#' @param context Context: a live one, which will own the program.
#' @param spec List: the spec of a program or an object that has source.
#' @noRd
unbuilt_program <- function(context, spec) {
  text <- if (is_nvidia(context)) with_spare_parameters(spec) else spec$text
  .Call(ffi_program_new, context, text, spec)
}

#' Give each kernel without parameters one that the package hides
#'
#' NVIDIA's compiler fails on a kernel without parameters if it is to report parameters at all.
#' @param spec List: the spec of a program or an object that has source.
#' @return A string: the text for the driver.
#' @noRd
with_spare_parameters <- function(spec) {
  text <- spec$text
  if (!grepl("\\(\\s*(void\\s*)?\\)\\s*\\{", text, perl = TRUE)) {
    return(text)
  }
  code <- code_of(spec)
  pattern <- "\\b(?:__)?kernel\\b[^;{}]*?\\b\\K\\w+(?=\\s*\\(\\s*(?:void\\s*)?\\)\\s*\\{)"
  in_code <- function(pattern) paste0("(?:", comment_or_literal, ")(*SKIP)(*F)|", pattern)
  for (name in unique(regmatches(code, gregexpr(pattern, code, perl = TRUE))[[1]])) {
    declared <- paste0("((?:\\bvoid|\\)\\))\\s+", name, "\\s*\\(\\s*)(?:void)?(?=\\s*\\))")
    text <- gsub(in_code(declared), "\\1char ropencl_spare", text, perl = TRUE)
    text <- gsub(in_code(paste0("(\\b", name, "\\s*\\()(?=\\s*\\))")), "\\10", text, perl = TRUE)
  }
  text
}

#' Build a new program and give it back, or release it if the build fails
#' @param program Program: a live one that is not built, and that no one else has.
#' @noRd
build_or_release <- function(program) {
  force(program)
  on.exit(cl_release(program))
  build_program(program)
  on.exit()
  program
}

#' Build a program, or compile an object, and raise an error if that fails
#' @param program Program: a live one that is not built.
#' @noRd
build_program <- function(program) {
  spec <- program_spec(program)
  outcome <- traced_build(
    .Call(ffi_program_build, program, spec$flags, spec$kind != "object"),
    if (is_executable(program)) toString(cl_info(program, "kernel_names")) else spec$kind,
    spec$text
  )
  if (outcome$code != 0) fail_build(outcome, spec)
}

#' Raise the error for a failed build, with the log and the line of its first error
#' @param outcome List: OpenCL's `code`, its name as `status`, and the `program`, which is `NULL`
#'   where a link gave none.
#' @param spec List: the program's spec.
#' @noRd
fail_build <- function(outcome, spec) {
  log <- if (!is.null(outcome$program)) unless_broken(cl_info(outcome$program, "build_log"), "")
  log <- trimws(paste(unique(log), collapse = "\n"))
  routine <- switch(spec$kind,
    object = "clCompileProgram",
    linked = ,
    library = "clLinkProgram",
    "clBuildProgram"
  )
  error <- first_error(log, spec)
  heading <- if (endsWith(outcome$status, "OPTIONS")) {
    paste0("This device does not take `options` (", spec$flags, ").")
  } else if (routine == "clLinkProgram") {
    "The programs do not link. Each function that they call must be defined exactly once."
  } else if (is.null(error)) {
    "The program does not build."
  } else {
    text <- trimws(error$text)
    paste0(
      "The program does not build: see line ", error$line, " of `", error$file, "`.",
      if (!grepl("#error", text, fixed = TRUE)) paste0("\n  ", substr(text, 1, 200))
    )
  }
  shown <- if (nchar(log) > 4000) paste(substr(log, 1, 4000), "... (see field `log`)") else log
  fail("build", heading, "\n", shown, fields = list(
    log = log, file = error$file, line = error$line, code = outcome$code, status = outcome$status,
    routine = routine
  ))
}
