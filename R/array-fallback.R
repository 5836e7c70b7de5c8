# Runs a call in base R when the device has no form for it.
#
# A method may find that out at any depth: an operand is text, or an option is not built. It then
# refuses, with an ordinary error. Just before that is raised, recover_on_host() gives the call that
# the user made to base R, with the arrays' values. If R has an answer, the method returns that.

# Where an array's values may be, as ffi_array_place() has it.
all_places <- c("device", "both", "disk", "host")

#' Have the method that is about to fail return base R's answer, if there is one
#'
#' That is tried for a refusal, and where the device is lost but the host has all the values.
#'
#' @param error A list, as for signal_error().
#' @return `NULL`, if it returns at all.
#' @noRd
recover_on_host <- function(error) {
  places <- if (isTRUE(error$is_refusal)) {
    all_places
  } else {
    switch(error$kind, state = c("both", "disk", "host"), device = "host")
  }
  frames <- if (length(places)) calling_frames(function(name) name %in% c("ropencl", "base"))
  method <- Find(is_method_frame, frames, right = TRUE)
  call <- if (!is.null(method)) tryCatch(host_call(method, places), error = function(error) NULL)
  if (is.null(call)) {
    return(NULL)
  }
  outcome <- tryCatch(withVisible(call()), error = function(failure) {
    if (inherits(failure, "ropencl_error")) stop(failure)
    if (error$kind == "unsupported") fail("argument", conditionMessage(failure))
  })
  answer <- function() if (outcome$visible) outcome$value else invisible(outcome$value)
  if (!is.null(outcome)) do.call("return", list(as.call(list(answer))), envir = sys.frame(method))
}

#' Tell whether a frame is that of one of the package's methods for a function of R
#' @param frame Number: a place in the call stack.
#' @noRd
is_method_frame <- function(frame) {
  generic <- get0(".Generic", sys.frame(frame), inherits = FALSE)
  package_of_frame(frame) == "ropencl" && is_string(generic) &&
    exists(generic, parent.env(asNamespace("stats")), mode = "function") &&
    (!exists(generic, topenv(), inherits = FALSE) || generic %in% getNamespaceExports(topenv()))
}

#' Find the frame that still has a method's arguments as they were given
#'
#' That is its generic's. A primitive's has no variables, so its methods must not assign to theirs.
#' @param method Number: the method's frame.
#' @param name String: its generic.
#' @noRd
frame_of_arguments <- function(method, name) {
  before <- if (method > 1) sys.function(method - 1)
  is_generic <- if (is(before, "genericFunction")) {
    before@generic == name
  } else {
    !is.primitive(before) && identical(before, original_of(name))
  }
  own <- get0(name, topenv(), inherits = FALSE)
  is_mask <- is.function(own) && !isS4(own)
  if (is_generic && !is_mask) method - 1 else method
}

#' List the arguments that a function was given
#' @param frame Number: its frame.
#' @return A list of their `values`, with `empty_subscript` for an empty one, and of their `code`.
#'   All but the first formal argument are named.
#' @noRd
given_arguments <- function(frame) {
  env <- sys.frame(frame)
  is_given <- function(name) name == "..." || !eval(call("missing", as.name(name)), env)
  formal <- names(formals(sys.function(frame)))
  symbols <- sapply(formal, as.name, simplify = FALSE)
  names(symbols)[formal == "..." | seq_along(formal) == 1] <- ""
  listing <- as.call(c(subscript_values, symbols[vapply(formal, is_given, NA)]))
  code <- as.list(eval(call("substitute", listing), env))[-1]
  list(values = structure(eval(listing, env), names = names(code)), code = code)
}

