# Build logs, told in terms of the user's own files.

#' Turn the places in a build log into lines of the user's own files
#'
#' The logs of NVIDIA and Oclgrind ignore #line, and count the lines of the assembled text.
#' @param log String: the driver's log.
#' @param origins List: where each piece of the text came from, as from assemble_source(). `NULL`
#'   leaves the log as it is.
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

#' Find the line of source at a log's first error
#' @param log String: the build log, from locate_log().
#' @param assembled List: the text that was built, from assemble_source().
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
