# Finds the variables that code may read from outside itself.

# codetools skips arguments of these functions, as it does the terms of a formula, or takes one for
# a local variable.
special_functions <- c(
  "~", "quote", "bquote", "substitute", "expression", "if", "library", "require", "detach",
  "assign", "delayedAssign"
)

#' List the names that code may look up outside itself
#'
#' Adds three kinds to the globals that codetools finds: a name that is given as a string to
#' `do.call()` and its like, `...`, and a called name that is also local, since a call passes over
#' variables that are no functions.
#' @param code Expression: a formula, or the definition of a function.
#' @return A character vector without repeats.
#' @noRd
free_names <- function(code) {
  found <- character()
  note <- function(type, name, call, ...) {
    takes_name <- type == "function" && name %in% c("do.call", "get", "match.fun")
    found <<- c(found, name, if (takes_name) Find(is_string, as.list(call)[2]))
  }
  codetools::collectUsage(
    as.function(list(for_analysis(code)), baseenv()),
    enterGlobal = note,
    enterLocal = function(type, ...) if (type == "function") note(type, ...),
    # codetools tells of a free `...` or `..1` only by a complaint that starts with it.
    signal = function(complaint, ...) if (startsWith(complaint, "..")) found <<- c(found, "...")
  )
  setdiff(found, "")
}

#' Rewrite code so that codetools sees every variable that it may read
#'
#' codetools takes a variable that is assigned anywhere in a function for local throughout, and so
#' misses the outer `w` of `w <- w + 1`. So assignments are taken out, and a variable becomes a
#' parameter where it is sure to be set: `{ w <- w + 1; w }` gives `function() w + 1` and
#' `function(w) w`. The result is never run.
#' @param code Expression: the code to rewrite, or the formals of a function in it.
#' @noRd
for_analysis <- function(code) {
  if (!typeof(code) %in% c("language", "pairlist")) {
    return(code)
  }
  parts <- lapply(unclass(code), for_analysis)
  if (!is.call(code)) {
    return(as.pairlist(parts))
  }
  head <- if (is.name(code[[1]])) as.character(code[[1]]) else ""
  plain_call <- function(arguments) as.call(c(as.name("("), arguments))
  if (head == "{") {
    assigned <- lapply(code, assigned_name)
    plain_call(lapply(seq_along(parts)[-1], function(k) {
      with_locals(unlist(assigned[seq_len(k - 1)]), parts[[k]])
    }))
  } else if (head == "for") {
    plain_call(list(parts[[3]], with_locals(as.character(code[[2]]), parts[[4]])))
  } else if (!is.null(assigned_name(code))) {
    plain_call(parts[-(1:2)])
  } else if (head %in% c("<-", "=", "<<-")) {
    # `f(x) <- value` reads `x`, and calls `f<-`.
    plain_call(c(parts[-1], lapply(paste0(all.names(code[[2]]), "<-"), as.name)))
  } else if (head %in% special_functions) {
    plain_call(parts)
  } else {
    as.call(parts)
  }
}

#' Wrap code in a function, so that codetools takes some variables for local there
#' @param names Character vector: the variables, or `NULL` for none.
#' @param code Expression: the function's body.
#' @noRd
with_locals <- function(names, code) {
  call("function", as.pairlist(sapply(names, as.name, simplify = FALSE)), code)
}

#' Give the name that a statement assigns to, or `NULL` unless it assigns to a plain name
#' @param code Expression: the statement.
#' @noRd
assigned_name <- function(code) {
  if (inherits(code, c("<-", "=")) && is.name(code[[2]])) as.character(code[[2]])
}
