# S3 classes of the numbers from outside.
#
# A value keeps its `classes` for as long as R's would. Each is a list of the `class` attribute and,
# for a time series, its `tsp`. It has several where branches differ. A call on a value of one class
# goes to the user's method for that very function. Any other that R would dispatch is refused.

group_generics <- list(
  Ops = c("+", "-", "*", "/", "^", "%%", "%/%", "&", "|", "!", "==", "!=", "<", "<=", ">", ">="),
  Math = c(methods::getGroupMembers("Math"), "round", "signif"),
  Summary = c("sum", "prod", "min", "max", "range", "any", "all")
)

# These give their result the class of their first argument.
class_keepers <- c(
  "identity", "invisible", "force", "suppressWarnings", "unname", "setNames", "ifelse", "pmin",
  "pmax",
  "t", "drop", "replace", "[<-", "[[<-", "names<-", "dim<-", "dimnames<-", "diag<-"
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

#' Find the user's method that R would call in place of one of its functions
#' @param name,operands As for dispatched().
#' @return A function value, or `NULL`.
#' @noRd
users_method <- function(name, operands) {
  is_operator <- name %in% group_generics$Ops
  classes <- classes_of(if (is_operator) operands else operands[1])
  if (unit$scope$trust != "user" || length(classes) != 1 || !is_s3_generic(name)) {
    return(NULL)
  }
  groups <- names(Filter(function(members) name %in% members, group_generics))
  methods <- c(outer(c(name, groups), classes[[1]]$class, paste, sep = "."))
  first <- guarded(unit$scope$place, list(), changing_methods, methods)[1]
  is_usable <- isTRUE(startsWith(first, paste0(name, "."))) &&
    !any(vapply(methods, is_local_name, NA))
  method <- if (is_usable) outside_function(unit$scope$place, first)
  if (!is.null(method$place)) method
}

set_handler("unclass", function(x) `[<-`(x, c("classes", "levels"), NULL))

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
  if (all(name %in% group_generics$Ops, sum(lengths(windows) > 0) > 1)) {
    refuse("R would align its time series. Use `as.vector()` on each, outside.")
  }
  if (is_numbers(value) && is_numbers(operands[[1]])) {
    value$classes <- kept_classes(name, operands, value)
  }
  value
}

#' Gather the classes of some values
#' @param values A list of values.
#' @noRd
classes_of <- function(values) {
  unique(do.call(c, unname(lapply(values, `[[`, "classes"))))
}

#' Give the classes of numbers that come by two ways, among which may be that of plain numbers
#' @param a,b Lists: their shapes.
#' @noRd
joined_classes <- function(a, b) {
  plain <- list(list(class = character()))
  unique(c(a$classes %||% plain, b$classes %||% plain))
}

#' Give the classes that R's default method passes on to its result
#' @param name,operands,value As for dispatched().
#' @noRd
kept_classes <- function(name, operands, value) {
  if (name == "diff") {
    # The differences of a time series have a window of their own.
    shift <- function(one) replace(one, "tsp", list(if (length(one$tsp)) union(one$tsp, NA)))
    if (length(operands[[1]]$classes)) lapply(operands[[1]]$classes, shift)
  } else if (name %in% class_keepers) {
    operands[[1]]$classes
  } else if (name %in% c(operation_names, "factorial", "lfactorial", "logb")) {
    drops <- grepl("^(is|as)[.]|^[<>=&|]|^!=", name) ||
      (name == "!" && operands[[1]]$type != "logical")
    if (!drops) recycled_classes(operands, value, name %in% group_generics$Ops)
  }
}

#' Give the classes of an elementwise result, which come from the operands that are as long as it
#' @param operands,value As for dispatched().
#' @param takes_all Flag: whether they come from any of those, and not only from the first.
#' @noRd
recycled_classes <- function(operands, value, takes_all) {
  count <- function(x) x$length %||% literal(1L)
  is_whole <- lapply(operands, function(x) pinned(unchecked(count(x) == count(value))))
  if (any(lengths(is_whole) == 0)) {
    return(
      if (length(classes_of(operands))) joined_classes(list(classes = classes_of(operands)), NULL)
    )
  }
  whole <- operands[unlist(is_whole)]
  classes_of(if (takes_all) whole else whole[1])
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
      "R would call the method `", found[[1]], "`, which compiled code cannot call here. ",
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
