# Shadows: copies of the user's functions that tell a recording what they find outside themselves.
#
# A shadow's environment has an active binding for each name that it may use. That puts the real
# value on the tape as an input, and gives what stands for it: tracers for doubles, a shadow for a
# function of the user's, and for a pure function of R one that records its calls.

# R's syntax, which gets no binding.
syntax_names <- c(
  "{", "(", "if", "for", "while", "repeat", "break", "next", "return", "function", "<-", "<<-", "=",
  "&&", "||", "switch", "missing", "quote", "on.exit", "...", "$", "@"
)

# An environment with more names than this is a package's, or a copy of one.
max_listed_names <- 1000

#' List the names that a closure may look up
#'
#' Those are the ones in its code, and its user's functions, which may be methods or be named in text.
#' @param fun A closure.
#' @noRd
shadowed_names <- function(fun) {
  words <- function(code) {
    if (is.call(code) || is.pairlist(code)) {
      unlist(lapply(as.list(code), words), use.names = FALSE)
    } else if (is.name(code) || is_string(code)) {
      as.character(code)
    }
  }
  own <- unique(c(words(formals(fun)), words(body(fun))))
  own <- own[nzchar(own) & nchar(own, "bytes") < 200 & !grepl("^[.][.][0-9]+$", own, useBytes = TRUE)]
  env <- environment(fun)
  candidates <- c(own, paste0(own, "<-"))
  names <- c(candidates[vapply(candidates, exists, NA, env)], if ("<<-" %in% own) own)
  while (!identical(env, emptyenv()) && !isNamespace(env)) {
    if (length(env) <= max_listed_names || identical(env, globalenv())) names <- c(names, names(env))
    env <- if (identical(env, globalenv())) emptyenv() else parent.env(env)
  }
  setdiff(names, syntax_names)
}

#' Make the shadow of a closure
#' @param recorder An environment: the state of the recording.
#' @param fun A closure that is the user's, or another package's.
#' @param serial Number: what the tape knows it by.
#' @noRd
shadow_of <- function(recorder, fun, serial) {
  fun <- unjitted(fun)
  # R passes over a variable when it looks for a function, and must not get past the bindings.
  functions <- new.env(parent = environment(fun))
  variables <- new.env(parent = functions)
  for (name in shadowed_names(fun)) {
    makeActiveBinding(name, binding_for(recorder, name, environment(fun), serial, TRUE), functions)
    makeActiveBinding(name, binding_for(recorder, name, environment(fun), serial, FALSE), variables)
  }
  shadow <- as.function(c(formals(fun), list(body(fun))), variables)
  `attributes<-`(shadow, attributes(fun))
}

#' Make the function of one active binding
#' @param recorder An environment: the state of the recording.
#' @param name String: the variable.
#' @param env An environment: where the real one is looked for.
#' @param serial Number: that of the closure which has that environment.
#' @param is_function A flag: whether only a function will do.
#' @noRd
binding_for <- function(recorder, name, env, serial, is_function) {
  list(name, env, serial, is_function)
  found <- NULL
  function(value) {
    if (!missing(value)) {
      distrust(recorder, paste0("`", name, " <<- ` assigns a variable outside it"))
      plain <- list(.value = .Call(ffi_plain_value, value, FALSE))
      return(eval(call("<<-", as.name(name), quote(.value)), plain, env))
    }
    real <- if (is_function) get0(name, env, "function") else get(name, env)
    if (!recorder$is_on || !.Call(ffi_is_recording) || (is_function && is.null(real))) {
      return(real)
    }
    if (is.null(found)) {
      recorder$name <- name
      found <<- list(traced_input(recorder, real, serial, as.name(name), is_function))
    }
    # The compiler must know R's functions for what they are.
    if (isTRUE(session$is_translating)) original_function(found[[1]]) else found[[1]]
  }
}

#' Give the function that one stands for if it records calls, and any other value itself
#' @param x Any R value.
#' @noRd
original_function <- function(x) {
  (if (is.function(x)) attr(x, "ropencl_original")) %||% x
}

#' Give what stands for a function while recording, and note it if that is barred
#' @param recorder An environment: the state of the recording.
#' @param fun A function: an input, or a part of one. C code calls this.
#' @param serial Number: what the tape knows it by.
#' @noRd
traced_function <- function(recorder, fun, serial) {
  if (inherits(fun, "cl_function")) {
    return(recording_function(recorder, fun, "compiled", is_forced = TRUE))
  }
  if (!is_installed_function(fun)) {
    return(shadow_of(recorder, fun, serial))
  }
  name <- installed_name(fun, recorder$name)
  role <- role_of(name)
  name <- as.vector(name)
  if (isTRUE(name %in% handling_functions)) recorder$catches <- TRUE
  switch(role,
    pure = recording_function(recorder, fun, name, is_forced = name %in% always_called),
    printing = printing_function(recorder, fun, name),
    mapping = mapping_function(recorder, fun, name),
    qualifying = qualifying_function(recorder, fun),
    neutral = fun,
    {
      cause <- if (isTRUE(name %in% random_functions)) "uses R's generator" else "has effects or inputs that a replay would miss"
      recorder$barred <- paste0("`", name %||% recorder$name, "()` ", cause)
      fun
    }
  )
}

