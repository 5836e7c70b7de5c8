# Masks: the exports that hide a function of base R, and must change nothing for R's own values.
#
# A mask evaluates arguments in the order of R's function, the *original*, until it has seen all
# that may be on a device. If none is, the original takes the call over.

device_classes <- c("cl_array", "cl_sparse", "cl_qr")

#' Find the function that a mask hides
#' @param name String: a function of base or stats.
#' @noRd
original_of <- function(name) {
  get(name, asNamespace("stats"), mode = "function")
}

#' Tell whether a formal argument has no default
#' @param default An expression: its default, which may be empty.
#' @noRd
is_required <- function(default) {
  !nzchar(deparse1(default))
}

#' Find an S3 method that is registered for a generic of a namespace, or give `NULL`
#' @param method String: its whole name, such as `"mean.money"`.
#' @param namespace An environment: the generic's home.
#' @noRd
registered_method <- function(method, namespace) {
  namespace[[".__S3MethodsTable__."]][[method]]
}

#' Make a table from which `standardGeneric()` always picks a function of R
#'
#' S4 dispatch is R's one way to give a running call to another function. That function gets the
#' same `sys.call()`, `parent.frame()`, promises and missing arguments.
#'
#' @param name String: a function of base or stats.
#' @return A function whose environment has the table, as that of a generic does.
#' @noRd
forwarder_to <- function(name) {
  table <- list2env(list(`NULL` = original_of(name)), parent = emptyenv())
  tables <- list(.AllMTable = table, .SigArgs = list(quote(.target)), .SigLength = 1L)
  as.function(list(NULL), list2env(tables, parent = emptyenv()))
}

#' Write the code with which a mask hands its call to the original
#' @param name String: a function of base or stats.
#' @noRd
forwarding_code <- function(name) {
  home <- new.env(parent = emptyenv())
  delayedAssign("forwarder", forwarder_to(name), assign.env = home)
  # Dispatch copies these variables to the method's frame, and selects by `.target`.
  bquote({
    .Generic <- .(name) # nolint: object_name_linter.
    .target <- .defined <- .Method <- .Methods <- NULL # nolint: object_name_linter.
    standardGeneric(.(name), .(home)$forwarder)
  })
}

#' Make a mask that is no S4 generic
#' @param name String: a function of base or stats.
#' @param fun A function with the original's arguments. Unless it calls `return()`, the original
#'   runs after it.
#' @noRd
or_original <- function(name, fun) {
  # The first line names the generic, which also marks the frame as a method's.
  forwarding <- as.list(forwarding_code(name))
  body(fun) <- as.call(c(forwarding[1:2], as.list(body(fun))[-1], forwarding[-(1:2)]))
  fun
}

#' Ask R in what order a function evaluates its arguments, by calling it on a 1 by 1 matrix
#' @param name String: a function of base or stats.
#' @param watched Character vector: the arguments that may be on a device.
#' @return A character vector: the arguments that it evaluates, up to the last of `watched`.
#' @noRd
evaluation_order <- function(name, watched) {
  trial <- list2env(list(seen = character()))
  defaults <- formals(original_of(name))
  required <- names(Filter(is_required, defaults))
  trial_value <- function(argument, finish) {
    trial$seen <- c(trial$seen, argument)
    if (all(watched %in% trial$seen)) finish(trial$seen)
    if (argument == "qr") {
      qr.default(matrix(1))
    } else if (argument %in% c(watched, required)) {
      matrix(1)
    } else {
      tryCatch(eval(defaults[[argument]], baseenv()), error = function(error) 1)
    }
  }
  callCC(function(finish) {
    arguments <- sapply(setdiff(names(defaults), "..."), simplify = FALSE, function(argument) {
      as.call(list(trial_value, argument, finish))
    })
    # Giving an argument that is only there for old programs is an error.
    try(do.call(original_of(name), arguments[names(arguments) != "LINPACK"]), silent = TRUE)
    union(trial$seen, watched)
  })
}

#' Write the code that evaluates an argument, if it was given
#' @param argument String: its name.
#' @noRd
evaluating <- function(argument) {
  bquote(if (!missing(.(as.name(argument)))) .(as.name(argument)))
}

