# S4 generics for the functions of base R that have none.

#' Sets a method for each way in which at least one of some arguments is an array
#'
#' The generic is the usual one of the function, which other packages share.
#'
#' @param name A string: a function, or a group of them.
#' @param count A number: how many of its first arguments may be arrays.
#' @param method A function.
#' @param except A numeric vector: positions among those that are never dispatched on.
#' @param class A character vector: what stands for an array, in each position.
#' @noRd
set_methods <- function(name, count, method, except = NULL, class = "cl_array") {
  here <- topenv()
  is_group <- isGroup(name)
  is_new <- !is_group && !is.primitive(get(name, here)) && is.null(dispatch_counts[[name]])
  if (is_new) suppressMessages(setGeneric(name, where = here))
  choices <- replace(lapply(rep_len(class, count), c, "ANY"), except, "ANY")
  classes <- as.matrix(expand.grid(choices))
  for (row in seq_len(nrow(classes) - 1)) setMethod(name, unname(classes[row, ]), method, here)
  if (is_new) dispatch_counts[[name]] <- count
}

dispatch_counts <- new.env(parent = emptyenv())

# Loading puts R's own copy of each generic in the namespace, and then runs this.
setLoadAction(function(namespace) {
  for (name in names(dispatch_counts)) {
    assign(name, evaluating_first(get(name, namespace), dispatch_counts[[name]]), namespace)
  }
})

#' Dispatch would turn an error in an argument into a simpleError, and so hide it from handlers
#' @param generic An S4 generic.
#' @param count A number: how many of its first arguments it dispatches on.
#' @noRd
evaluating_first <- function(generic, count) {
  symbols <- lapply(generic@signature[seq_len(count)], as.name)
  evaluations <- lapply(symbols, function(symbol) {
    is_passed_on <- bquote(nzchar(as.character(substitute(.(symbol)))[1]))
    recall <- bquote(
      return(utils::getFromNamespace("without_missing", "ropencl")(sys.function(), environment()))
    )
    if (nzchar(deparse1(formals(generic)[[symbol]]))) {
      bquote(if (!missing(.(symbol))) .(symbol))
    } else {
      bquote(if (!missing(.(symbol))) .(symbol) else if (.(is_passed_on)) .(recall))
    }
  })
  plain <- generic@.Data
  body(plain, environment(generic)) <- as.call(c(quote(`{`), evaluations, body(plain)))
  generic@.Data <- plain
  generic
}

#' Dispatch fails on a missing argument that a caller passed on, though `solve(a, b)` allows one
#' @param generic A function.
#' @param frame The environment of a call to it.
#' @noRd
without_missing <- function(generic, frame) {
  symbols <- sapply(names(formals(generic)), as.name, simplify = FALSE)
  given <- Filter(function(symbol) !eval(call("missing", symbol), frame), symbols)
  names(given)[names(given) == "..."] <- ""
  eval(as.call(c(generic, given)), frame)
}

#' @param generics A character vector.
#' @return The names that R's help gives the package's S4 methods for those.
#' @noRd
s4_aliases <- function(generics) {
  here <- topenv()
  unlist(lapply(generics, function(generic) {
    signatures <- findMethods(generic, here)@signatures
    shown <- vapply(signatures, paste, "", collapse = ",")
    unique(paste0(generic, ",", c(shown, sub("(,ANY)+$", "", shown)), "-method"))
  }))
}
