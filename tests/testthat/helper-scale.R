# Workers of each engine, which last until `frame` ends. Each gives what `cluster` takes, and a
# function that calls another on a worker by that engine's own means.
local_workers <- function(engine, count, frame = parent.frame()) {
  testthat::skip_on_cran()
  withr::local_envvar(child_environment(NULL)[-1])
  switch(engine,
    parallel = {
      # Forks that run tests side by side would all have their parent's default port.
      cluster <- parallel::makeCluster(count, port = 11000 + Sys.getpid() %% 1000)
      withr::defer(envir = frame, for (k in seq_len(count)) {
        tryCatch(parallel::stopCluster(cluster[k]), error = function(error) {
          try(close(cluster[[k]]$con), silent = TRUE)
        })
      })
      list(cluster = cluster, call = function(f, ...) {
        parallel::clusterCall(cluster[1], f, ...)[[1]]
      })
    },
    future = {
      testthat::skip_if_not_installed("future")
      cluster <- local_workers("parallel", count, frame)$cluster
      old <- future::plan(future::cluster, workers = cluster)
      withr::defer(try(future::plan(old), TRUE), frame)
      list(cluster = "future", call = function(f, ...) {
        arguments <- list(...)
        future::value(future::future(do.call(f, arguments)))
      })
    },
    mirai = {
      testthat::skip_if_not_installed("mirai")
      mirai::daemons(count)
      withr::defer(mirai::daemons(0), frame)
      list(cluster = "mirai", call = function(f, ...) {
        arguments <- list(...)
        mirai::mirai(do.call(f, arguments), f = f, arguments = arguments)[]
      })
    }
  )
}

engines <- c("parallel", "future", "mirai")

# As if it had been typed at the prompt.
global_function <- function(f) {
  `environment<-`(f, globalenv())
}

local_globals <- function(..., frame = parent.frame()) {
  list2env(list(...), globalenv())
  names <- ...names()
  withr::defer(rm(list = names, envir = globalenv()), frame)
}

# Without fp64 each new worker warns of that once, which has a test of its own.
on_new_workers <- function(code) {
  if (has_doubles()) code else suppressWarnings(code, classes = "ropencl_precision_warning")
}
