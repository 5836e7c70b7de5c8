# Makes a task's functions fit to send. R would send all of a function's own environments, which may
# hold the whole data, and none of the global one. Here each of those gets a minimal copy, with just
# the variables that the function may read.

#' Make what is sent to a worker for a task
#' @param task List: the function and its arguments, as for run_pieces().
#' @return A list of the `task`, the copy of the `global` environment, and the `packages` whose
#'   exports belong there, named by those.
#' @noRd
payload_of_task <- function(task) {
  global <- new.env(parent = globalenv())
  copying <- list2env(list(originals = list(globalenv()), copies = list(global)))
  copying$packages <- list()
  task$f <- minimized(task$f, copying)
  task$further <- lapply(task$further, minimized, copying)
  list(task = task, global = global, packages = copying$packages)
}

#' Give a payload's task on a worker, with the packages' exports that it names
#' @param payload List: what was sent, from payload_of_task().
#' @noRd
task_of_payload <- function(payload) {
  for (name in setdiff(names(payload$packages), names(payload$global))) {
    payload$global[[name]] <- getExportedValue(payload$packages[[name]], name)
  }
  payload$task
}

#' Give a value with minimal environments for all the functions and formulas in it
#' @param x Any R value: a part of the task.
#' @param copying Environment: the `originals` that have been met, their `copies`, and the
#'   `packages` whose exports are needed.
#' @noRd
minimized <- function(x, copying) {
  if (inherits(x, "cl_function")) {
    compiled <- environment(x)$.compiled
    return(cl_function(minimized(compiled$fun, copying), compiled$max_steps))
  }
  if (inherits(x, "cl_jit")) {
    return(cl_jit(minimized(unjitted(x), copying)))
  }
  if (inherits(x, "formula") && !is.null(environment(x))) {
    return(with_minimal_environment(x, x, copying))
  }
  switch(if (is.object(x)) "object" else typeof(x),
    list = `attributes<-`(lapply(x, minimized, copying), attributes(x)),
    closure = with_minimal_environment(x, call("function", formals(x), body(x)), copying),
    environment = minimized_environment(x, copying),
    x
  )
}

#' Copy an environment that is a value, with all its variables, unless each worker has its own
#' @param x Environment: the one to copy.
#' @param copying As for minimized().
#' @noRd
minimized_environment <- function(x, copying) {
  if (is_shared(x) || nzchar(environmentName(x))) {
    return(x)
  }
  copy <- environment_copy(x, copying)
  for (name in names(x)) copy_binding(name, x, copy, copying)
  `attributes<-`(copy, attributes(x))
}

#' Move a function or a formula to copies of its environments
#'
#' The copies get just the variables that it may read.
#' @param x Function or formula: the one to move.
#' @param code Expression: what it evaluates.
#' @param copying Environment: the state of the copy, as for minimized().
#' @noRd
with_minimal_environment <- function(x, code, copying) {
  for (name in free_names(code)) copy_variable(name, environment(x), copying)
  `environment<-`(x, environment_copy(environment(x), copying))
}

#' Tell whether a worker has an environment too, as it has a namespace
#' @param env Environment: the one to test.
#' @noRd
is_shared <- function(env) {
  isNamespace(env) || identical(env, baseenv()) || identical(env, emptyenv())
}

#' Give the copy of an environment, which starts empty, or a shared one itself
#' @param env Environment: the original.
#' @param copying Environment: the state of the copy, as for minimized().
#' @noRd
environment_copy <- function(env, copying) {
  if (is_shared(env)) {
    return(env)
  }
  k <- Position(function(original) identical(original, env), copying$originals)
  if (!is.na(k)) {
    return(copying$copies[[k]])
  }
  copy <- new.env(parent = environment_copy(parent.env(env), copying))
  copying$originals <- c(copying$originals, env)
  copying$copies <- c(copying$copies, copy)
  copy
}

#' Copy each variable that a name may mean
#'
#' A call passes over variables that are no functions, so the search ends only at a function.
#' @param name String: the name to look up.
#' @param env Environment: where the search starts.
#' @param copying Environment: the state of the copy, as for minimized().
#' @noRd
copy_variable <- function(name, env, copying) {
  is_attached <- FALSE
  while (!is_shared(env)) {
    if (exists(name, env, inherits = FALSE)) {
      home <- environment_copy(if (is_attached) globalenv() else env, copying)
      if (is_attached && startsWith(environmentName(env), "package:")) {
        copying$packages[[name]] <- sub("package:", "", environmentName(env), fixed = TRUE)
        break
      }
      if (copy_binding(name, env, home, copying)) break
    }
    is_attached <- is_attached || identical(env, globalenv())
    env <- parent.env(env)
  }
}

#' Copy one variable into the copy of its environment
#' @param name String: the variable's name.
#' @param env,home Environments: where the variable is, and the copy that is to have it.
#' @param copying Environment: the state of the copy, as for minimized().
#' @return A flag: whether it is a function.
#' @noRd
copy_binding <- function(name, env, home, copying) {
  # An argument that was left out has no value, and may never be needed.
  code <- if (name == "...") as.call(c(list, quote(...))) else as.name(name)
  value <- tryCatch(list(eval(code, env)), error = function(error) NULL)
  if (length(value) && !exists(name, home, inherits = FALSE)) {
    # It may name itself.
    home[[name]] <- NULL
    own <- minimized(value[[1]], copying)
    frame <- if (name == "...") do.call(dots_frame, own, quote = TRUE, envir = baseenv())
    # No arguments in `...` are R's marker for a missing one, which a variable cannot hold.
    list2env(if (is.null(frame)) structure(list(own), names = name) else as.list(frame, TRUE), home)
  }
  is.function(value[[1]])
}

#' Make an environment in which `...` has some values
#' @param ... Any R values: those that it is to have.
#' @noRd
dots_frame <- function(...) {
  environment()
}
