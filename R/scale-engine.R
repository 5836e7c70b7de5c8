# parallel, future and mirai behind one interface. An engine is a list of:
#
# * `count`: its workers.
# * `start(slot, arguments)`: has a worker call `answer_call()`, and gives a function that waits for
#   the reply. Each slot, from 1 to `count`, has one call at a time.
# * `everywhere(arguments)`: the same for all workers, as a list of such functions.
# * `is_pinned`: whether a slot is always the same process.
# * `settle()`: reads and drops the replies that would otherwise reach the workers' next user.

#' Check a `cluster` argument, and make its engine
#' @param cluster Any R value: the user's `cluster`, not yet checked.
#' @noRd
as_engine <- function(cluster) {
  engine <- if (inherits(cluster, "miraiCluster")) {
    mirai_engine(attr(cluster, "id"), length(cluster))
  } else if (inherits(cluster, "cluster") && is.list(cluster)) {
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
  engine$settle <- engine$settle %||% function() NULL
  engine$everywhere <- engine$everywhere %||% function(arguments) {
    lapply(seq_len(engine$count), engine$start, arguments)
  }
  engine
}

#' Make the engine for a cluster of the parallel package
#'
#' Its exports wait for all workers at once. So calls gather until a reply is wanted, and then go
#' out as one round.
#' @param cluster List: the cluster's nodes, as from `parallel::makeCluster()`.
#' @noRd
cluster_engine <- function(cluster) {
  if (anyDuplicated(unclass(cluster))) fail("argument", "`cluster` has one worker twice.")
  is_pinned <- all(vapply(cluster, inherits, NA, c("SOCKnode", "SOCK0node")))
  calls <- replies <- vector("list", length(cluster))
  # Whether a reply may be unread. An earlier user may have been interrupted.
  is_behind <- is_pinned
  send_round <- function() {
    slots <- which(lengths(calls) > 0)
    round <- calls[slots]
    calls[slots] <<- list(NULL)
    problems <- if (is_behind) lapply(cluster[slots], catch_up)
    is_behind <<- is_pinned
    answers <- if (all(lengths(problems) == 0)) {
      tryCatch(
        parallel::clusterApply(cluster[slots], round, do.call, what = answer_call, quote = TRUE),
        error = identity
      )
    }
    if (is.null(answers) || inherits(answers, "error")) {
      answers <- failed_round(
        round, answers,
        if (is.null(answers)) problems else if (is_pinned) lapply(cluster[slots], catch_up)
      )
    }
    is_behind <<- FALSE
    replies[slots] <<- answers
  }
  start <- function(slot, arguments) {
    calls[[slot]] <<- arguments
    function() {
      if (!is.null(calls[[slot]])) send_round()
      replies[[slot]]
    }
  }
  settle <- function() {
    on.exit(if (is_behind) {
      signal_warning(paste(
        "The cluster has unread replies, which `parLapply()` and its kin would take for their own.",
        "`cl_assign_devices()` clears them."
      ))
    })
    if (is_behind) lapply(cluster, catch_up)
    is_behind <<- FALSE
  }
  list(count = length(cluster), start = start, is_pinned = is_pinned, settle = settle)
}

#' Wait for a socket worker to finish its calls, and drop their replies
#' @param node List: the worker, a member of a cluster.
#' @return `NULL`, or the error if it cannot be reached.
#' @noRd
catch_up <- function(node) {
  token <- new_call("")$token
  tryCatch(error = identity, {
    alone <- structure(list(node), class = "cluster")
    # An old reply that is an error is raised here. For a worker that is gone, the read fails too.
    reply <- tryCatch(parallel::clusterCall(alone, c, token)[[1]], error = function(error) NULL)
    while (!identical(reply, token)) reply <- unserialize(node$con)$value
  })
}

#' Give the replies for a round that a worker did not answer
#'
#' The job ends at that worker's reply, so those of the others need no value.
#' @param round List: the calls, from new_call().
#' @param error The round's error, or `NULL` if it was not sent.
#' @param problems List: what catch_up() says of each worker. It is empty if they have no sockets.
#' @noRd
failed_round <- function(round, error, problems) {
  if (all(lengths(problems) == 0)) {
    return(rep(list(error), length(round)))
  }
  Map(function(call, problem) problem %||% call["token"], round, problems)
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

#' Make the engine for some of mirai's daemons
#' @param profile String: their compute profile, or `NULL` for the current `mirai::daemons()`.
#' @param count Number: how many there are.
#' @noRd
mirai_engine <- function(profile = NULL, count = mirai::status()$connections) {
  call <- quote(do.call(.answer, .arguments, quote = TRUE))
  given <- function(arguments) list(.answer = answer_call, .arguments = arguments)
  waiter <- function(job) {
    force(job)
    function() mirai::call_mirai(job)$data
  }
  list(
    count = count, is_pinned = FALSE,
    start = function(slot, arguments) {
      waiter(mirai::mirai(call, .args = given(arguments), .compute = profile))
    },
    everywhere = function(arguments) {
      lapply(mirai::everywhere(call, .args = given(arguments), .compute = profile), waiter)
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
  on.exit(engine$settle())
  lapply(seq_along(waits), function(k) {
    reply <- reply_from(waits[[k]], call, paste("Worker", k))
    if (!is.null(reply$error)) {
      message <- paste0("Worker ", k, ": ", conditionMessage(reply$error))
      if (!inherits(reply$error, "ropencl_error")) fail("state", message)
      reply$error$message <- message
    }
    reply_value(reply)
  })
}
