# Progress bars for long loops.

#' @return A number of seconds.
#' @noRd
clock <- function() {
  unclass(Sys.time())
}

#' A short loop never loads cli
#' @param name A string.
#' @param total A number of steps, or `NA` if that is not known.
#' @return A function of the steps that are done and a status string, which is evaluated only if it
#'   is shown. With no arguments, it ends the bar.
#' @noRd
new_progress <- function(name, total) {
  shows_from <- clock() + getOption("cli.progress_show_after", 2)
  here <- environment()
  bar <- NULL
  function(done, status) {
    if (missing(done)) {
      if (!is.null(bar)) cli::cli_progress_done(bar)
    } else if (!is.null(bar)) {
      cli::cli_progress_update(set = done, status = status, id = bar, .envir = here)
    } else if (clock() >= shows_from && !isTRUE(done >= total)) {
      bar <<- cli::cli_progress_bar(
        name, status, total = total, current = FALSE, auto_terminate = FALSE, .auto_close = FALSE,
        .envir = here
      )
      cli::cli_progress_update(set = done, id = bar, force = TRUE, .envir = here)
    }
  }
}
