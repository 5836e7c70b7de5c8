# parallel, future and mirai behind one interface. An engine is a list of:
#
# * `count`: its workers.
# * `start(slot, arguments)`: has a worker call `answer_call()`, and gives a function that waits for
#   the reply. Each slot, from 1 to `count`, has one call at a time.
# * `everywhere(arguments)`: the same for all workers, as a list of such functions.
# * `is_pinned`: whether a slot is always the same process. Its replies must then all be read, or
#   the next user of the cluster would get them.

#' Check a `cluster` argument, and make its engine
#' @param cluster Any R value: the user's `cluster`, not yet checked.
#' @noRd
as_engine <- function(cluster) {
  engine <- if (inherits(cluster, "cluster") && is.list(cluster)) {
    cluster_engine(cluster)
  } else if (is_string(cluster) && cluster %in% c("future", "mirai")) {
    if (!requireNamespace(cluster, quietly = TRUE)) {
      fail("argument", "`cluster` is \"", cluster, "\", but that package is not installed.")
    }
    if (cluster == "future") future_engine() else mirai_engine()
  } else {
    expected <- "a cluster from parallel::makeCluster(), \"future\" or \"mirai\""
    fail_argument("cluster", expected, cluster)
  }
  if (engine$count == 0) fail("argument", "`cluster` has no workers.")
  engine$everywhere <- engine$everywhere %||% function(arguments) {
    lapply(seq_len(engine$count), engine$start, arguments)
  }
  engine
}

#' Make the engine for a cluster of the parallel package
#'
#' It calls parallel's internals, because the exports wait for all workers at once, and do not say
#' which of them failed.
#' @param cluster List: the cluster's nodes, as from `parallel::makeCluster()`.
#' @noRd
cluster_engine <- function(cluster) {
  send <- utils::getFromNamespace("sendCall", "parallel")
  receive <- utils::getFromNamespace("recvResult", "parallel")
  if (anyDuplicated(unclass(cluster))) fail("argument", "`cluster` has one worker twice.")
  is_pinned <- all(vapply(cluster, inherits, NA, c("SOCKnode", "SOCK0node")))
  start <- function(slot, arguments) {
    problem <- tryCatch(send(cluster[[slot]], answer_call, arguments), error = identity)
    function() {
      if (inherits(problem, "error")) stop(problem)
      repeat {
        # An interrupted call may have left its reply behind.
        reply <- receive(cluster[[slot]])
        if (!is_pinned || is_reply_to(reply, arguments)) break
      }
      reply
    }
  }
  list(count = length(cluster), start = start, is_pinned = is_pinned)
}

#' Make the engine for the current `future::plan()`
#' @noRd
future_engine <- function() {
  start <- function(slot, arguments) {
    old <- options(future.globals.maxSize = Inf)
    on.exit(options(old))
    globals <- list(.answer = answer_call, .arguments = arguments)
    job <- tryCatch(error = identity, future::future(
      quote(do.call(.answer, .arguments, quote = TRUE)),
      envir = baseenv(), substitute = FALSE, globals = globals, seed = NULL
    ))
    function() if (inherits(job, "error")) stop(job) else future::value(job)
  }
  # A batch queue has no end of workers.
  list(count = min(future::nbrOfWorkers(), 128), start = start, is_pinned = FALSE)
}

#' Make the engine for the current `mirai::daemons()`
#' @noRd
mirai_engine <- function() {
  call <- quote(do.call(.answer, .arguments, quote = TRUE))
  given <- function(arguments) list(.answer = answer_call, .arguments = arguments)
  waiter <- function(job) {
    force(job)
    function() mirai::call_mirai(job)$data
  }
  list(
    count = mirai::status()$connections, is_pinned = FALSE,
    start = function(slot, arguments) waiter(mirai::mirai(call, .args = given(arguments))),
    everywhere = function(arguments) {
      lapply(mirai::everywhere(call, .args = given(arguments)), waiter)
    }
  )
}