#' Write the code that tells whether any of some arguments was given and passes a test
#' @param arguments Character vector: their names.
#' @param test An expression in `x`.
#' @noRd
any_given <- function(arguments, test) {
  tests <- lapply(arguments, function(argument) {
    do.call(substitute, list(bquote(!missing(x) && .(test)), list(x = as.name(argument))))
  })
  Reduce(function(a, b) call("||", a, b), tests)
}

#' Make what turns an S4 generic into a mask
#' @param generic An S4 generic: the usual one of R's function.
#' @param positions Numeric vector: those of its arguments that may be on a device.
#' @param order A list of expressions, or `NULL`, as for set_methods().
#' @return An environment: the mask's `formals` and `body`, and what it knows of others' methods.
#' @noRd
new_mask <- function(generic, positions, order) {
  name <- c(generic@generic)
  original <- original_of(name)
  watched <- generic@signature[positions]
  mask <- list2env(list(name = name, watched = watched, size = -1), parent = emptyenv())
  mask$formals <- formals(generic)
  shared <- intersect(names(mask$formals), names(formals(original)))
  mask$formals[shared] <- formals(original)[shared]
  mask$is_s3 <- isTRUE(unname(utils::isS3stdGeneric(original)))
  if (is.null(order)) order <- lapply(evaluation_order(name, watched), evaluating)

  is_on_device <- any_given(watched, bquote(is.object(x) && inherits(x, .(device_classes))))
  has_s4 <- any_given(watched, quote(isS4(x)))
  # This is the quick part of is_claimed(), which every call on R's own values runs.
  may_be_claimed <- bquote(
    length(.MTable) != .(mask)$size || .(mask)$has_plain ||
      class(.MTable[[.(mask)$default_key]]) != .(mask)$default_class || .(has_s4)
  )
  is_claimed <- bquote(.(own_function("is_claimed"))(.(mask), .MTable, .(has_s4)))
  body <- as.call(c(
    quote(`{`), if (mask$is_s3) s3_code(mask), order,
    bquote(if (.(is_on_device) || (.(may_be_claimed)) && .(is_claimed)) {
      .(dispatch_code(mask, generic@signature[seq_len(max(positions))]))
    }),
    surplus_code(mask), as.list(forwarding_code(name))[-1]
  ))
  mask$body <- compiler::compile(body, topenv(), list(suppressAll = TRUE))
  mask
}

#' Write the code that finds one of the package's functions, which a generic's frame cannot see
#' @param name String: a function that is not exported.
#' @noRd
own_function <- function(name) {
  call("$", topenv(), as.name(name))
}

#' Write the code that leaves all to an S3 method, which may never evaluate the other arguments
#' @param mask An environment, from new_mask().
#' @noRd
s3_code <- function(mask) {
  has_method <- bquote(
    is.object(x) && .(own_function("has_s3_method"))(.(mask), .MTable, x, parent.frame())
  )
  forwarding <- call("return", forwarding_code(mask$name))
  if (length(mask$watched) > 1) call("if", any_given(mask$watched[[1]], has_method), forwarding)
}

#' Write the code that tells whether an argument with no default is in the call, even if missing
#' @param argument A symbol: its name.
#' @noRd
was_given <- function(argument) {
  bquote(nzchar(as.character(substitute(.(argument)))[1]))
}

#' Write the code that calls an S4 method
#'
#' Dispatch fails on a missing argument that a caller passed on, though `solve(a, b)` allows one.
#'
#' @param mask An environment, from new_mask().
#' @param signature Character vector: the arguments that dispatch evaluates.
#' @noRd
dispatch_code <- function(mask, signature) {
  required <- names(Filter(is_required, mask$formals[signature]))
  recalls <- lapply(lapply(required, as.name), function(x) {
    bquote(if (missing(.(x)) && .(was_given(x))) {
      return(.(own_function("without_missing"))(sys.function(), environment()))
    })
  })
  as.call(c(quote(`{`), recalls, bquote(return(standardGeneric(.(mask$name))))))
}

#' Write the code for arguments in `...`, where R's usual generic has that and the original has not
#' @param mask An environment, from new_mask().
#' @noRd
surplus_code <- function(mask) {
  ours <- names(mask$formals)
  theirs <- names(formals(original_of(mask$name)))
  if (identical(ours, theirs)) {
    return(NULL)
  }
  package <- as.name(environmentName(environment(original_of(mask$name))))
  calling <- function(arguments) {
    call <- as.call(c(call("::", package, as.name(mask$name)), lapply(arguments, as.name)))
    bquote(return(.(own_function("blaming"))(sys.call(), .(call))))
  }
  if (all(theirs %in% ours)) {
    return(call("if", quote(...length() > 0), calling(ours)))
  }
  # The generic is `function(x, ...)`, and lacks arguments that the original's frame needs.
  is_left_out <- bquote(missing(x) && !.(was_given(quote(x))))
  call("if", is_left_out, calling("..."), calling(ours))
}

