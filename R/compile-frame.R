# Calls and names. Every call of an R function is inlined, with a frame of its own.

#' @param expr An expression.
#' @return A character vector with a name for each assignment in it. Those that assign only an
#'   element, or that a loop makes, count twice.
#' @noRd
assigned_in <- function(expr) {
  if (!is.call(expr) || identical(expr[[1]], quote(`function`)) || !has_assignment(expr)) {
    return(NULL)
  }
  parts <- as.list(expr)[-1]
  inner <- c(lapply(parts[vapply(parts, is.call, NA)], assigned_in), recursive = TRUE)
  head <- if (is.name(expr[[1]])) as.character(expr[[1]]) else ""
  if (!head %in% c("<-", "=", "for") || length(parts) < 2) {
    return(inner)
  }
  target <- parts[[1]]
  times <- 1 + (is.call(target) | head == "for")
  while (length(target) > 1) target <- target[[2]]
  c(rep(as.character(target)[1], times), inner)
}

#' @param unit An environment.
#' @param callee A function value.
#' @return An environment: the function's `bindings`, which are variables or plain values, the
#'   `parent` frame of a local function, and the `env` outside all of those.
#' @noRd
new_frame_for <- function(unit, callee) {
  unit$n_frames <- unit$n_frames + 1
  env <- callee$frame$env %||% environment(callee$fun)
  list2env(parent = emptyenv(), list(
    unit = unit, id = unit$n_frames, bindings = list(), parent = callee$frame, env = env,
    assigned = assigned_in(body(callee$fun)), formals = names(formals(callee$fun)),
    is_own = identical(env, prelude), depth = 0, loops = 0, versions = list()
  ))
}

#' @param frame An environment.
#' @param name A string.
#' @return The frame whose variable it is, or `NULL`.
#' @noRd
owner_of <- function(frame, name) {
  while (!is.null(frame) && !name %in% c(frame$formals, frame$assigned)) frame <- frame$parent
  frame
}

#' @param frame An environment.
#' @param name A string.
#' @noRd
variable_of <- function(frame, name) {
  if (!is.environment(frame$bindings[[name]])) {
    frame$bindings[[name]] <- new_variable(frame$unit, name, variable_key(frame, name))
  }
  frame$bindings[[name]]
}

#' @param name A string.
#' @param frame An environment.
#' @return A value.
#' @noRd
read_name <- function(name, frame) {
  unit <- frame$unit
  owner <- owner_of(frame, name)
  if (is.null(owner)) {
    return(capture(unit, frame$env, list(name)))
  }
  binding <- owner$bindings[[name]]
  if (is.list(binding)) {
    if (!paste(owner$id, name) %in% unit$defined) {
      refuse(
        unit, "`", name, "` is assigned in a branch or loop, and used outside it. Assign it before."
      )
    }
    return(binding)
  }
  if (is.null(binding) && name %in% owner$formals) fail_missing(name)
  if (is.null(binding)) read_unassigned(name, owner) else read_variable(binding, owner)
}

#' @param variable,frame Environments.
#' @noRd
read_variable <- function(variable, frame) {
  unit <- frame$unit
  if (!variable$key %in% unit$defined && has_stand_in(variable, frame)) {
    learn(unit, paste(frame$id, variable$name), inherits = TRUE)
  } else if (!variable$key %in% unit$defined) {
    learn(unit, variable$key, is_checked = TRUE)
    emit_failure(
      unit, paste0("!", variable$code, "_is_set"), "object '", variable$name, "' not found"
    )
  }
  loaded(variable, unit)
}

#' @param variable,frame Environments.
#' @return Whether there is one of the same name and length outside, for when it has no value.
#' @noRd
has_stand_in <- function(variable, frame) {
  outside <- get0(variable$name, frame$env)
  is_alike <- !is.null(capture_facts(outside, "double")) &&
    length(outside) == (variable$size %||% 1)
  is.null(variable$members) && (is_alike || !is.null(owner_of(frame$parent, variable$name)))
}

#' Until a variable has been assigned, its name means the one outside
#' @param name A string.
#' @param frame An environment.
#' @noRd
read_unassigned <- function(name, frame) {
  unit <- frame$unit
  outside <- get0(name, frame$env)
  if (is.null(owner_of(frame$parent, name)) && is.null(capture_facts(outside, unit$real))) {
    if (frame$loops == 0) refuse(unit, "object `", name, "` is not found.")
    return(read_variable(variable_of(frame, name), frame))
  }
  if (frame$depth == 0) {
    return(read_outside(name, frame))
  }
  learn(unit, paste(frame$id, name), inherits = TRUE)
  read_outside(name, frame)
}

