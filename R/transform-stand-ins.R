# What stands for R's own functions while cl_jit() records. transform-roles.R says which gets which.

#' Make what stands for a pure function
#' @param recorder An environment: the state of the recording.
#' @param fun A function whose value depends only on its arguments.
#' @param name String: what it is called.
#' @param is_forced A flag: whether a replay always calls it.
#' @noRd
recording_function <- function(recorder, fun, name, is_forced = name %in% always_called) {
  list(fun, name, is_forced)
  structure(ropencl_original = fun, function(...) {
    if (!recorder$is_on || !.Call(ffi_is_recording)) {
      return(fun(...))
    }
    code <- as.list(substitute(list(...)))[-1]
    if (name == "ifelse") {
      arguments <- choice_arguments(recorder, ...)
      code <- vector("list", 3)
    } else {
      arguments <- `names<-`(subscript_values(...), names(code))
    }
    pure_call(recorder, fun, name, arguments, code, is_forced, sys.call(), parent.frame())
  })
}

#' Record a call of a pure function
#' @param recorder An environment: the state of the recording.
#' @param fun,name,is_forced As for recording_function().
#' @param arguments,code Lists, as for call_on().
#' @param label A call: as it was written.
#' @param caller An environment: where it was made.
#' @noRd
pure_call <- function(recorder, fun, name, arguments, code, is_forced, label, caller) {
  arguments[] <- lapply(arguments, passed_function, name, caller)
  # Its derivative will need its nodes, so no call may take their place on the tape.
  if (.Call(ffi_holds_active, arguments)) {
    arguments[] <- lapply(arguments, function(x) .Call(ffi_device_value_array, x))
    made <- call_on(fun, name, arguments, code)
    return(eval(made$call, made$variables, caller))
  }
  made <- call_on(fun, name, arguments, code)
  kinds <- .Call(ffi_is_traced, arguments)
  is_simple <- kinds == "plain" & vapply(arguments, is.atomic, NA)
  is_constant <- all(is_simple, !vapply(arguments, is.object, NA), !startsWith(name, "cl_"))
  if (!recorder$is_on || (is_constant && !is_forced)) {
    return(eval(made$call, made$variables, caller))
  }
  is_forced <- is_forced || any(vapply(arguments[kinds != "array"], has_own_methods, NA))
  recorded(recorder, made, label, is_forced, {
    form <- if (!is_forced) device_form(fun, name, arguments, kinds, isTRUE(recorder$catches))
    form %||% plain_call(made, "array" %in% kinds || only_moves(name, arguments), caller)
  })
}

#' Make a call that has no form on the device
#' @param made A list, from call_on().
#' @param keeps_tracers A flag: whether its arguments go as they are, and not as plain R values.
#' @param caller An environment: where it was made.
#' @noRd
plain_call <- function(made, keeps_tracers, caller) {
  variables <- if (keeps_tracers) made$variables else .Call(ffi_plain_value, made$variables, FALSE)
  eval(made$call, variables, caller)
}

#' Tell whether a call only takes a list apart or makes one, and so reads none of the values
#' @param name String: a pure function.
#' @param arguments A list: its arguments.
#' @noRd
only_moves <- function(name, arguments) {
  moves <- name %in% c("[", "[[", "[<-", "[[<-", "c", "as.list", "names<-", "setNames")
  moves && any(vapply(arguments[seq_along(arguments) == 1 | name == "c"], is.list, NA))
}

#' Give an argument as a pure function is to get it: R's functions as themselves, and the user's as
#' functions even if they were named in text
#' @param x Any R value: the argument.
#' @param name String: the pure function.
#' @param caller An environment: where it was called.
#' @noRd
passed_function <- function(x, name, caller) {
  higher_order <- c("outer", "sweep", "apply", "tapply", "cl_apply", "cl_tapply")
  if (is_string(x) && nzchar(x) && name %in% higher_order) {
    named <- original_function(get0(x, caller, "function"))
    return(if (is.null(named) || is_installed_function(named)) x else named)
  }
  # Those that go into a list are called from there.
  if (name %in% c("c", "[<-", "[[<-")) x else original_function(x)
}

#' Tell whether a value has a class whose methods are not known to be pure
#' @param x Any R value that is no array.
#' @noRd
has_own_methods <- function(x) {
  is.object(x) && !all(class(x) %in% c("data.frame", "factor", "ropencl_empty_subscript"))
}

#' Evaluate the arguments of ifelse(), but no branch that R would leave out, unless that is harmless
#' @param recorder An environment: the state of the recording.
#' @param test,yes,no Any R values: its arguments.
#' @noRd
choice_arguments <- function(recorder, test, yes, no) {
  is_harmless <- function(code) {
    is_arithmetic <- is.call(code) && toString(code[[1]]) %in% c("(", "+", "-", "*", "/", "^")
    !is.call(code) || (is_arithmetic && all(vapply(as.list(code)[-1], is_harmless, NA)))
  }
  kind <- .Call(ffi_is_traced, list(test))
  are_harmless <- is_harmless(substitute(yes)) && is_harmless(substitute(no))
  if (kind == "array" || (kind != "plain" && are_harmless)) {
    return(list(test, yes, no))
  }
  # Reading this checks only which branches are taken.
  takes <- recording_function(recorder, branches_taken, "branches_taken")(test) & TRUE
  list(test, if (takes[[1]]) yes else NA, if (takes[[2]]) no else NA)
}

