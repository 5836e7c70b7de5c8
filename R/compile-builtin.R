# R's functions as compiled code has them. Each is one of:
#
# * a *form*, which takes the node of its call and decides what to evaluate;
# * a *handler*, which takes the values of its arguments;
# * a function of the *prelude*, written in the compiled language itself;
# * a row of the table of operations.
#
# The prelude's `trusted` part is not checked: its indices are inside, its integer arithmetic does
# not overflow, and a comparison with NaN is false. Names that start with a dot are its own.

builtins <- new.env(parent = emptyenv())
prelude <- new.env(parent = asNamespace("stats"))
trusted <- new.env(parent = prelude)

# What has been made of those, and of the table, for all translations.
translated <- new.env(parent = emptyenv())

#' Define a form
#' @param names Character vector: R's functions that it stands for.
#' @param form A function of a call's node, which gives a value or a merge.
#' @noRd
set_form <- function(names, form) {
  for (name in names) builtins[[name]] <- list(kind = "function", name = name, form = form)
}

#' Define a handler
#' @param names Character vector: R's functions that it stands for.
#' @param handler A function of values, with the arguments that compiled code may give.
#' @param keeps_empty Flag: whether it takes arguments that are left empty, as `[` does.
#' @noRd
set_handler <- function(names, handler, keeps_empty = FALSE) {
  formals <- as.list(formals(handler))
  is_needed <- vapply(formals, is_required, NA)
  for (name in names) {
    builtins[[name]] <- list(
      kind = "function", name = name, handler = handler, takes = as.character(names(formals)),
      required = setdiff(names(formals)[is_needed], "..."), keeps_empty = keeps_empty
    )
  }
}

#' Give one of R's functions as a value, or `NULL` if compiled code lacks it
#' @param name String: its name.
#' @noRd
builtin_named <- function(name) {
  found <- builtins[[name]] %||% translated[[name]]
  if (!is.null(found)) {
    return(found)
  }
  fun <- trusted[[name]] %||% prelude[[name]]
  translated[[name]] <- if (is.function(fun)) {
    tree <- read_function(formals(fun), utils::removeSource(body(fun)))
    trust <- if (is.null(trusted[[name]])) "prelude" else "trusted"
    list(kind = "function", name = name, tree = tree, trust = trust)
  } else if (any(operation_names == name)) {
    list(kind = "function", name = name, is_operation = TRUE)
  } else if (any(host_functions == name)) {
    list(kind = "function", name = name, handler = refuse_text, takes = "...")
  }
}

#' Call one of R's functions from a handler
#' @param name String: the function.
#' @param ... Values, or R numbers: its arguments.
#' @noRd
call_builtin <- function(name, ...) {
  resolved(call_function(builtin_named(name), lapply(list(...), as_value)))
}

#' Tell whether a function is R code that is not part of R or of this package
#' @param fun A function.
#' @noRd
is_users <- function(fun) {
  if (is.primitive(fun) || isS4(fun)) {
    return(FALSE)
  }
  home <- environment(fun)
  own <- c("base", "stats", "utils", "methods", "graphics", "ropencl")
  !isNamespace(home) || !getNamespaceName(home) %in% own
}

#' Tell whether a function is R's own of some name, or this package's or another's generic for it
#' @param fun A function.
#' @param name String: that name.
#' @noRd
is_standard <- function(fun, name) {
  if (isS4(fun)) {
    return(identical(c(attr(fun, "generic")), name))
  }
  is_from <- function(home) identical(fun, home[[name]])
  is_from(baseenv()) || is_from(asNamespace("stats")) || is_from(asNamespace("utils")) ||
    is_from(environment(is_standard))
}

#' Give the value for a function that is not the user's
#' @param fun A function.
#' @param likely String: the name that it was found by, or `NULL`.
#' @return A function value. One that compiled code lacks is refused when it is called.
#' @noRd
standard_function <- function(fun, likely = NULL) {
  is_it <- function(name) is_standard(fun, name)
  name <- Find(is_it, likely) %||%
    Find(is_it, c(names(builtins), names(prelude), names(trusted), operation_names)) %||%
    Find(is_it, c(ls(baseenv()), getNamespaceExports("stats"), getNamespaceExports("utils")))
  (if (!is.null(name)) builtin_named(name)) %||%
    list(kind = "function", name = name %||% likely %||% "This function", is_lacking = TRUE)
}

#' Refuse a function that compiled code lacks, and say what to write in its place
#' @param name String: the function.
#' @noRd
refuse_function <- function(name) {
  advice <- c(
    "print|cat|message|format|nchar|substr" = "Compiled code has no text: see `?cl_function`.",
    "assign|get|exists|eval|environment" = "Use a variable, and return the value.",
    "Recall" = "A compiled function cannot be recursive. Use a loop.",
    "tryCatch|try|withCallingHandlers" = "Test the condition with `if`.",
    "NextMethod|UseMethod" = "Call the function on `unclass(x)`.",
    "set.seed" = "Call it before the compiled function.",
    "fft|mvfft|convolve" = "Use it on an array, or write `sum(x * exp(-1i * w * seq_along(x)))`.",
    "lm|glm|lm.fit|lsfit|qr|qr.solve" = "Use `solve(crossprod(X), crossprod(X, y))`.",
    "svd" = "Use `eigen(crossprod(x), symmetric = TRUE)`.",
    "nlm|nlminb|nls" = "Use `optim()`.",
    "cut" = "Use `findInterval()`.",
    "subset" = "Use a mask, as in `d[d$x > 0, ]`.",
    "aggregate|by" = "Use `tapply()`, or a mask for each group.",
    "data.frame" = "Use `list()`.",
    ".*" = "Write it in R from the functions that `?cl_function` lists, or call it outside."
  )
  pattern <- Find(function(one) grepl(paste0("^(", one, ")$"), name), names(advice))
  refuse("`", name, "` has no device form. ", advice[[pattern]])
}
