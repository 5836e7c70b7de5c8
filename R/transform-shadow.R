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
#' Those are the ones in its code, and its user's functions, which may be methods or be named in
#' text.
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
  own <- own[nzchar(own) & nchar(own, "bytes") < 200]
  own <- own[!grepl("^[.][.][0-9]+$", own, useBytes = TRUE)]
  env <- environment(fun)
  candidates <- c(own, paste0(own, "<-"))
  found <- c(candidates[vapply(candidates, exists, NA, env)], if ("<<-" %in% own) own)
  setdiff(c(found, users_names(env)), syntax_names)
}

#' List the variables in the user's environments, from one outwards
#' @param env An environment.
#' @noRd
users_names <- function(env) {
  names <- character()
  while (!identical(env, emptyenv()) && !isNamespace(env)) {
    if (length(env) <= max_listed_names || identical(env, globalenv())) {
      names <- c(names, names(env))
    }
    env <- if (identical(env, globalenv())) emptyenv() else parent.env(env)
  }
  names
}

#' Make the shadow of a closure
#' @param recorder An environment: the state of the recording.
#' @param fun A closure that is the user's, or another package's.
#' @param serial Number: what the tape knows it by.
#' @noRd
shadow_of <- function(recorder, fun, serial) {
  fun <- unjitted(fun)
  with_bindings(fun, shadowed_names(fun), function(name, is_function) {
    binding_for(recorder, name, environment(fun), serial, is_function)
  })
}

#' Copy a closure, with active bindings in front of its environment
#' @param fun A closure.
#' @param names Character vector: the names that get those.
#' @param binding A function of a name, and of whether only a function is looked for. It gives the
#'   function of that binding.
#' @noRd
with_bindings <- function(fun, names, binding) {
  # R passes over a variable when it looks for a function, and must not get past the bindings.
  functions <- new.env(parent = environment(fun))
  variables <- new.env(parent = functions)
  for (name in names) {
    makeActiveBinding(name, binding(name, TRUE), functions)
    makeActiveBinding(name, binding(name, FALSE), variables)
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

#' Give what stands for a function while recording
#' @param recorder An environment: the state of the recording.
#' @param fun A function: an input, or a part of one. C code calls this.
#' @param serial Number: what the tape knows it by.
#' @noRd
traced_function <- function(recorder, fun, serial) {
  if (inherits(fun, "cl_function")) {
    return(recording_function(recorder, fun, "compiled", is_forced = TRUE))
  }
  name <- if (is_installed_function(fun)) installed_name(fun, recorder$name)
  if (!is.primitive(fun) && "UseMethod" %in% all.names(body(fun))) {
    recorder$generics <- union(recorder$generics, name %||% recorder$name)
  }
  # R's own closures with no name, as in a `family`, are followed like the user's.
  if (is.null(name) && !inherits(fun, "cl_kernel") && !is.primitive(fun)) {
    return(shadow_of(recorder, fun, serial))
  }
  if (isTRUE(name %in% handling_functions)) recorder$catches <- TRUE
  stand_ins <- list(
    pure = recording_function, printing = printing_function, mapping = mapping_function,
    qualifying = qualifying_function, matching = matching_function, barred = barred_function,
    neutral = function(recorder, fun, name) fun
  )
  stand_ins[[role_of(name)]](recorder, fun, as.vector(name))
}
