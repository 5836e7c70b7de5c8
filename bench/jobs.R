# Whole jobs, from job-list.R. On a GPU whose python3 has them they run beside JAX and CuPy, and
# elsewhere beside base R. Each result is first checked against base R at a small size.
# Usage, from the project's root: Rscript bench/jobs.R [--unchecked] [--alone] [pattern]

bench <- new.env()
source("bench/timing.R", bench)
options(cli.progress_show_after = Inf)
arguments <- commandArgs(TRUE)
pattern <- c(grep("^--", arguments, invert = TRUE, value = TRUE), ".")[[1]]
jobs <- source("bench/job-list.R", new.env())$value
jobs <- Filter(function(job) grepl(pattern, job$name, perl = TRUE), jobs)

# In these, a job runs in base R. It draws what the device does, so that the results are the same.
in_base_r <- c(
  lapply(mget(c("cl_rnorm", "cl_runif", "cl_rpois", "cl_sample"), inherits = TRUE), function(draw) {
    function(...) cl_collect(draw(...))
  }),
  cl_objective = function(f) {
    step <- function(x, i, by) f(replace(x, i, x[[i]] + by))
    slope <- function(i, x) (step(x, i, 1e-5) - step(x, i, -1e-5)) / 2e-5
    list(fn = f, gr = function(x) vapply(seq_along(x), slope, 0, x))
  },
  list(cl_jit = identity, cl_array = identity, cl_apply = apply, cl_knn = function(data, query, k) {
    scores <- sweep(2 * tcrossprod(query, data), 2, rowSums(data^2))
    list(
      index = if (k == 1) max.col(scores, "first") else t(apply(-scores, 1, order)[seq_len(k), ])
    )
  }),
  cl_filter = function(...) as.vector(stats::filter(...)),
  cl_batch = function(f, a, b) {
    array(vapply(seq_len(dim(a)[[3]]), function(i) f(a[, , i], b[, , i]), b[, , 1]), dim(b))
  }
)

#' Apply a function to each array in a value
#' @param x Any R value: a result, or a list of a job's data.
#' @param f A function: cl_compute() or cl_collect().
each_array <- function(x, f) {
  if (is.list(x)) lapply(x, each_array, f) else f(x)
}

#' Set a job up
#' @param job A list, from job-list.R.
#' @param how String: `"written"`, `"jit"` or `"base"`.
#' @param is_small A flag: whether it has the size at which it is checked.
#' @return A function that does the work once, and waits for it.
prepare <- function(job, how, is_small) {
  tools <- list2env(if (how == "base") in_base_r else list(), parent = globalenv())
  tools$jit <- if (how == "jit") cl_jit else identity
  tools$size <- function(full, small) if (is_small) small else full
  tools$normal <- local(function(n, p) `dim<-`(cl_rnorm(n * p), c(n, p)), tools)
  data <- new.env(parent = tools)
  set.seed(1)
  eval(job$setup, data)
  each_array(as.list(data), cl_compute)
  cl_finish()
  function() {
    result <- each_array(eval(job$work, new.env(parent = data)), cl_compute)
    cl_finish()
    result
  }
}

#' Stop unless a job gives what it gives in base R, at its first call and at its second
#' @param job,how As for prepare().
check <- function(job, how) {
  results <- lapply(c(how, "base"), function(how) {
    work <- prepare(job, how, TRUE)
    list(each_array(work(), cl_collect), each_array(work(), cl_collect))
  })
  same <- all.equal(results[[1]], results[[2]], tolerance = max(job$tolerance, 1e-9))
  if (!isTRUE(same)) stop(job$name, ", ", how, ": ", toString(same), call. = FALSE)
}

#' Time a job, in a context that has built nothing for it
#' @param job,how As for prepare().
#' @return A list of the `median` and `first` ms, and the `peak` MB of device memory in a first
#'   call.
measure <- function(job, how) {
  context <- cl_context()
  on.exit(cl_release(context))
  with_cl(context, {
    work <- prepare(job, how, FALSE)
    once <- function() {
      start <- Sys.time()
      work()
      1e3 * as.double(Sys.time() - start, units = "secs")
    }
    first <- once()
    peak <- cl_memory()$peak / 1e6
    # The next calls fill the pool.
    second <- if (first < 5000 || how != "base") once() else first
    count <- min(ceiling(200 / second), 40)
    times <- if (second > 1000) second else replicate(2 * max(count, 3), once())
    list(median = median(utils::tail(times, max(count, 3))) / job$per, first = first, peak = peak)
  })
}

#' Time the peers
#' @return A function that gives the ms of a job's faster peer, or NA.
peer_times <- function() {
  if ("--alone" %in% arguments) {
    return(function(job) NA)
  }
  if (!bench$on_gpu) {
    # Base R would store the matrices that these only reduce, or take hours.
    too_slow <- "^kernel|neighbours|10000019|4001"
    return(function(job) if (grepl(too_slow, job$name)) NA else measure(job, "base")$median)
  }
  lines <- system2("python3", c("-B", "bench/jobs.py", shQuote(pattern)), stdout = TRUE)
  times <- utils::read.table(text = lines, sep = "|", col.names = c("peer", "name", "ms"))
  print(stats::xtabs(ms ~ name + peer, times), digits = 3, zero.print = "")
  function(job) min(times$ms[times$name == job$name & times$peer %in% job$peers])
}

cat(format(cl_device()), "\n")
peer_time <- peer_times()
layout <- "%-42s %-7s %9s %9s %6s %5s %8s %8s\n"
cat(sprintf(layout, "job", "", "ms", "peer", "ratio", "bar", "first ms", "peak MB"))
ratios <- unlist(lapply(jobs, function(job) {
  peer <- peer_time(job)
  ways <- c("written", if ("jit" %in% all.names(job$setup) && exists("cl_jit")) "jit")
  ratios <- vapply(ways, function(how) {
    if (!"--unchecked" %in% arguments) check(job, how)
    own <- measure(job, how)
    bar <- if (bench$on_gpu) job[[if (how == "jit") "jit_bar" else "bar"]] else NA
    figures <- c(
      signif(c(own$median, peer), 3), round(own$median / peer, 2), bar,
      round(c(own$first, own$peak))
    )
    cat(
      do.call(
        sprintf, c(list(layout, job$name, how), as.list(replace(figures, is.na(figures), "")))
      )
    )
    own$median / peer
  }, 0)
  c(written = ratios[[1]], jit = ratios[[length(ways)]])
}))
means <- tapply(ratios, names(ratios), function(x) exp(mean(log(x), na.rm = TRUE)))
cat(
  sprintf(
    "Geometric mean of the ratios: %.2f as written, %.2f with cl_jit()\n", means[["written"]],
    means[["jit"]]
  )
)
