#' Work through more data than a device holds
#'
#' `cl_chunked()` cuts a vector into pieces, or a matrix into blocks of rows, gives each to `f` as a
#' device array, and joins the results in order. While the device works on one piece, the next is
#' uploaded. A long job shows a progress bar.
#'
#' @section Pieces:
#' Without `size`, a piece takes an eighth of the device's free memory, and at most 256 MB. If `f`
#' runs out of memory on it even so, pieces are halved and `f` is called again. So give `size` if
#' the result depends on where the cuts fall.
#'
#' Each piece has its own stream of random numbers, for R's generators and for [cl_runif()] and its
#' kin. With a given `size`, results under [set.seed()] are the same with any number of workers, or
#' none.
#'
#' @section Workers:
#' Each worker uses its own current device: see [cl_assign_devices()]. It needs ropencl installed,
#' but not attached. `f` takes along the variables that it names, global ones too, and the options
#' of ropencl that are set here. Other options, S3 methods that are defined globally, and variables
#' whose names are computed stay behind. Warnings and messages come back.
#'
#' After Ctrl-C or an error, the call waits for a socket cluster's running pieces, whose replies
#' would otherwise reach its next user. A second Ctrl-C ends that wait, with a warning.
#'
#' @section Errors:
#' An error in `f` keeps its class. Its message starts with the piece, whose number is in the field
#' `piece`; any position in the rest of the message counts within that piece. A worker that dies
#' gives a `ropencl_state_error` of the same form.
#'
#' @param x A numeric or logical vector or matrix, or a [cl_array()]. Or a data frame, whose blocks
#'   are matrices. Or a sparse matrix, whose blocks are [cl_sparse()].
#' @param f A function of a piece, or its name. Arrays in its result, also inside lists, are
#'   collected.
#' @param combine A function, or its name. One whose first argument is `...`, such as `cbind`, `sum`
#'   or `list`, gets all the results at once. One of two arguments, such as `"+"`, gets them in
#'   turn, as from [Reduce()]. One of one argument gets their list. `NULL` is `rbind` if the
#'   results are matrices or data frames, and otherwise `c`.
#' @param size A whole number: the elements or rows in each piece but the last. Or `NULL`.
#' @param cluster A cluster from [parallel::makeCluster()], `parallelly::makeClusterPSOCK()` or
#'   `mirai::make_cluster()`; `"future"` for the workers of the current `future::plan()`; `"mirai"`
#'   for the current `mirai::daemons()`. In `cl_chunked()`, `NULL` works in this process.
#' @param ... Further arguments of `f`, by name.
#' @param type A string or `NULL`: the type of the pieces, as in [cl_array()].
#' @return What `combine` gives.
#' @examplesIf cl_available()
#' x <- runif(1e5)
#' head(cl_chunked(x, function(piece) sqrt(piece) + 1, size = 3e4))
#' cl_chunked(x, sum, combine = sum, size = 3e4)
#'
#' m <- matrix(x, ncol = 4)
#' cl_chunked(m, crossprod, combine = "+", size = 1e4)
#' dim(cl_chunked(m, function(block, w) block %*% w, size = 1e4, w = diag(4)))
#' @export
cl_chunked <- function(x, f, combine = NULL, size = NULL, cluster = NULL, ..., type = NULL) {
  check_given(c("x", "f"))
  x <- as_divisible(x)
  task <- list(
    f = as_function(f, "f", parent.frame()), further = list(...),
    type = if (!is.null(type)) as_array_type(type), may_split = is.null(size)
  )
  check_none_captured(task$f, match.call(function(...) NULL), ...names())
  join <- if (is.null(combine)) join_usually else as_joiner(combine, parent.frame())
  if (!is.null(size)) size <- as_whole_number(size, "size", 1)
  engine <- if (!is.null(cluster)) as_engine(cluster)
  progress <- new_progress("Pieces", NROW(x))
  on.exit(progress())
  join(if (is.null(engine)) {
    place <- list(stream = new_stream(), advance = parallel::nextRNGStream, before = 0)
    work_through(x, task, size, place, progress)
  } else {
    explaining_wait(engine, spread_over(engine, x, task, size, progress))
  })
}

