for (engine in engines) {
  test_that(paste("device objects go to a worker of", engine, "and come back"), {
    array_types_here()
    workers <- local_workers(engine, 2)
    m <- matrix(c(2, 0, 0, 1, 3, 0), 2)
    shifted <- eval(quote(function(n) n + step), list(step = 3L), baseenv())
    sent <- list(
      array = cl_array(1:3) + cl_array(1:3), sparse = cl_sparse(m, "float"), add = add_kernel(),
      compiled = cl_function(shifted)
    )
    use <- global_function(function(things) {
      list(
        things$add(things$array, 1:3, things$array)$out, things$sparse %*% 1:3, things$compiled(1:2)
      )
    })
    right <- list(3L * 1:3, m %*% 1:3, 4:5)
    with_sent <- global_function(function(use, sent) list(use(sent), sent))
    back <- on_new_workers(workers$call(with_sent, use, sent))
    expect_identical(lapply(back[[1]], cl_collect), right)
    expect_identical(lapply(use(back[[2]]), cl_collect), right)

    # With a given size, the workers change nothing.
    x <- matrix(1:14, 7)
    noisy <- function(block) {
      cbind(cl_collect(block), cl_collect(cl_runif(nrow(block), type = "float")), rnorm(1))
    }
    job <- function(...) withr::with_seed(3, list(cl_chunked(x, noisy, size = 2, ...), runif(1)))
    expect_identical(job(cluster = workers$cluster), job())
    # Each piece waits for a second worker, since one that is quick might be given them all.
    meet <- global_function(function(piece, folder) {
      file.create(file.path(folder, Sys.getpid()))
      for (round in 1:600) if (length(dir(folder)) < 2) Sys.sleep(0.05)
      Sys.getpid()
    })
    pids <- cl_chunked(1:6, meet, cluster = workers$cluster, folder = withr::local_tempdir())
    expect_length(setdiff(pids, Sys.getpid()), 2)
    devices <- cl_assign_devices(workers$cluster)
    expect_identical(devices[1:2], data.frame(worker = 1:2, host = Sys.info()[["nodename"]]))
    expect_identical(devices$device, rep_len(as.data.frame(cl_devices())$name, 2))
  })

  test_that(paste("a worker of", engine, "that dies costs only the call"), {
    array_types_here()
    workers <- local_workers(engine, 2)
    x <- cl_array(1:8)
    fatal <- function(piece) {
      if (cl_collect(piece)[[1]] == 5) tools::pskill(Sys.getpid(), tools::SIGKILL)
      piece
    }
    error <- expect_refusal(
      cl_chunked(x, fatal, size = 2, cluster = workers$cluster), "state",
      "Piece 3 (elements 5 to 6)", "worker died"
    )
    expect_identical(error$piece, 3L)
    expect_identical(cl_collect(x + x), 2L * 1:8)
    if (engine == "parallel") {
      expect_identical(parallel::clusterEvalQ(workers$cluster[2], "in step"), list("in step"))
      expect_refusal(cl_assign_devices(workers$cluster), "state", "Worker 1 died")
      expect_identical(cl_chunked(x, identity, cluster = workers$cluster[2]), 1:8)
    }
  })
}

test_that("a task takes along what it names, and its conditions come back", {
  array_types_here()
  cluster <- local_workers("parallel", 3)$cluster
  local_globals(shift = 10L, shifted = global_function(function(x) x + shift))
  compiled <- cl_function(global_function(function(n) n + shift))
  on_workers <- function(f, ...) cl_chunked(1:5, f, size = 1, cluster = cluster, ...)
  expect_identical(on_workers(global_function(function(piece) shifted(piece))), 11:15)
  expect_identical(on_new_workers(on_workers(compiled)), 11:15)
  expect_identical(on_workers(function(piece, by) piece + by, by = cl_array(2L)), 3:7)
  expect_identical(on_workers(global_function(function(piece) cl_type(piece))), rep("integer", 5))
  withr::with_options(list(ropencl.memory_limit = 1e5), {
    expect_identical(on_workers(function(piece) cl_memory()$limit), rep(1e5, 5))
  })
  draws <- function(...) withr::with_seed(1, cl_chunked(1:5, function(x) runif(1), size = 1, ...))
  expect_identical(draws(cluster = cluster), draws(cluster = cluster[2]))
  expect_identical(cl_chunked(integer(), length, cluster = cluster), 0L)

  second <- function(then) function(piece) if (cl_collect(piece) == 2) then("Two.")
  expect_warning(on_workers(second(warning)), "Two.")
  expect_message(on_workers(second(message)), "Two.")
  expect_error(
    on_workers(second(stop)), "^Piece 2 \\(elements 2 to 2\\): Two.$",
    class = "simpleError"
  )
  expect_identical(parallel::clusterEvalQ(cluster, 1L), list(1L, 1L, 1L))
})

test_that("a compiled function's global variables go with a future", {
  array_types_here()
  local_workers("future", 1)
  local_globals(shift = 10L, shifted = cl_function(global_function(function(n) n + shift)))
  value <- on_new_workers(future::value(future::future(shifted(1:2), envir = globalenv())))
  expect_identical(value, 11:12)
})

test_that("mirai's clusters serve too", {
  skip_without_device()
  skip_on_cran()
  skip_if_not_installed("mirai")
  withr::local_envvar(child_environment(NULL)[-1])
  cluster <- mirai::make_cluster(2)
  withr::defer(mirai::stop_cluster(cluster))
  expect_identical(cl_chunked(1:5, identity, size = 1, cluster = cluster), 1:5)
  expect_identical(cl_assign_devices(cluster)$worker, 1:2)
  fatal <- function(piece) if (cl_collect(piece) == 2) tools::pskill(Sys.getpid(), tools::SIGKILL)
  expect_refusal(cl_chunked(1:2, fatal, size = 1, cluster = cluster), "state", "Piece 2")
})

test_that("Ctrl-C leaves a socket cluster in step, or says that it has not", {
  skip_without_device()
  skip_on_cran()
  seen <- in_interrupted_child({
    cluster <- parallel::makeCluster(1, outfile = "")
    # The worker has Ctrl-C pressed for the caller.
    job <- function(presses) {
      notices <- character()
      note <- function(notice) notices <<- c(notices, conditionMessage(notice))
      tryCatch(interrupt = identity, withCallingHandlers(message = note, warning = note, {
        cl_chunked(1L, cluster = cluster, function(piece) {
          for (k in seq_len(presses)) Sys.sleep(system("echo ready") + 1)
        })
      }))
      notices
    }
    seen <- list(once = job(1), after = parallel::clusterEvalQ(cluster, 1), twice = job(2))
    cl_assign_devices(cluster)
    seen$cleared <- parallel::clusterEvalQ(cluster, 2)
    parallel::stopCluster(cluster)
    seen
  })
  expect_match(seen$once, "^Waiting")
  expect_match(seen$twice[[2]], "unread replies")
  expect_identical(c(seen$after, seen$cleared), list(1, 2))
})
