# Build logs, told in terms of the user's own files.

#' The logs of NVIDIA and Oclgrind ignore #line, and count the lines of the assembled text
#' @param log A string.
#' @param origins A list, from assemble_source().
#' @noRd
locate_log <- function(log, origins) {
  assembled <- if (isTRUE(origins$oclgrind)) "input\\.cl" else "<kernel>"
  found <- gregexpr(paste0(assembled, ":[0-9]+"), log)
  at <- as.numeric(sub(".*:", "", regmatches(log, found)[[1]]))
  piece <- pmax(findInterval(at, origins$start), 1)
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
  # PoCL puts "error:" before the place, and other compilers after it.
  pattern <- "(?m)^(?|error: (.+?):([0-9]+):|(.+?):([0-9]+):[0-9]+: (?:fatal )?error)"
  place <- regmatches(log, regexec(pattern, log, perl = TRUE))[[1]]
  line <- as.integer(place[3])
  at <- origins$start + line - origins$line
  ends <- c(origins$start[-1], length(assembled$lines) + 1)
  pieces <- which(origins$file == place[2] & at > origins$start & at < ends)
  if (length(pieces)) {
    list(file = place[[2]], line = line, text = paste(assembled$lines[at[pieces]], collapse = ""))
  }
}

#' @param program A program whose build failed.
#' @param status An integer: OpenCL's status.
#' @noRd
fail_build <- function(program, status) {
  recipe <- held_by(program)[[2]]
  log <- trimws(paste(unique(cl_info(program, "build_log")), collapse = "\n"))
  error <- first_error(log, recipe)
  bad_options <- status == -43
  heading <- if (bad_options) {
    paste0("This device does not take `options` (", recipe$flags, ").")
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
    log = log, file = error$file, line = error$line, code = status,
    status = if (bad_options) "CL_INVALID_BUILD_OPTIONS" else "CL_BUILD_PROGRAM_FAILURE",
    routine = "clBuildProgram"
  ))
}