#' R would take `s = 2` for `size`, though it is meant for `f`
#' @param f A function.
#' @param call A call of cl_chunked(), with its arguments named as they were given.
#' @param passed A character vector: the names in `...`.
#' @noRd
check_none_captured <- function(f, call, passed) {
  own <- names(formals(cl_chunked))
  captured <- intersect(setdiff(names(call), c(own, passed)), names(formals(f)))
  if (length(captured)) {
    full <- own[startsWith(own, captured[[1]])][[1]]
    fail(
      "argument", "R takes `", captured[[1]], "` for `", full, "`, so it would not reach `f`. ",
      "Give `", full, "` by its full name, even as `NULL`."
    )
  }
}

#' @param x What as_divisible() gives.
#' @param task A list: `f`, its `further` arguments, the `type`, and whether it `may_split` pieces.
#' @param size A number, or `NULL`.
#' @param place A list: the first piece's `stream`, a function to `advance` that, the rows `before`
#'   these, and the `number` that all its pieces go by, or `NULL`.
#' @param progress A function, from new_progress().
#' @return A list of the collected results.
#' @noRd
work_through <- function(x, task, size, place, progress) {
  context <- if (is_on_device(x)) context_of(typed_part(x)) else cl_current()
  free <- free_bytes(context, NROW(x) * row_bytes(x))
  size <- size %||% fitting_rows(x, free)
  supply <- new_supply(x, task$type, context, free)
  f <- task$f
  run <- do.call(function(...) function(piece) f(piece, ...), task$further, quote = TRUE)
  results <- list()
  done <- 0
  while (done < NROW(x) || length(results) == 0) {
    count <- min(size, NROW(x) - done)
    outcome <- naming_piece(
      place$number %||% (length(results) + 1), place$before + done, count, x,
      unless_short_of_memory(task$may_split && count > 1, {
        piece <- supply$take(done, count)
        while_device_works(
          function() supply$prepare(done + count, min(size, NROW(x) - done - count)),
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

#' @param may_fail A flag.
#' @param code An expression.
#' @return A list of its value, or `NULL` if it may run out of memory, and does.
#' @noRd
unless_short_of_memory <- function(may_fail, code) {
  if (may_fail) tryCatch(list(code), ropencl_memory_error = function(error) NULL) else list(code)
}

#' @param number,before,count Numbers: a piece, the rows before it, and its own.
#' @param x What as_divisible() gives.
#' @param code An expression, whose errors are to name the piece.
#' @noRd
naming_piece <- function(number, before, count, x, code) {
  withCallingHandlers(code, error = function(error) {
    span <- sprintf("%.0f to %.0f", before + 1, before + count)
    unit <- if (length(dim(x)) == 2) "rows" else "elements"
    error$message <- sprintf("Piece %.0f (%s %s): %s", number, unit, span, error$message[1])
    error$piece <- whole_or_double(number)
    stop(error)
  })
}

#' @param x Any R value.
#' @return The same, with nothing on a device.
#' @noRd
collected <- function(x) {
  x <- cl_collect(x)
  if (!is.list(x) || is.data.frame(x)) {
    return(x)
  }
  `attributes<-`(lapply(unclass(x), collected), attributes(x))
}

#' @return A seed of L'Ecuyer's generator, drawn from the current one.
#' @noRd
new_stream <- function() {
  # The first number also names R's default ways to draw normals and samples.
  c(10407L, 1L + as.integer(stats::runif(6) * 2^30))
}

#' @param stream An integer vector, for `.Random.seed`.
#' @param code An expression.
#' @noRd
with_stream <- function(stream, code) {
  home <- globalenv()
  # The kind of generator is put back only by way of a seed.
  if (is.null(home$.Random.seed)) stats::runif(1)
  own <- home$.Random.seed
  on.exit(home$.Random.seed <- own)
  home$.Random.seed <- stream
  code
}
