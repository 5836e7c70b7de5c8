# Build logs, told in terms of the user's own files.

#' The logs of NVIDIA and Oclgrind ignore #line, and count the lines of the assembled text
#' @param log A string.
#' @param origins A list, from assemble_source().
#' @noRd
locate_log <- function(log, origins) {
  if (is.null(origins)) {
    return(log)
  }
  assembled <- if (isTRUE(origins$oclgrind)) "input\\.cl" else "<kernel>"
  found <- gregexpr(paste0(assembled, ":[0-9]+"), log)
  at <- as.numeric(sub(".*:", "", regmatches(log, found)[[1]]))
  piece <- base::pmax(findInterval(at, origins$start), 1)
  line <- as.integer(origins$line[piece] + at - origins$start[piece])
  regmatches(log, found) <- list(paste(origins$file[piece], line, sep = ":"))
  log
}

#' @param log A string, from locate_log().
#' @param assembled A list, from assemble_source().
#' @return A list of the `file`, `line` and `text` of the first error, or `NULL`.
#' @noRd
first_error <- function(log, assembled) {
  origins <- assembled$origins
  if (is.null(origins)) {
    return(NULL)
  }
  # PoCL puts "error:" before the place, and other compilers after it.
  pattern <- "(?m)^(?|error: (.+?):([0-9]+):|(.+?):([0-9]+):[0-9]+: (?:fatal )?error)"
  place <- regmatches(log, regexec(pattern, log, perl = TRUE))[[1]]
  line <- as.integer(place[3])
  at <- origins$start + line - origins$line
  ends <- c(origins$start[-1], length(assembled$lines) + 1)
  pieces <- which(origins$file == place[2] & at > origins$start & at < ends)
  if (length(pieces)) {
    # A file may have been included several times.
    texts <- assembled$lines[at[pieces]]
    list(file = place[[2]], line = line, text = texts[[which.max(nchar(texts))]])
  }
}

build_faults <- data.frame(
  code = c(-11L, -43L, -15L, -66L, -17L, -67L),
  status = paste0("CL_", c(
    "BUILD_PROGRAM_FAILURE", "INVALID_BUILD_OPTIONS", "COMPILE_PROGRAM_FAILURE",
    "INVALID_COMPILER_OPTIONS", "LINK_PROGRAM_FAILURE", "INVALID_LINKER_OPTIONS"
  ))
)

#' @param program A program whose build failed, or `NULL` where a link gave none.
#' @param status An integer: OpenCL's status.
#' @param recipe A list: the program's recipe.
#' @noRd
fail_build <- function(program, status, recipe) {
  log <- if (!is.null(program)) unless_broken(cl_info(program, "build_log"), "")
  log <- trimws(paste(unique(log), collapse = "\n"))
  routine <- switch(recipe$kind,
    object = "clCompileProgram",
    linked = ,
    library = "clLinkProgram",
    "clBuildProgram"
  )
  fault <- build_faults$status[match(status, build_faults$code)]
  error <- first_error(log, recipe)
  heading <- if (endsWith(fault, "OPTIONS")) {
    paste0("This device does not take `options` (", recipe$flags, ").")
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
    log = log, file = error$file, line = error$line, code = status, status = fault,
    routine = routine
  ))
}
