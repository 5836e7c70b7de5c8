# Sends each R construct to its handler.
#
# A handler in `statements` takes the call, the frame, and `into`: a function that takes its value,
# or `NULL` if that is not wanted. One in `handlers` takes the first two, and gives a value.

statements <- new.env(parent = emptyenv())
handlers <- new.env(parent = emptyenv())

#' @param expr An expression.
#' @param frame An environment.
#' @return Its value.
#' @noRd
translate <- function(expr, frame) {
  unit <- frame$unit
  if (is.name(expr)) {
    if (is.null(unit$expression)) unit$expression <- expr
    return(read_name(as.character(expr), frame))
  }
  if (!is.call(expr)) {
    return(constant(expr, unit))
  }
  outer <- unit$expression
  if (!frame$is_own) unit$expression <- expr
  callee <- find_function(expr[[1]], frame)
  name <- callee$name %||% ""
  value <- if (!nzchar(name)) {
    inline_call(callee, expr, frame, NA)
  } else if (!is.null(handlers[[name]])) {
    handlers[[name]](expr, frame)
  } else if (!is.null(statements[[name]])) {
    value_by(function(into) statements[[name]](expr, frame, into), unit)
  } else {
    translate_operation(name, expr, frame)
  }
  unit$expression <- outer
  value
}

#' @param expr An expression.
#' @param frame An environment.
#' @param into A function, or `NULL`.
#' @noRd
perform <- function(expr, frame, into = NULL) {
  unit <- frame$unit
  outer <- unit$expression
  if (!frame$is_own) unit$expression <- expr
  callee <- if (is.call(expr)) find_function(expr[[1]], frame) else list(name = "(")
  if (is.null(callee$name)) {
    inline_call(callee, expr, frame, into)
  } else if (!is.null(statements[[callee$name]])) {
    statements[[callee$name]](expr, frame, into)
  } else {
    deliver(translate(expr, frame), unit, into)
  }
  unit$expression <- outer
}

#' Inline a call of the user's function, or of one from the prelude
#' @param callee,into As for inline().
#' @param call A call of it.
#' @param frame An environment: that of the caller.
#' @noRd
inline_call <- function(callee, call, frame, into) {
  unit <- frame$unit
  arguments <- argument_values(callee$fun, call, frame)
  if (is.null(callee$stands_for) || !unit$has_classes) {
    return(inline(callee, arguments, unit, into))
  }
  value <- dispatched(inline(callee, arguments, unit, NA), callee$stands_for, arguments, frame)
  if (identical(into, NA)) value else deliver(value, unit, into)
}

#' @param value Any value.
#' @param unit An environment.
#' @param into A function, or `NULL`.
#' @noRd
deliver <- function(value, unit, into) {
  force(value)
  if (!is.null(into) && !unit$has_ended) into(value)
}

#' @param x Any R value that stands in code.
#' @param unit An environment.
#' @noRd
constant <- function(x, unit) {
  if (is.null(x)) {
    return(nothing)
  }
  if (is.function(x)) {
    return(list(kind = "function", fun = x))
  }
  if (!typeof(x) %in% r_types || is.object(x)) {
    if (is.null(unit$expression)) unit$expression <- x
    noun <- if (is.character(x)) "strings" else paste("values of type", typeof(x))
    refuse(unit, "compiled code has no ", noun, ". Use numbers, or `stop(\"text\")` for a message.")
  }
  if (length(x) == 1) {
    literal(x[[1]], unit)
  } else {
    capture(unit, list2env(list(constant = x)), list("constant"))
  }
}

#' @param head An expression: what stands before a call's parenthesis.
#' @param frame An environment.
#' @return A function value, with the `name` of a handler or operation if it has one. One from the
#'   prelude says which of R's it `stands_for`.
#' @noRd
find_function <- function(head, frame) {
  if (!is.name(head)) {
    return(as_callee(translate(head, frame), frame$unit))
  }
  name <- as.character(head)
  owner <- owner_of(frame, name)
  # As in R, a variable that is no function is passed over.
  while (!is.null(owner) && !identical(owner$bindings[[name]]$kind, "function")) {
    owner <- owner_of(owner$parent, name)
  }
  if (!is.null(owner)) {
    return(as_callee(read_name(name, owner), frame$unit))
  }
  unit <- frame$unit
  key <- paste(frame$id, name)
  if (is.null(unit$callees[[key]])) {
    fun <- get0(name, frame$env, mode = "function")
    if (!frame$is_own) guard_function(unit, frame$env, name, fun)
    if (is.null(fun)) refuse(unit, "there is no function `", name, "`.")
    unit$callees[[key]] <- as_callee(list(kind = "function", fun = fun), unit, name)
  }
  unit$callees[[key]]
}