#' @param name A string.
#' @param frame An environment.
#' @noRd
read_outside <- function(name, frame) {
  if (is.null(frame$parent)) {
    capture(frame$unit, frame$env, list(name))
  } else {
    read_name(name, frame$parent)
  }
}

#' @param name A string.
#' @param value Any value.
#' @param frame An environment.
#' @noRd
assign_name <- function(name, value, frame) {
  unit <- frame$unit
  is_once <- is_assigned_once(name, frame)
  if (is_once && stands_for_itself(value, frame)) {
    frame$bindings[[name]] <- value
    unit$defined <- c(unit$defined, paste(frame$id, name))
    return(invisible())
  }
  if (value$kind == "nothing") refuse_growth(unit)
  if (value$kind == "function") refuse(unit, "a name for a function can be assigned only once.")
  if (frame$depth == 0 && needs_new_variable(frame$bindings[[name]], value)) {
    frame$versions[[name]] <- c(frame$versions[[name]], "again")
    frame$bindings[[name]] <- NULL
  }
  variable <- variable_of(frame, name)
  store_in(variable, value, unit)
  if (is_once && value$kind == "scalar") variable$known <- value$known
}

#' Tell whether a name that is assigned once can stand for its value, with no variable
#' @param value Any value.
#' @param frame An environment.
#' @noRd
stands_for_itself <- function(value, frame) {
  needs_no_variable(value) || (frame$is_own && is_literal(value))
}

#' @param name A string.
#' @param frame An environment.
#' @noRd
is_assigned_once <- function(name, frame) {
  key <- paste(frame$id, name)
  # A later round of a loop would find a function of this name in place of the one that was called.
  hides_callee <- frame$loops > 0 && key %in% names(frame$unit$callees)
  sum(c(frame$assigned, frame$formals) == name) <= 1 && is.null(frame$unit$facts[[key]]) &&
    is.null(frame$bindings[[name]]) && !hides_callee
}

#' @param value Any value.
#' @return Whether a name that is assigned once can simply stand for it.
#' @noRd
needs_no_variable <- function(value) {
  switch(value$kind,
    scalar = FALSE,
    vector = value$is_stable && !(is_literal(value$length) && value$length$known() %in% 1:64),
    list = !is.null(value$path),
    TRUE
  )
}

#' Outside any loop or branch, a name may go on to other names or classes, or to something shorter
#' @param binding A variable, a value or `NULL`.
#' @param value Any value.
#' @noRd
needs_new_variable <- function(binding, value) {
  if (is.environment(binding) && !identical(binding$classes, value$classes)) {
    return(TRUE)
  }
  if (!is.environment(binding) || is.null(binding$size)) {
    return(FALSE)
  }
  size <- switch(value$kind, scalar = 1, vector = value$length$known())
  isTRUE(size < binding$size) ||
    (isTRUE(size == binding$size) && !identical(value$names, binding$names))
}

#' @param callee A function value.
#' @param arguments A list of values, named by its formals.
#' @param unit An environment.
#' @return Its frame, with the arguments in place.
#' @noRd
enter <- function(callee, arguments, unit) {
  frame <- new_frame_for(unit, callee)
  frame$given <- names(arguments)
  defaults <- formals(callee$fun)
  if ("..." %in% names(defaults)) {
    refuse(unit, "a compiled function cannot have `...`. Name its arguments.")
  }
  for (name in names(arguments)) bind_argument(name, arguments[[name]], frame)
  frame$defaults <- Filter(Negate(is_required), defaults[setdiff(names(defaults), frame$given)])
  used <- all.names(body(callee$fun))
  for (name in intersect(names(frame$defaults), used)) bind_default(name, frame)
  for (name in setdiff(frame$assigned, frame$formals)) prepare_variable(name, frame)
  frame
}

#' @param name A string.
#' @param value Any value.
#' @param frame An environment.
#' @noRd
bind_argument <- function(name, value, frame) {
  if (name %in% frame$assigned) {
    return(assign_name(name, value, frame))
  }
  frame$bindings[[name]] <- if (value$kind == "scalar") bound(value, frame$unit) else value
  frame$unit$defined <- c(frame$unit$defined, paste(frame$id, name))
}