#' Make what stands for a pure function
#' @param recorder An environment: the state of the recording.
#' @param fun A function whose value depends only on its arguments.
#' @param name String: what it is called.
#' @param is_forced A flag: whether a replay always calls it.
#' @noRd
recording_function <- function(recorder, fun, name, is_forced) {
  list(fun, name, is_forced)
  structure(ropencl_original = fun, function(...) {
    if (!recorder$is_on || !.Call(ffi_is_recording)) {
      return(fun(...))
    }
    code <- as.list(substitute(list(...)))[-1]
    arguments <- if (name == "ifelse") choice_arguments(...) else `names<-`(subscript_values(...), names(code))
    if (name == "ifelse") code <- vector("list", length(arguments))
    pure_call(recorder, fun, name, arguments, code, is_forced, sys.call(), parent.frame())
  })
}

#' Evaluate the arguments of ifelse(), but no branch that is known not to be taken
#' @param test,yes,no Any R values: its arguments.
#' @noRd
choice_arguments <- function(test, yes, no) {
  is_known <- .Call(ffi_is_traced, list(test)) == "plain" && is.logical(test)
  list(
    test, if (!is_known || any(test, na.rm = TRUE)) yes else NA,
    if (!is_known || !all(test, na.rm = TRUE)) no else NA
  )
}

#' Make what stands for a function that prints. What that reads has no effect on a replay.
#' @param recorder An environment: the state of the recording.
#' @param fun A function: one of `printing_functions`.
#' @param name String: what it is called.
#' @noRd
printing_function <- function(recorder, fun, name) {
  list(fun, name)
  structure(ropencl_original = fun, function(...) {
    arguments <- list(...)
    target <- arguments[["file"]] %||% arguments[["con"]] %||% if (name == "writeLines") arguments[2][[1]]
    is_screen <- is.null(target) || identical(target, "") || inherits(target, "terminal")
    if (!is_screen) distrust(recorder, paste0("`", name, "()` writes to a file"))
    outcome <- .Call(ffi_record_paused, quote(withVisible(fun(...))), environment())
    if (outcome$visible) outcome$value else invisible(outcome$value)
  })
}

#' Make what stands for sapply() or vapply(), whose last step reads all the values
#' @param recorder An environment: the state of the recording.
#' @param fun A function: one of those two.
#' @param name String: which.
#' @noRd
mapping_function <- function(recorder, fun, name) {
  finish <- recording_function(recorder, fun, name, FALSE)
  # nolint start: object_name_linter.
  structure(ropencl_original = fun, if (name == "sapply") {
    function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
      FUN <- match.fun(FUN)
      values <- sapply(X, FUN, ..., simplify = FALSE, USE.NAMES = USE.NAMES)
      finish(values, identity, simplify = simplify, USE.NAMES = FALSE)
    }
  } else {
    function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
      FUN <- match.fun(FUN)
      finish(sapply(X, FUN, ..., simplify = FALSE), identity, FUN.VALUE, USE.NAMES = USE.NAMES)
    }
  })
  # nolint end
}

#' Make what stands for `::` or `:::`
#' @param recorder An environment: the state of the recording.
#' @param fun A function: one of those two.
#' @noRd
qualifying_function <- function(recorder, fun) {
  force(fun)
  structure(ropencl_original = fun, function(package, name) {
    name <- as.character(substitute(name))
    package <- as.character(substitute(package))
    value <- do.call(fun, list(package, name))
    if (!recorder$is_on || !.Call(ffi_is_recording) || isTRUE(session$is_translating)) {
      return(value)
    }
    recorder$name <- name
    traced_input(recorder, value, 0, as.call(list(fun, package, name)), FALSE)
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
  made <- call_on(fun, name, arguments, code)
  kinds <- .Call(ffi_is_traced, arguments)
  is_simple <- kinds == "plain" & vapply(arguments, function(x) is.atomic(x) && !is.object(x), NA)
  if (!recorder$is_on || (all(is_simple) && !is_forced && !startsWith(name, "cl_"))) {
    return(eval(made$call, made$variables, caller))
  }
  is_forced <- is_forced || any(vapply(arguments[kinds != "array"], has_own_methods, NA))
  recorded(recorder, made, label, is_forced, {
    form <- if (!is_forced) device_form(fun, name, arguments, kinds)
    # Taking a list apart, or making one, reads nothing.
    moves_only <- name %in% c("[", "[[", "[<-", "[[<-", "c") && any(vapply(arguments[seq_along(arguments) == 1 | name == "c"], is.list, NA))
    variables <- made$variables
    if (is.null(form) && !moves_only && !"array" %in% kinds) variables <- .Call(ffi_plain_value, variables, FALSE)
    form %||% eval(made$call, variables, caller)
  })
}

#' Give an argument as a pure function is to get it: R's functions as themselves, and the user's as
#' functions even if they were named in text
#' @param x Any R value: the argument.
#' @param name String: the pure function.
#' @param caller An environment: where it was called.
#' @noRd
passed_function <- function(x, name, caller) {
  if (is_string(x) && nzchar(x) && name %in% c("outer", "sweep", "apply", "tapply", "cl_apply")) {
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
