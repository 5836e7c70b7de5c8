# Progress bars for long loops.

#' Give the time of day in seconds
#' @noRd
clock <- function() {
  unclass(Sys.time())
}

#' Start a progress bar, which shows only once the loop has run for a while
#'
#' So a short loop never loads cli.
#' @param name String: the bar's label.
#' @param total Number: how many steps there are, or `NA` if that is not known.
#' @return A function of the steps that are done and a status string, which is evaluated only if it
#'   is shown. With no arguments, it ends the bar.
#' @noRd
new_progress <- function(name, total) {
  began <- clock()
  shows_from <- began + getOption("cli.progress_show_after", 2)
  here <- environment()
  bar <- NULL
  function(done, status) {
    shown <- function() trimws(paste(status, time_text(clock() - began, done, total)))
    if (missing(done)) {
      if (!is.null(bar)) cli::cli_progress_done(bar)
    } else if (!is.null(bar)) {
      cli::cli_progress_update(set = done, status = shown(), id = bar, .envir = here)
    } else if (clock() >= shows_from && !isTRUE(done >= total)) {
      bar <<- cli::cli_progress_bar(
        name, shown(), total = total, current = FALSE, auto_terminate = FALSE, .auto_close = FALSE,
        format = if (is.na(total)) {
          "{cli::pb_spin} {cli::pb_name}{cli::pb_current} done | {cli::pb_status}"
        } else {
          "{cli::pb_name}{cli::pb_bar} {cli::pb_percent} | {cli::pb_status}"
        },
        .envir = here
      )
      cli::cli_progress_update(set = done, id = bar, force = TRUE, .envir = here)
    }
  }
}

#' Say how long is left, or else how long the loop has run
#'
#' cli would count from the time at which the bar first shows.
#' @param seconds,done Numbers: the time and the steps so far.
#' @param total As for new_progress().
#' @return A string.
#' @noRd
time_text <- function(seconds, done, total) {
  if (is.na(total) || done == 0) {
    sprintf("after %.0f s", seconds)
  } else {
    sprintf("%.0f s left", seconds * (total - done) / done)
  }
}