#' Run one call on a worker, and catch all that it signals
#' @param token,name Strings: what tells this call from others, and a function of the package.
#' @param libraries Character vector: the caller's library paths, for a worker that cannot find the
#'   package.
#' @param arguments List: the request, which is that function's one argument.
#' @return A list of the `token`, the `value` or the `error`, and the `notices`.
#' @noRd
answer_call <- function(token, libraries, name, arguments) {
  notices <- list()
  keep <- function(notice) {
    notices[[length(notices) + 1]] <<- notice
    tryInvokeRestart(if (inherits(notice, "warning")) "muffleWarning" else "muffleMessage")
  }
  reply <- tryCatch(error = function(error) list(error = error), withCallingHandlers(
    {
      if (!nzchar(system.file(package = "ropencl"))) .libPaths(c(.libPaths(), libraries))
      list(value = get(name, asNamespace("ropencl"))(arguments))
    },
    warning = keep,
    message = keep
  ))
  c(reply, list(token = token, notices = notices))
}
environment(answer_call) <- baseenv()

#' Describe a call for a worker, with a token of its own
#' @param name String: a function of the package.
#' @param ... Any R values: the fields of the list that it takes.
#' @return The arguments of answer_call().
#' @noRd
new_call <- function(name, ...) {
  session$n_calls <- (session$n_calls %||% 0) + 1
  token <- paste(Sys.getpid(), session$n_calls)
  list(token = token, libraries = .libPaths(), name = name, arguments = list(...))
}

#' Tell whether something from a worker is the reply to a call
#' @param reply Any R value: what was received.
#' @param call List: the call for the worker, from new_call().
#' @noRd
is_reply_to <- function(reply, call) {
  is.list(reply) && identical(reply[["token"]], call$token)
}

#' Wait for a worker's reply, or raise an error if the worker is gone
#' @param wait Function: waits for the reply, as an engine gives it.
#' @param call List: the call for the worker, from new_call().
#' @param who String: what errors call the worker.
#' @noRd
reply_from <- function(wait, call, who) {
  reply <- tryCatch(wait(), error = identity)
  if (!is_reply_to(reply, call)) {
    cause <- if (inherits(reply, "condition")) conditionMessage(reply) else "the connection ended"
    fail("state", who, " died or cannot be reached: ", trimws(cause))
  }
  reply
}

#' Give a reply's value, after signalling here what was signalled on the worker
#' @param reply List: the reply, from answer_call().
#' @noRd
reply_value <- function(reply) {
  for (notice in reply$notices) {
    if (inherits(notice, "warning")) warning(notice) else message(notice)
  }
  if (!is.null(reply$error)) stop(reply$error)
  reply$value
}

#' Read and drop the replies that would otherwise reach a cluster's next user
#' @param engine List: the workers' engine, from as_engine().
#' @param waits List: the functions that wait for those replies, and `NULL`s.
#' @noRd
discard_replies <- function(engine, waits) {
  waits <- Filter(Negate(is.null), if (engine$is_pinned) waits)
  on.exit(if (length(waits)) {
    signal_warning(paste(
      "The cluster has unread replies, which `parLapply()` and its kin would take for their own.",
      "`cl_assign_devices()` clears them."
    ))
  })
  while (length(waits)) {
    try(waits[[1]](), silent = TRUE)
    waits <- waits[-1]
  }
}

#' Run code, and at the first Ctrl-C say why the call does not end at once
#' @param engine List: the workers' engine, from as_engine().
#' @param code Expression: work that waits for its running calls if it is interrupted.
#' @noRd
explaining_wait <- function(engine, code) {
  is_first <- TRUE
  withCallingHandlers(code, interrupt = function(interrupt) {
    if (engine$is_pinned && is_first) message("Waiting for the pieces that are running.")
    is_first <<- FALSE
  })
}

#' Run one call on every worker
#' @param engine List: the workers' engine, from as_engine().
#' @param call List: the call for the worker, from new_call().
#' @return A list of each worker's value.
#' @noRd
ask_everywhere <- function(engine, call) {
  waits <- engine$everywhere(call)
  unread <- seq_along(waits)
  on.exit(discard_replies(engine, waits[unread]))
  lapply(seq_along(waits), function(k) {
    reply <- withCallingHandlers(
      reply_from(waits[[k]], call, paste("Worker", k)),
      error = function(error) unread <<- unread[-1]
    )
    unread <<- unread[-1]
    if (!is.null(reply$error)) {
      message <- paste0("Worker ", k, ": ", conditionMessage(reply$error))
      if (!inherits(reply$error, "ropencl_error")) fail("state", message)
      reply$error$message <- message
    }
    reply_value(reply)
  })
}
