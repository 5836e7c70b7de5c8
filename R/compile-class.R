# S3 classes of the numbers from outside.
#
# Compiled code has R's default methods only. So a value keeps its `classes` for as long as R's
# would, and a call that R would dispatch on one of them is refused. Each is a list of the `class`
# attribute and, for a time series, its `tsp`.

group_generics <- list(
  Ops = c("+", "-", "*", "/", "^", "%%", "%/%", "&", "|", "!", "==", "!=", "<", "<=", ">", ">="),
  Math = c(methods::getGroupMembers("Math"), "round", "signif"),
  Summary = c("sum", "prod", "min", "max", "range", "any", "all")
)

# The generics that R's own code for a function calls on its argument.
inner_generics <- list(
  rev = c("[", "length"), head = c("[", "length"), tail = c("[", "length"),
  sample = c("[", "length"), seq = "length", seq_along = "length", diff = "length",
  nrow = "dim", ncol = "dim", NROW = c("dim", "length"), NCOL = "dim", anyNA = "is.na",
  as.numeric = "as.double", sd = "as.double", rep_len = "rep", rep.int = "rep", range = "c",
  factorial = c("+", "gamma"), lfactorial = c("+", "lgamma"), logb = "log", log2 = "log",
  log10 = "log", xor = c("|", "&"), pmin = c("[", "<", ">"), pmax = c("[", "<", ">"),
  ifelse = c("[", "rep"), sort = c("[", "xtfrm"), order = "xtfrm", rank = "xtfrm",
  median = c("sort", "mean"), quantile = "sort", mad = "median", IQR = "as.double", append = "c",
  match = "mtfrm", `%in%` = "mtfrm", sapply = "as.list", vapply = "as.list", lapply = "as.list"
)

#' Check that R would use its default method for a call, and set the classes of the result
#' @param value Any value: the result.
#' @param name A string: one of R's functions.
#' @param operands A list of values: its arguments, in order.
#' @noRd
dispatched <- function(value, name, operands) {
  if (!unit$has_classes || unit$scope$trust != "user" || length(operands) == 0) {
    return(value)
  }
  uses_all <- name %in% c(group_generics$Ops, "xor", "pmin", "pmax", "ifelse")
  classes <- classes_of(if (uses_all) operands else operands[1])
  for (one in classes) check_default_method(name, one$class)
  windows <- unique(lapply(classes, `[[`, "tsp"))
  if (name %in% group_generics$Ops && sum(lengths(windows) > 0) > 1) {
    refuse("R would align its time series. Use `as.vector()` on each, outside.")
  }
  if (is_numbers(value)) value$classes <- kept_classes(name, operands)
  value
}

#' Gather the classes of some values
#' @param values A list of values.
#' @noRd
classes_of <- function(values) {
  unique(do.call(c, unname(lapply(values, `[[`, "classes"))))
}

#' Give the classes that R's default method passes on to its result
#' @param name,operands As for dispatched().
#' @noRd
kept_classes <- function(name, operands) {
  if (name == "diff") {
    # The differences of a time series have a window of their own.
    shift <- function(one) replace(one, "tsp", list(if (length(one$tsp)) union(one$tsp, NA)))
    if (length(operands[[1]]$classes)) lapply(operands[[1]]$classes, shift)
  } else if (name %in% c(
    "identity", "invisible", "unname", "ifelse", "pmin", "pmax", "[<-", "[[<-"
  )) {
    operands[[1]]$classes
  } else if (name %in% c(operation_names, "factorial", "lfactorial", "logb")) {
    drops <- grepl("^(is|as)[.]|^[<>=&|]|^!=", name) ||
      (name == "!" && operands[[1]]$type != "logical")
    if (!drops) classes_of(operands)
  }
}

#' Refuse a call of which a class has a method
#' @param name As for dispatched().
#' @param class Character vector: a `class` attribute.
#' @noRd
check_default_method <- function(name, class) {
  generics <- c(if (is_s3_generic(name)) name, inner_generics[[name]])
  groups <- names(Filter(function(members) any(generics %in% members), group_generics))
  methods <- c(outer(c(generics, groups), class, paste, sep = "."))
  found <- c(
    Filter(is_local_name, methods), guarded(unit$scope$place, list(), changing_methods, methods)
  )
  if (length(found)) {
    refuse(
      "R would call the method `", found[[1]], "`, and compiled code has no methods. ",
      "Call it outside the function, or use `unclass()` there."
    )
  }
}

#' Tell whether the current function or one around it assigns a name
#' @param name String.
#' @noRd
is_local_name <- function(name) {
  scope <- unit$scope
  while (!is.null(scope) && !name %in% c(scope$tree$formals, scope$tree$assigns)) {
    scope <- scope$parent
  }
  !is.null(scope)
}

#' List those of some S3 methods that exist, and may give other numbers than the default
#' @param env An environment: that of the call.
#' @param methods Character vector: their names.
#' @noRd
changing_methods <- function(env, methods) {
  Filter(function(method) changes_numbers(method, env), methods)
}

#' Tell whether one of R's functions dispatches
#' @param name String: the function.
#' @noRd
is_s3_generic <- function(name) {
  fun <- get0(name, asNamespace("utils"), inherits = FALSE) %||% get0(name, asNamespace("stats"))
  is.primitive(fun) || name %in% c("as.vector", "rep_len", "rep.int") ||
    (is.function(fun) && "UseMethod" %in% all.names(body(fun)))
}

#' Tell whether there is an S3 method that may give other numbers than the default
#' @param method A string, such as `"mean.money"`.
#' @param env An environment: that of the call.
#' @noRd
changes_numbers <- function(method, env) {
  registered <- function(package) registered_method(method, asNamespace(package))
  fun <- get0(method, env, mode = "function") %||% get0(method, globalenv(), mode = "function") %||%
    registered("base") %||% registered("stats") %||% registered("utils")
  # R's own methods for these only look after attributes.
  keeps_numbers <- "^(\\[|\\[\\[|\\[<-|c|rep|head|tail)[.]|[.](ts|table|AsIs|noquote)$"
  !is.null(fun) && (is_users(fun) || !grepl(keeps_numbers, method))
}