#' Make the call of base R that stands for a method's
#' @param method Number: the method's frame.
#' @param places Character vector: those of `all_places` where the arrays may be.
#' @return A function of no arguments that makes it, or `NULL` if it cannot be made.
#' @noRd
host_call <- function(method, places = all_places) {
  name <- sys.frame(method)$.Generic[[1]]
  given <- given_arguments(frame_of_arguments(method, name))
  parts <- lapply(given$values, function(x) if (inherits(x, "cl_qr")) x$qr else x)
  found <- vapply(Filter(is_array, parts), function(x) .Call(ffi_array_place, x), "")
  # R's answer to arithmetic on a factor is NA, with a warning that it means nothing.
  is_meaningless <- name %in% getGroupMembers("Arith") && any(vapply(parts, is.factor, NA))
  is_barred <- is_meaningless || any(vapply(parts, inherits, NA, "cl_sparse"))
  if (length(found) == 0 || !all(found %in% places) || is_barred) {
    return(NULL)
  }
  # cbind() labels a column by a variable, and by other code only beside a series or a data frame.
  is_labelled <- !name %in% c("cbind", "rbind") ||
    any(vapply(parts, function(x) is.list(x) || !is.null(attr(x, "tsp")), NA))
  variables <- new.env(parent = asNamespace("stats"))
  arguments <- Map(evaluated_argument, given$values, given$code, list(variables), name, is_labelled)
  function() {
    outcome <- withVisible(do.call(name, arguments, envir = variables))
    # A result that is an argument with new attributes must not depend on the device.
    if (is.atomic(outcome$value)) .Call(ffi_array_fetch, outcome$value)
    if (outcome$visible) outcome$value else invisible(outcome$value)
  }
}

#' Write an argument that has a value already, so that R labels a result as its code would have
#' @param value Any R value: the argument's.
#' @param code An expression: the argument as it was written.
#' @param variables An environment, for the call to run in. It gets the value.
#' @param name String: the function that is called.
#' @param is_labelled A flag: whether code other than a variable may become a label.
#' @noRd
evaluated_argument <- function(value, code, variables, name, is_labelled) {
  if (identical(value, empty_subscript)) {
    return(quote(expr = )) # nolint: spaces_inside_linter.
  }
  if (is_plain_constant(code)) {
    return(code)
  }
  label <- code_text(code)
  is_usable <- !startsWith(label, "..") && label != name &&
    (is.name(code) || is_labelled && !exists(label, variables))
  variable <- if (is_usable) label else paste0("argument_", length(variables) + 1)
  assign(variable, lazy_values(value), variables)
  if (is_usable) as.name(variable) else call("(", as.name(variable))
}

#' Give the call of the method that calls this to base R
#' @noRd
on_host <- function() {
  method <- sys.parent()
  host_call(method)()
}

# R's generics that have no device form, and whose default would not do. The class of an array hides
# the methods for matrices and numbers, and a default may take it for a class that means something.
host_generics <- list(
  base = c(
    "as.Date", "as.POSIXct", "as.POSIXlt", "as.table", "isSymmetric", "mtfrm", "seq", "xtfrm"
  ),
  utils = c("bitstring", "edit", "relist"), stats = c("as.ts", "diffinv", "free1way"),
  graphics = c("barplot", "boxplot"), grDevices = c("as.raster", "glyphJust")
)

# Those whose default does, unless the array stands for a time series or a table.
series_generics <- list(
  base = "plot", graphics = c("Axis", "lines", "points"),
  stats = c("aggregate", "cycle", "monthplot", "time", "window", "window<-")
)

#' Register the methods that send the generics of `host_generics` and `series_generics` to base R
#' @noRd
register_host_methods <- function() {
  register <- function(generics, method) {
    for (package in names(generics)) {
      # Some came with later versions of R.
      for (generic in intersect(generics[[package]], getNamespaceExports(package))) {
        registerS3method(generic, "cl_array", method, asNamespace(package))
      }
    }
  }
  register(host_generics, function(...) on_host())
  register(series_generics, function(x, ...) {
    if (is.null(attr(x, "r_class"))) NextMethod() else on_host()
  })
}

# The generic has R's default for `names` of ts(), which names a variable of that function.
utils::globalVariables("nseries")

# These are no generics, and look at the class: most refuse anything that has one, and the others
# would leave the mark of an S4 object on a result of their own class.
local(for (name in c("embed", "I", "noquote", "PP.test", "toeplitz", "ts", "writeBin")) {
  arguments <- formals(implicitGeneric(name, topenv()))
  set_methods(name, 1, as.function(c(arguments, quote(on_host())), topenv()))
})
