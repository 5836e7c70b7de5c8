# The time for each operation of a long graph, which must not grow with the graph. The arrays are
# short, so it is all building, scheduling and launching.
# Usage, from the project's root: Rscript bench/schedule.R

library(ropencl, warn.conflicts = FALSE)

# Each makes a graph of about `count` operations on `x`.
graphs <- list(
  `one chain` = function(x, count) {
    for (i in seq_len(count / 2)) x <- x * 0.5 + 1
    x
  },
  `two arrays that update each other` = function(x, count) {
    y <- x
    for (i in seq_len(count / 4)) {
      x <- x + y * 0.01
      y <- y - x * 0.01
    }
    x + y
  },
  `row sums that feed back` = function(x, count) {
    for (i in seq_len(count / 3)) x <- x / rowSums(x) + 1
    x
  },
  `a tree of sums` = function(x, count) {
    half <- function(count) if (count <= 1) x * 2 else half(count %/% 2) + half(count - count %/% 2)
    half(count / 2)
  }
)

#' Give the µs for each operation, in the fastest of some runs that follow one which builds
#' @param work A function of an array and a count, from `graphs`.
#' @param count Number: the operations.
per_operation <- function(work, count) {
  x <- cl_array(matrix(runif(64), 8))
  once <- function() {
    start <- Sys.time()
    cl_collect(work(x, count))
    as.double(Sys.time() - start, units = "secs")
  }
  once()
  1e6 * min(replicate(7, once())) / count
}

cat(format(cl_device()), "\n")
print(t(vapply(graphs, function(work) {
  c(`1e3` = per_operation(work, 1000L), `1e4` = per_operation(work, 10000L),
    `jit 1e3` = per_operation(cl_jit(work), 1000L), `jit 1e4` = per_operation(cl_jit(work), 10000L))
}, numeric(4))), digits = 2)