#' Give a generic the arguments and body of its mask
#' @param generic An S4 generic: the usual one of R's function.
#' @param mask An environment, from new_mask().
#' @noRd
as_mask <- function(generic, mask) {
  # registerS3method() looks here for the namespace that keeps the methods.
  if (mask$is_s3) generic@default@.Data <- original_of(mask$name)
  # Assigning to the slot `.Data` would drop the byte code.
  fun <- as.function(c(mask$formals, list(mask$body)), environment(generic))
  asS4(`attributes<-`(fun, attributes(generic)))
}

#' Tell whether an S4 method that is not the package's own may apply to a call
#' @param mask An environment, from new_mask(). It keeps what was found out about the table.
#' @param table An environment: the generic's methods, by signature.
#' @param has_s4 A flag: whether an argument is an S4 object.
#' @noRd
is_claimed <- function(mask, table, has_s4) {
  # The table has changed if it has another size, or a method in place of the default.
  default_class <- function() class(table[[mask$default_key]])[[1]]
  if (length(table) != mask$size || default_class() != mask$default_class) {
    signatures <- strsplit(names(table), "#", fixed = TRUE)
    is_any <- function(among) vapply(signatures, function(classes) all(classes %in% among), NA)
    methods <- mget(names(table), table)
    # A package's method for all classes stands for the original.
    is_default <- is_any(c("ANY", "missing")) & vapply(methods, function(method) {
      inherits(method, "derivedDefaultMethod") || isNamespace(topenv(environment(method)))
    }, NA)
    is_own <- vapply(signatures, function(classes) any(classes %in% device_classes), NA)
    others <- lapply(signatures[!is_default & !is_own], `[`, seq_along(mask$watched))
    plain <- Filter(fits_plain_value, unique(unlist(others)))
    mask$has_others <- length(others) > 0
    mask$has_plain <- any(vapply(others, function(classes) all(classes %in% plain), NA))
    mask$default_key <- c(names(table)[is_any("ANY")], "ANY")[[1]]
    mask$default_class <- default_class()
    mask$size <- length(table)
  }
  mask$has_plain || (mask$has_others && has_s4)
}

#' Tell whether a value that is no S4 object can be of a class
#' @param class String: a class in a method's signature, or NA for any.
#' @noRd
fits_plain_value <- function(class) {
  definition <- if (!is.na(class)) getClassDef(class)
  is.null(definition) || definition@package == "methods" || isClassUnion(definition) ||
    extends(definition, "oldClass")
}

#' Tell whether a call goes to an S3 method that is neither R's own nor the package's
#' @param mask,table As for is_claimed().
#' @param x An object: the first argument.
#' @param caller The environment of the call.
#' @noRd
has_s3_method <- function(mask, table, x, caller) {
  if (inherits(x, c(device_classes, "qr")) || is_claimed(mask, table, isS4(x))) {
    return(FALSE)
  }
  home <- topenv(environment(original_of(mask$name)))
  any(vapply(paste0(mask$name, ".", .class2(x)), function(method) {
    exists(method, caller, mode = "function") || !is.null(registered_method(method, home))
  }, NA))
}

#' Call a generic again, with only the arguments that are not missing
#' @param generic A function: the generic.
#' @param frame The environment of a call to it.
#' @noRd
without_missing <- function(generic, frame) {
  symbols <- sapply(names(formals(generic)), as.name, simplify = FALSE)
  given <- Filter(function(symbol) !eval(call("missing", symbol), frame), symbols)
  names(given)[names(given) == "..."] <- ""
  eval(as.call(c(generic, given)), frame)
}

#' Run a call, and report its own errors as those of another
#' @param call A call: the user's.
#' @param code A call that stands for it.
#' @noRd
blaming <- function(call, code) {
  own_call <- substitute(code)
  withCallingHandlers(code, error = function(error) {
    if (identical(error$call, own_call)) {
      error$call <- call
      stop(error)
    }
  })
}