#' @param value Any value.
#' @param unit An environment.
#' @param likely A string: the name that it was called by.
#' @noRd
as_callee <- function(value, unit, likely = NULL) {
  if (value$kind != "function") refuse(unit, "what is called is not a function.")
  fun <- value$fun
  if (inherits(fun, "cl_function")) fun <- value$fun <- environment(fun)$.compiled$fun
  if (!is.null(value$frame) || is_users(fun)) {
    is_intrinsic <- identical(environment(fun), prelude) && isTRUE(likely %in% names(handlers))
    return(if (is_intrinsic) c(value, name = likely) else value)
  }
  name <- Find(function(name) is_standard(fun, name), c(likely, known_names()))
  if (is.null(name) || !name %in% known_names()) {
    exports <- c(ls(baseenv()), getNamespaceExports("stats"), getNamespaceExports("utils"))
    name <- name %||% Find(function(name) is_standard(fun, name), exports)
    refuse_function(name %||% likely, unit)
  }
  if (is.null(prelude[[name]])) {
    c(value, name = name)
  } else {
    list(kind = "function", fun = prelude[[name]], stands_for = name)
  }
}

#' @param fun A function.
#' @return Whether it is R code that is not part of R or of this package.
#' @noRd
is_users <- function(fun) {
  if (is.primitive(fun) || isS4(fun)) {
    return(FALSE)
  }
  home <- environment(fun)
  own <- c("base", "stats", "utils", "methods", "graphics", "ropencl")
  !isNamespace(home) || !getNamespaceName(home) %in% own
}

#' @param fun A function.
#' @param name A string.
#' @return Whether it is R's own function of that name, or this package's or another's generic for
#'   it.
#' @noRd
is_standard <- function(fun, name) {
  if (isS4(fun)) {
    return(identical(c(attr(fun, "generic")), name))
  }
  is_from <- function(home) identical(fun, home[[name]])
  is_from(baseenv()) || is_from(asNamespace("stats")) || is_from(asNamespace("utils")) ||
    is_from(environment(is_standard))
}

known_names <- function() {
  session$compiled_names <- session$compiled_names %||% c(
    names(statements), names(handlers), names(prelude), operation_names
  )
}

#' @param name A string, or `NULL`.
#' @param unit An environment.
#' @noRd
refuse_function <- function(name, unit) {
  advice <- list(
    c("[slvm]apply|Map|Reduce|replicate|apply|outer", "Use a `for` loop."),
    c("print|cat|message|warning|paste0?|sprintf", "Compiled code has no text. Return numbers."),
    c("matrix|array|cbind|rbind|diag", "Make the matrix outside the function, or use a vector."),
    c("<<-|assign", "A function cannot change what is outside it. Return the value."),
    c("append", "A vector cannot grow. Make it with `numeric(n)`, and assign its elements."),
    c("Recall", "A compiled function cannot be recursive. Use a loop."),
    c("tryCatch|try", "Test the condition with `if`."),
    c(".*", "Write it in R from the functions that `?cl_function` lists, or call it outside.")
  )
  name <- name %||% "This function"
  row <- Find(function(row) grepl(paste0("^(", row[[1]], ")$"), name), advice)
  refuse(unit, "`", name, "` has no device form. ", row[[2]])
}

#' @param exprs A list of expressions.
#' @param frame An environment.
#' @return Their values, in turn.
#' @noRd
translate_all <- function(exprs, frame) {
  values <- exprs
  assigns <- length(exprs) > 1 && has_assignment(as.call(c(quote(c), exprs[-1])))
  for (k in seq_along(exprs)) {
    if (is_empty_argument(exprs[k])) refuse(frame$unit, "an argument is empty.")
    value <- translate(exprs[[k]], frame)
    values[[k]] <- if (assigns) frozen(value, frame$unit) else value
  }
  values
}

#' @param call A call.
#' @noRd
has_assignment <- function(call) {
  any(c("<-", "=", "for") %in% all.names(call))
}

#' @param fun A function.
#' @param call A call of it.
#' @param frame An environment.
#' @return A list of the call's expressions, named by the formals.
#' @noRd
matched <- function(fun, call, frame) {
  found <- tryCatch(match.call(fun, call, envir = emptyenv()), error = function(error) {
    taken <- if (length(formals(fun))) quoted(names(formals(fun))) else "no arguments"
    refuse(frame$unit, conditionMessage(error), ". Here it takes ", taken, ".")
  })
  as.list(found)[-1]
}

#' An argument that the caller itself lacks stays missing
#' @param fun,call,frame As for matched().
#' @noRd
argument_values <- function(fun, call, frame) {
  given <- matched(fun, call, frame)
  lacking <- setdiff(frame$formals, c(names(frame$bindings), names(frame$defaults)))
  translate_all(
    Filter(function(expr) !is.name(expr) || !as.character(expr) %in% lacking, given), frame
  )
}

#' @param names A character vector: functions.
#' @param handler A function of the unit and then of values, whose names and defaults are those that
#'   the function has in compiled code.
#' @noRd
set_handler <- function(names, handler) {
  template <- as.function(c(formals(handler)[-1], list(NULL)))
  needed <- setdiff(names(Filter(is_required, formals(template))), "...")
  lapply(names, function(name) {
    handlers[[name]] <- function(call, frame) {
      values <- translate_all(matched(template, call, frame), frame)
      absent <- setdiff(needed, names(values))
      if (length(absent)) refuse(frame$unit, "`", absent[[1]], "` is missing.")
      dispatched(do.call(handler, c(list(unit = frame$unit), values)), name, values, frame)
    }
  })
}

#' @param argument A list of one expression.
#' @noRd
is_empty_argument <- function(argument) {
  is.name(argument[[1]]) && !nzchar(as.character(argument[[1]]))
}