#' Tell whether ifelse() takes its `yes`, and whether it takes its `no`
#' @param test An R value: its first argument.
#' @noRd
branches_taken <- function(test) {
  c(any(as.logical(test), na.rm = TRUE), !all(as.logical(test), na.rm = TRUE))
}

#' Make what stands for a function that prints. What that reads has no effect on a replay.
#' @param recorder An environment: the state of the recording.
#' @param fun A function: the one that it stands for.
#' @param name String: what that is called.
#' @noRd
printing_function <- function(recorder, fun, name) {
  list(fun, name)
  structure(ropencl_original = fun, function(...) {
    arguments <- list(...)
    target <- arguments[["file"]] %||% arguments[["con"]]
    if (name == "writeLines") target <- target %||% arguments[2][[1]]
    is_screen <- is.null(target) || identical(target, "") || inherits(target, "terminal")
    if (!is_screen) distrust(recorder, paste0("`", name, "()` writes to a file"))
    # R would forget its `digits` if a value had to be computed while it prints.
    code <- quote(withVisible(do.call(fun, .Call(ffi_plain_value, arguments, FALSE), TRUE)))
    outcome <- .Call(ffi_record_paused, code, environment())
    if (outcome$visible) outcome$value else invisible(outcome$value)
  })
}

#' Make what stands for lapply() or one of its kin
#'
#' They read all elements of a vector at the start, and some read all values at the end. Those two
#' steps become recorded calls.
#' @param recorder,fun,name As for printing_function().
#' @noRd
mapping_function <- function(recorder, fun, name) {
  as_list <- recording_function(recorder, as.list, "as.list")
  split_up <- function(x) {
    if (is.double(x) && .Call(ffi_is_traced, list(x)) %in% c("tracer", "device")) as_list(x) else x
  }
  simplified <- recording_function(recorder, sapply, "sapply")
  # nolint start: object_name_linter.
  each <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
    FUN <- match.fun(FUN)
    values <- sapply(split_up(X), FUN, ..., simplify = FALSE, USE.NAMES = USE.NAMES)
    simplified(values, identity, simplify = simplify, USE.NAMES = FALSE)
  }
  several <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
    options <- list(MoreArgs = MoreArgs, SIMPLIFY = FALSE, USE.NAMES = USE.NAMES)
    values <- do.call(mapply, c(list(match.fun(FUN)), lapply(list(...), split_up), options), TRUE)
    simplified(values, identity, simplify = SIMPLIFY, USE.NAMES = FALSE)
  }
  structure(ropencl_original = fun, switch(name,
    sapply = each,
    mapply = several,
    lapply = function(X, FUN, ...) {
      FUN <- match.fun(FUN)
      lapply(split_up(X), FUN, ...)
    },
    vapply = function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
      FUN <- match.fun(FUN)
      checked <- recording_function(recorder, vapply, "vapply")
      checked(each(X, FUN, ..., simplify = FALSE), identity, FUN.VALUE, USE.NAMES = USE.NAMES)
    },
    Map = function(f, ...) {
      f <- match.fun(f)
      several(f, ..., SIMPLIFY = FALSE)
    },
    replicate = function(n, expr, simplify = "array") {
      each(
        integer(n),
        as.function(c(formals(function(...) NULL), list(substitute(expr))), parent.frame()),
        simplify = simplify
      )
    }
  ))
  # nolint end
}

#' Make what stands for `::` or `:::`
#' @param recorder,fun,name As for printing_function().
#' @noRd
qualifying_function <- function(recorder, fun, name) {
  force(fun)
  structure(ropencl_original = fun, function(pkg, name) {
    lookup <- as.call(list(fun, as.character(substitute(pkg)), as.character(substitute(name))))
    if (!recorder$is_on || !.Call(ffi_is_recording) || isTRUE(session$is_translating)) {
      return(eval(lookup))
    }
    recorder$name <- lookup[[3]]
    traced_input(recorder, eval(lookup), 0, lookup, FALSE)
  })
}

#' Make what stands for match.fun(), which looks for a name where its caller was called
#' @param recorder,fun,name As for printing_function().
#' @noRd
matching_function <- function(recorder, fun, name) {
  structure(ropencl_original = fun, function(FUN, descend = TRUE) { # nolint: object_name_linter.
    if (is.function(FUN)) {
      return(FUN)
    }
    env <- parent.frame(2)
    if (identical(env, recorder$caller)) {
      distrust(recorder, "`match.fun()` looks in its caller's frame")
    }
    get(as.character(FUN), env, mode = if (descend) "function" else "any")
  })
}

#' Make what stands for a function that no replay can do without running it
#' @param recorder,fun,name As for printing_function(). A kernel has no name.
#' @noRd
barred_function <- function(recorder, fun, name) {
  is_random <- isTRUE(name %in% random_functions)
  cause <- if (is_random) "uses R's generator" else "has effects or inputs that a replay would miss"
  reason <- paste(if (is.null(name)) "a kernel" else paste0("`", name, "()`"), cause)
  structure(ropencl_original = fun, ropencl_barred = reason, function(...) {
    distrust(recorder, reason)
    fun(...)
  })
}
