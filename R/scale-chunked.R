#' Work through more data than a device holds
#'
#' `cl_chunked()` cuts a vector into pieces, or a matrix into blocks of rows, gives each to `f` as a
#' device array, and joins the results in order. While the device works on one piece, the next is
#' uploaded. A long job shows a progress bar.
#'
#' @section Pieces:
#' `f` sees only its piece. So `cl_chunked(x, colSums)` gives each piece's sums, and needs
#' `combine = "+"` to give those of `x`.
#'
#' A piece also has only its own groups. To add up sums by group, fix the levels and give the
#' missing ones 0: `cl_tapply(block[, 1], factor(block[, 2], 1:12), sum, default = 0)`. There is a
#' warning if `"+"` adds results whose dimnames differ.
#'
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
#' gives a `ropencl_state_error` of the same form. An error in `combine` keeps its class too, and is
#' also a `ropencl_argument_error`.
#'
#' @param x A numeric, logical or complex vector or matrix, or a [cl_array()]. Or a data frame,
#'   whose blocks are matrices. Or a sparse matrix, whose blocks are [cl_sparse()].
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
    run_pieces(x, task, size, place, progress)
  } else {
    explaining_wait(engine, run_on_workers(engine, x, task, size, progress))
  })
}

#' Raise an error if R has matched an argument for `f` to one of cl_chunked()'s
#'
#' R would take `s = 2` for `size`, though it is meant for `f`.
#' @param f Function: the user's function of a piece.
#' @param call Call: that of cl_chunked(), with its arguments named as they were given.
#' @param passed Character vector: the names in `...`.
#' @noRd
check_none_captured <- function(f, call, passed) {
  own <- names(formals(cl_chunked))
  captured <- intersect(setdiff(names(call), c(own, passed)), names(formals(f)))
  if (length(captured)) {
    full <- setdiff(own[startsWith(own, captured[[1]])], names(call))[[1]]
    fail(
      "argument", "R takes `", captured[[1]], "` for `", full, "`, so it would not reach `f`. ",
      "Give `", full, "` by its full name, even as `NULL`."
    )
  }
}
