# The loop over pieces, which runs in the calling process or on a worker.

#' Run a task on each piece of the data, in this process
#' @param x Vector or matrix: the data, from as_divisible().
#' @param task List: `f`, its `further` arguments, the `type`, and whether it `may_split` pieces.
#' @param size Number: the rows in a piece, or `NULL` for as many as fit.
#' @param place List: the first piece's `stream`, a function to `advance` that, the rows `before`
#'   these, and the `number` that all its pieces go by, or `NULL`.
#' @param progress Function: takes the rows that are done, as from new_progress().
#' @return A list of the collected results.
#' @noRd
run_pieces <- function(x, task, size, place, progress) {
  context <- if (is_on_device(x)) context_of(typed_part(x)) else cl_current()
  free <- free_bytes(context, NROW(x) * row_bytes(x))
  size <- size %||% fitting_rows(x, free)
  prefetcher <- new_prefetcher(x, task$type, context, free)
  f <- task$f
  run <- do.call(function(...) function(piece) f(piece, ...), task$further, quote = TRUE)
  results <- list()
  done <- 0
  while (done < NROW(x) || length(results) == 0) {
    count <- min(size, NROW(x) - done)
    outcome <- naming_piece(
      place$number %||% (length(results) + 1), place$before + done, count, x,
      unless_short_of_memory(task$may_split && count > 1, {
        piece <- prefetcher$take(done, count)
        with_idle_callback(
          function() prefetcher$prepare(done + count, min(size, NROW(x) - done - count)),
          with_stream(place$stream, with_cl(context, collected(run(piece))))
        )
      })
    )
    piece <- NULL
    if (is.null(outcome)) {
      size <- ceiling(count / 2)
      next
    }
    results[length(results) + 1] <- outcome
    place$stream <- place$advance(place$stream)
    done <- done + count
    progress(done, "")
  }
  results
}

#' Run code, and catch its running out of device memory
#' @param may_fail Flag: whether to catch that error.
#' @param code Expression: the work on one piece.
#' @return A list of its value, or `NULL` if it may run out of memory, and does.
#' @noRd
unless_short_of_memory <- function(may_fail, code) {
  if (may_fail) tryCatch(list(code), ropencl_memory_error = function(error) NULL) else list(code)
}

#' Run code, and start the message of any error with the piece that it is for
#' @param number,before,count Numbers: a piece, the rows before it, and its own.
#' @param x Vector or matrix: the data, from as_divisible().
#' @param code Expression: the work on that piece.
#' @noRd
naming_piece <- function(number, before, count, x, code) {
  withCallingHandlers(code, error = function(error) {
    span <- sprintf("%.0f to %.0f", before + 1, before + count)
    unit <- if (length(dim(x)) == 2) "rows" else "elements"
    error$message <- sprintf("Piece %.0f (%s %s): %s", number, unit, span, error$message[1])
    error$piece <- integer_if_fits(number)
    stop(error)
  })
}

#' Download every array in a result, also inside lists
#' @param x Any R value: the result of one piece.
#' @noRd
collected <- function(x) {
  x <- cl_collect(x)
  if (!is.list(x) || is.data.frame(x)) {
    return(x)
  }
  `attributes<-`(lapply(unclass(x), collected), attributes(x))
}
