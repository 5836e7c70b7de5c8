# Lifts functions, so that what depends on a gradient's parameters stays in the graph.
#
# `c(0, x)` and `sum(x)` would make R values of an active array. So a user's function runs as a
# shadow, in which such functions of R stand for the *forms* of transform-lifted.R. A read that
# gets past those is an error, so what this lacks can never make a gradient wrong.

# R's closures that work on arrays once the functions that they call are lifted.
followed_functions <- c(
  "%o%", "append", "cov2cor", "det", "dmultinom", "IQR", "lapply", "mad", "mahalanobis", "Map",
  "mapply", "Reduce", "replace", "replicate", "sapply", "sd", "simplify2array", "split<-", "unsplit"
)

# A function that prints may read any value, and so may these when they make text for it.
text_functions <- c("sprintf", "paste", "paste0", "format", "formatC", "toString")

#' Give what stands for a value while a function is differentiated
#' @param x Any R value. Only functions change.
#' @param guess String: the name that it was found under.
#' @noRd
lifted <- function(x, guess) {
  if (!is.function(x) || is_lifted(x) || inherits(x, c("cl_function", "cl_kernel"))) {
    return(x)
  }
  original <- original_function(x)
  name <- if (is_installed_function(original)) as.vector(installed_name(original, guess))
  if (is.null(name)) {
    return(if (is.primitive(x)) x else lifted_closure(x))
  }
  own <- if (name %in% followed_functions) {
    lifted_closure(original_of(name))
  } else {
    lifted_syntax(x, name) %||% lifted_printing(x, name) %||%
      lifted_generic(x, original, name) %||% lifted_call(x, original, name)
  }
  if (is.null(own)) x else structure(own, ropencl_original = original, ropencl_lifted = TRUE)
}

#' Tell whether a function is lifted already, or was made within one that is
#' @param fun A function.
#' @noRd
is_lifted <- function(fun) {
  !is.null(attr(fun, "ropencl_lifted")) ||
    (!is.primitive(fun) && exists(".is_lifted", environment(fun)))
}

#' Make the shadow of a closure, which finds each function lifted
#' @param fun A closure.
#' @noRd
lifted_closure <- function(fun) {
  fun <- unjitted(fun)
  env <- environment(fun)
  words <- all.names(body(fun))
  if ("UseMethod" %in% words) fun <- dispatching_on_model(fun)
  if ("<<-" %in% words && !is.null(session$levels)) session$levels$has_state <- TRUE
  # mapply() has C code that calls `[[`.
  names <- union(shadowed_names(fun), c("for", "$", "[["))
  shadow <- with_bindings(fun, names, function(name, is_function) {
    list(name, is_function)
    known <- NULL
    function(value) {
      if (!missing(value)) {
        return(eval(call("<<-", as.name(name), quote(.value)), list(.value = value), env))
      }
      real <- if (is_function) get0(name, env, "function") else get(name, env)
      # The compiler must know R's functions for what they are.
      if (!is.function(real) || isTRUE(session$is_translating)) {
        return(real)
      }
      if (!identical(real, known$real)) known <<- list(real = real, lifted = lifted(real, name))
      known$lifted
    }
  })
  assign(".is_lifted", TRUE, environment(shadow))
  shadow
}

#' Copy a generic so that it dispatches an active array as the R value that it stands for
#' @param fun A closure that calls UseMethod().
#' @noRd
dispatching_on_model <- function(fun) {
  first <- as.name(c(names(formals(fun)), "...")[[1]])
  rewritten <- function(code) {
    if (!is.call(code)) {
      code
    } else if (!identical(code[[1]], quote(UseMethod))) {
      as.call(lapply(code, rewritten))
    } else if (length(code) > 2) {
      replace(code, 3, list(as.call(list(model_of, code[[3]]))))
    } else {
      object <- as.call(list(model_of, if (first == "...") quote(..1) else first))
      bquote(if (missing(.(object[[2]]))) .(code) else UseMethod(.(code[[2]]), .(object)))
    }
  }
  as.function(c(formals(fun), list(rewritten(body(fun)))), environment(fun))
}

