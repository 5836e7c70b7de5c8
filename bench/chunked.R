# cl_chunked() on data of ten times the memory limit. Beside it stand a hand-written loop over
# pieces, and the same work in one piece with no limit. All start and end in R's memory.
# Usage, from the project's root: Rscript bench/chunked.R [length] [rounds]

bench <- new.env()
source("bench/timing.R", bench)
settings <- bench$settings(if (bench$on_gpu) c(4e8, 3, 0) else c(4e7, 3, 0))
options(cli.progress_show_after = Inf)
limit <- 8 * settings$n / 10
x <- cl_collect(cl_runif(settings$n))
rounds <- if (bench$on_gpu) 2000 else 10
logistic <- cl_function(function(x) {
  for (k in seq_len(rounds)) x <- 3.2 * x * (1 - x)
  x
})
jobs <- list(
  summed = list(x = x, f = function(x) sum(exp(-x^2 / 2)), combine = sum),
  mapped = list(x = x, f = function(x) exp(-x^2 / 2), combine = NULL),
  looped = list(x = x, f = function(x) sum(logistic(x)), combine = sum),
  crossprod = list(
    x = matrix(x, ncol = 100), f = crossprod, combine = function(...) Reduce(`+`, list(...))
  )
)

#' @param x,f,combine As for cl_chunked().
by_hand <- function(x, f, combine) {
  size <- floor(limit / 64 / NCOL(x))
  do.call(if (is.null(combine)) c else combine, lapply(seq(1, NROW(x), size), function(first) {
    rows <- first:min(first + size - 1, NROW(x))
    cl_collect(f(cl_array(if (is.matrix(x)) x[rows, , drop = FALSE] else x[rows])))
  }))
}

work <- alist(
  ropencl = cl_chunked(x, f, combine), by_hand = by_hand(x, f, combine),
  one_piece = cl_collect(f(cl_array(x)))
)
seconds <- vapply(jobs, function(job) {
  whole <- bench$time_each(work[3], job, settings$times, 1)
  right <- eval(work$one_piece, job)
  old <- options(ropencl.memory_limit = limit)
  on.exit(options(old))
  context <- cl_context()
  with_cl(context, {
    stopifnot(all.equal(eval(work$ropencl, job), right), cl_memory()$peak <= limit)
    c(bench$time_each(work[1], job, settings$times, 0), bench$time_each(work[2], job, 1, 0), whole)
  })
}, numeric(3))
bench$report(data.frame(t(seconds)), settings)
