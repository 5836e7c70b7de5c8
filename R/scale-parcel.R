# Makes a task's functions fit to send. R would send all of a function's own environments, which may
# hold the whole data, and none of the global one. Here each of those gets a stand-in that has just
# the variables that the function names.

#' @param task A list, as for work_through().
#' @return A list of the `task`, the stand-in for the `global` environment, and the `packages` whose
#'   exports belong there, named by those.
#' @noRd
packed_task <- function(task) {
  global <- new.env(parent = globalenv())
  packing <- list2env(list(originals = list(globalenv()), stand_ins = list(global)))
  packing$packages <- list()
  task$f <- packed(task$f, packing)
  task$further <- lapply(task$further, packed, packing)
  list(task = task, global = global, packages = packing$packages)
}

#' @param parcel A list, from packed_task().
#' @return The task.
#' @noRd
unpacked_task <- function(parcel) {
  for (name in setdiff(names(parcel$packages), names(parcel$global))) {
    parcel$global[[name]] <- getExportedValue(parcel$packages[[name]], name)
  }
  parcel$task
}

#' @param x Any R value.
#' @param packing An environment: `originals`, their `stand_ins`, and the `packages` found so far.
#' @noRd
packed <- function(x, packing) {
  if (inherits(x, "cl_function")) {
    compiled <- environment(x)$.compiled
    return(cl_function(packed(compiled$fun, packing), compiled$max_steps))
  }
  if (inherits(x, "formula") && !is.null(environment(x))) {
    return(rehomed(x, x, packing))
  }
  switch(if (is.object(x)) "object" else typeof(x),
    list = `attributes<-`(lapply(x, packed, packing), attributes(x)),
    closure = rehomed(x, call("function", formals(x), body(x)), packing),
    environment = {
      is_own <- !is_shared(x) && !nzchar(environmentName(x))
      for (name in if (is_own) names(x)) pack_binding(name, x, stand_in_for(x, packing), packing)
      if (is_own) `attributes<-`(stand_in_for(x, packing), attributes(x)) else x
    },
    x
  )
}

#' @param x A function or a formula.
#' @param code An expression: what it evaluates.
#' @param packing An environment.
#' @noRd
rehomed <- function(x, code, packing) {
  for (name in unique(outer_names(code))) pack_variable(name, environment(x), packing)
  `environment<-`(x, stand_in_for(environment(x), packing))
}

#' codetools misses a variable that is read before it is assigned, and those in formulas
#' @param code An expression.
#' @param bound A character vector: variables that are sure to be local here.
#' @return A character vector: the names that it may look up outside.
#' @noRd
outer_names <- function(code, bound = character()) {
  if (is.name(code)) {
    return(setdiff(sub("^[.][.][0-9]+$", "...", as.character(code)), c(bound, "")))
  }
  if (!is.call(code)) {
    return(NULL)
  }
  parts <- as.list(code)[-1]
  within <- function(parts, more = NULL) unlist(lapply(parts, outer_names, c(bound, more)))
  head <- if (is.name(code[[1]])) as.character(code[[1]]) else ""
  c(outer_names(code[[1]], if (!nzchar(head)) bound), switch(head,
    "function" = within(c(as.list(parts[[1]]), parts[2]), names(parts[[1]])),
    "for" = c(within(parts[2]), within(parts[3], as.character(parts[[1]]))),
    "$" = ,
    "@" = within(parts[1]),
    "::" = NULL,
    do.call = ,
    get = ,
    match.fun = c(Find(function(part) is_string(part) && nzchar(part), parts[1]), within(parts)),
    "{" = {
      assigned <- vapply(parts, plain_target, "")
      unlist(lapply(seq_along(parts), function(k) within(parts[k], assigned[seq_len(k - 1)])))
    },
    "<-" = ,
    "=" = ,
    "<<-" = c(
      within(if (nzchar(plain_target(code))) parts[2] else parts),
      if (is.call(parts[[1]])) paste0(all.names(parts[[1]]), "<-")
    ),
    within(parts)
  ))
}

#' @param code An expression.
#' @return The name that it assigns as a whole, or `""`.
#' @noRd
plain_target <- function(code) {
  is_plain <- inherits(code, c("<-", "=")) && is.name(code[[2]])
  if (is_plain) as.character(code[[2]]) else ""
}

#' @param env An environment.
#' @return Whether a worker has it too.
#' @noRd
is_shared <- function(env) {
  isNamespace(env) || identical(env, baseenv()) || identical(env, emptyenv())
}

#' @param env,packing Environments.
#' @noRd
stand_in_for <- function(env, packing) {
  if (is_shared(env)) {
    return(env)
  }
  k <- Position(function(original) identical(original, env), packing$originals)
  if (!is.na(k)) {
    return(packing$stand_ins[[k]])
  }
  copy <- new.env(parent = stand_in_for(parent.env(env), packing))
  packing$originals <- c(packing$originals, env)
  packing$stand_ins <- c(packing$stand_ins, copy)
  copy
}

#' A call passes over variables that are no functions, so the search ends only at a function
#' @param name A string.
#' @param env,packing Environments.
#' @noRd
pack_variable <- function(name, env, packing) {
  is_attached <- FALSE
  while (!is_shared(env)) {
    if (exists(name, env, inherits = FALSE)) {
      home <- stand_in_for(if (is_attached) globalenv() else env, packing)
      if (is_attached && startsWith(environmentName(env), "package:")) {
        packing$packages[[name]] <- sub("package:", "", environmentName(env), fixed = TRUE)
        break
      }
      if (pack_binding(name, env, home, packing)) break
    }
    is_attached <- is_attached || identical(env, globalenv())
    env <- parent.env(env)
  }
}

#' @param name A string.
#' @param env,home,packing Environments: where it is, and its stand-in.
#' @return Whether it is a function.
#' @noRd
pack_binding <- function(name, env, home, packing) {
  # An argument that was left out has no value, and may never be needed.
  code <- if (name == "...") as.call(c(list, quote(...))) else as.name(name)
  value <- tryCatch(list(eval(code, env)), error = function(error) NULL)
  if (length(value) && !exists(name, home, inherits = FALSE)) {
    # It may name itself.
    home[[name]] <- NULL
    own <- packed(value[[1]], packing)
    frame <- if (name == "...") do.call(dots_frame, own, quote = TRUE, envir = baseenv())
    # No arguments in `...` are R's marker for a missing one, which a variable cannot hold.
    list2env(if (is.null(frame)) structure(list(own), names = name) else as.list(frame, TRUE), home)
  }
  is.function(value[[1]])
}

#' @param ... Any R values.
#' @noRd
dots_frame <- function(...) {
  environment()
}