#' Make what stands for a part of R's syntax, or give `NULL` for any other function
#' @param fun A function: the one that was found.
#' @param name String: R's name for it.
#' @noRd
lifted_syntax <- function(fun, name) {
  force(fun)
  switch(name,
    `::` = ,
    `:::` = function(pkg, name) {
      name <- as.character(substitute(name))
      lifted(do.call(fun, list(as.character(substitute(pkg)), name)), name)
    },
    `$` = function(x, name) {
      name <- as.character(substitute(name))
      lifted(.Call(ffi_device_value_array, eval(call("$", quote(x), name))), name)
    },
    `for` = function(variable, values, code) {
      if (.Call(ffi_holds_active, values) && !is.list(values)) values <- active_elements(values)
      loop <- list(substitute(variable), call("quote", values), substitute(code))
      # Unlike eval(), this leaves return() to the caller.
      do.call(`for`, loop, envir = parent.frame())
    }
  )
}

#' Make what stands for a function that prints or makes text, or give `NULL` for any other
#' @param fun,name As for lifted_syntax().
#' @noRd
lifted_printing <- function(fun, name) {
  force(fun)
  if (name %in% c(printing_functions, "stop", "warning")) {
    function(...) {
      old <- session$is_printing
      on.exit(session$is_printing <- old)
      session$is_printing <- TRUE
      list(...)
      outcome <- .Call(ffi_eval_passive, quote(withVisible(fun(...))), environment())
      if (outcome$visible) outcome$value else invisible(outcome$value)
    }
  } else if (name %in% text_functions) {
    function(...) {
      list(...)
      if (is.null(session$is_printing)) {
        return(fun(...))
      }
      .Call(ffi_eval_passive, quote(fun(...)), environment())
    }
  }
}

#' Make what stands for an S4 generic that is none of R's functions, or give `NULL` for any other
#'
#' It refuses an active array, whose class would choose another method than that of the R value.
#' @param fun,original,name As for lifted_call().
#' @noRd
lifted_generic <- function(fun, original, name) {
  force(fun)
  if (isS4(original) && !exists(name, asNamespace("stats"))) {
    function(...) {
      if (any(vapply(list(...), function(x) !is.list(x) && .Call(ffi_holds_active, x), NA))) {
        fail_no_derivative(paste0("The S4 generic `", name, "()`"))
      }
      fun(...)
    }
  }
}

#' Make what stands for a function that has a form or a mask, or give `NULL` for any other
#' @param fun,name As for lifted_syntax().
#' @param original A function: what `fun` stands for, if cl_jit() is recording.
#' @noRd
lifted_call <- function(fun, original, name) {
  force(fun)
  form <- lifted_forms[[name]] %||% higher_order_forms[[name]]
  if (is.null(form) && !isS4(original) && name %in% getNamespaceExports(topenv())) {
    mask <- get(name, topenv())
    # The masks that evaluate only some arguments also take R's own values.
    return(if (!identical(mask, original)) function(...) mask(...))
  }
  takes_function <- name %in% c("apply", "tapply", "vapply")
  if (!is.null(form)) {
    function(...) {
      arguments <- subscript_values(...)
      is_ours <- takes_function || .Call(ffi_holds_active, arguments)
      value <- if (is_ours) form(...) else fun(...)
      if (name == "[[") lifted(value, name) else value
    }
  }
}

# nolint start: object_name_linter.

# The forms that lift further functions.
higher_order_forms <- list(
  kronecker = function(X, Y, ...) {
    dense_kronecker(array_beside(X, list(Y)), array_beside(Y, list(X)), ...)
  },
  vapply = function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
    FUN <- match.fun(FUN)
    values <- lifted(sapply, "sapply")(X, FUN, ..., simplify = FALSE, USE.NAMES = USE.NAMES)
    model <- vapply(values, model_of, FUN.VALUE, USE.NAMES = USE.NAMES)
    if (!.Call(ffi_holds_active, values)) {
      return(model)
    }
    with_shape(active_unlist(values, FALSE), shape_of(model))
  },
  apply = function(X, MARGIN, FUN, ...) {
    FUN <- match.fun(FUN)
    found <- if (is_array(X)) summarised_slices(X, MARGIN, FUN, list(...))
    if (is.null(found)) {
      return(lifted_closure(base::apply)(X, MARGIN, lifted(FUN, "FUN"), ...))
    }
    as_results(list(found), FALSE)[[1]]
  },
  tapply = function(X, INDEX, FUN, ...) {
    FUN <- match.fun(FUN)
    summary <- if (is_array(X) && length(X) > 0) summary_for(FUN, list(...))
    found <- if (!is.null(summary)) tapply_summary(X, INDEX, summary, NA)
    if (is.null(found)) {
      return(lifted_closure(base::tapply)(X, INDEX, lifted(FUN, "FUN"), ...))
    }
    as_results(list(found), FALSE)[[1]]
  }
)

# nolint end