#' A default may use other arguments. It is worked out on entry, and not at first use as in R.
#' @param name A string.
#' @param frame An environment.
#' @noRd
bind_default <- function(name, frame) {
  default <- frame$defaults[name]
  if (is.na(names(default))) {
    return(invisible())
  }
  frame$defaults[name] <- NULL
  used <- all.vars(default[[1]])
  if (any(used %in% frame$assigned)) {
    frame$unit$expression <- default[[1]]
    refuse(
      frame$unit, "a default cannot use a variable that the function assigns. Use `missing()`."
    )
  }
  for (other in intersect(used, names(frame$defaults))) bind_default(other, frame)
  bind_argument(name, translate(default[[1]], frame), frame)
}

#' @param name A string: a variable that is no argument.
#' @param frame An environment.
#' @noRd
prepare_variable <- function(name, frame) {
  facts <- frame$unit$facts
  if (isTRUE(facts[[paste(frame$id, name)]]$inherits)) {
    assign_name(name, read_outside(name, frame), frame)
  } else if (isTRUE(facts[[variable_key(frame, name)]]$is_checked)) {
    emit_line(frame$unit, variable_of(frame, name)$code, "_is_set = false;")
  }
}

#' @param callee A function value.
#' @param arguments A list of values, named by its formals.
#' @param unit An environment.
#' @param into A function that takes the result, `NULL` to drop it, or `NA` to give it back.
#' @noRd
inline <- function(callee, arguments, unit, into) {
  # The arguments are translated here, outside the call, so they may call the same function.
  passed <- lapply(arguments, `[[`, "fun")
  call <- list(fun = callee$fun, frame = callee$frame, passed = passed[lengths(passed) > 0])
  check_recursion(call, unit)
  saved <- mget(c("active", "expression"), unit)
  on.exit(list2env(saved, unit))
  unit$active <- c(unit$active, list(call))
  frame <- enter(callee, arguments, unit)
  body <- body(callee$fun)
  if (!is.function(into) && !is.null(into)) {
    has_return <- "return" %in% all.names(body)
    return(
      if (has_return) {
        value_by(function(into) run_body(body, frame, into), unit)
      } else {
        translate(body, frame)
      }
    )
  }
  run_body(body, frame, into)
}

#' Refuse a call that is inside one like itself
#'
#' A function may be inside itself with other functions for arguments, as in a double integral.
#' Closures can make each such call a new one, so the depth has a limit too.
#' @param call A list: the `fun`, the `frame` that made it, and the functions `passed` to it.
#' @param unit An environment: see new_unit().
#' @noRd
check_recursion <- function(call, unit) {
  outer <- unit$active[vapply(unit$active, function(one) identical(one$fun, call$fun), NA)]
  if (length(outer) >= 6 || any(vapply(outer, identical, NA, call))) {
    refuse(unit, "a compiled function cannot be recursive. Use a loop.")
  }
}

#' @param body An expression.
#' @param frame An environment.
#' @param into A function, or `NULL`.
#' @noRd
run_body <- function(body, frame, into) {
  unit <- frame$unit
  defined <- unit$defined
  frame$into <- into
  frame$label <- fresh_name(unit, "end")
  perform(body, frame, into)
  if (isTRUE(frame$has_jumped)) {
    emit_line(unit, frame$label, ":;")
    unit$has_ended <- FALSE
    unit$defined <- defined
  }
}

#' @param steps A function of `into`, which emits code that gives a value to that.
#' @param unit An environment.
#' @return That value.
#' @noRd
value_by <- function(steps, unit) {
  variable <- new_variable(unit, "value")
  variable$is_private <- TRUE
  steps(storer(variable, unit))
  loaded(variable, unit)
}

#' @param variable,unit Environments.
#' @return A function that stores a value in it. R's NULL is no use to what comes next.
#' @noRd
storer <- function(variable, unit) {
  function(value) {
    if (value$kind == "nothing") {
      emit_failure(unit, NULL, shown_expression(unit), " gave NULL where a value is needed")
    } else {
      store_in(variable, value, unit)
    }
  }
}

#' @param frame An environment.
#' @param name A string.
#' @noRd
variable_key <- function(frame, name) {
  paste0(frame$id, "/", length(frame$versions[[name]]), "/", name)
}
