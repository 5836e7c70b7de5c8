# The second pass: follows a function's tree with values in place of data, and emits instructions.
#
# A *scope* is an environment for one call of a function. It has the `variables` as they are at this
# point, by name, and its `parent` scope or the `place` outside. Names that some inner function
# assigns with `<<-` are in `unit$shared` instead. An assignment only changes what a name stands
# for, so a name takes any new type. Where ways through the code meet, see compile-merge.R.

# An argument that is not given, and a name that has no value.
absent <- list(kind = "absent")
unbound <- list(kind = "unbound")

#' Make a scope. Its `path` tells the calls that led to it, and `user` who called the prelude.
#' @param tree An environment, from read_function().
#' @param parent A scope, or `NULL`.
#' @param place Number: where the variables from outside are, or `NULL` in the prelude.
#' @param trust String: `"user"`, `"prelude"` or `"trusted"`.
#' @noRd
new_scope <- function(tree, parent, place, trust) {
  list2env(parent = emptyenv(), list(
    serial = new_serial(), tree = tree, parent = parent, place = place, trust = trust,
    variables = list(), level = unit$level, depth = 0L, returns = new_target(),
    path = paste(unit$scope$path, unit$call_number),
    user = if (trust != "user") unit$scope$user %||% unit$scope
  ))
}

#' Give the key of a name in `unit$shared`, or `NULL` if it is not shared
#' @param scope A scope.
#' @param name String.
#' @noRd
shared_key <- function(scope, name) {
  if (any(scope$tree$shared == name)) paste(scope$serial, name)
}

#' Give what a name stands for in one scope: a value, a merge, a promise or `NULL`
#' @param scope,name As for shared_key().
#' @noRd
binding_in <- function(scope, name) {
  key <- shared_key(scope, name)
  binding <- if (is.null(key)) scope$variables[[name]] else unit$shared[[key]]
  if (scope$level < unit$level) note_outer_read(scope, name, binding)
  binding
}

#' Make a name stand for a value
#' @param scope,name As for shared_key().
#' @param value A value, or a promise.
#' @noRd
set_binding <- function(scope, name, value) {
  force(value)
  key <- shared_key(scope, name)
  if (is.null(key)) scope$variables[[name]] <- value else unit$shared[[key]] <- value
}

#' Give the value of a node
#' @param node A node, from read_node().
#' @noRd
evaluate <- function(node) {
  value <- infer(node)
  if (!is.environment(value)) {
    return(value)
  }
  outer <- unit$node
  if (unit$scope$trust == "user") unit$node <- node
  value <- resolved(value)
  unit$node <- outer
  value
}

#' Emit the code of a node
#' @param node A node, or `NULL` for code that is left out.
#' @return Its value, or a merge: a value that nothing reads need not have one type.
#' @noRd
infer <- function(node) {
  if (is.null(node)) {
    return(nothing)
  }
  switch(node$kind,
    name = read_name(node$name),
    call = infer_call(node),
    constant = embedded_value(node$expr),
    chain = infer_chain(node),
    closure = list(kind = "function", tree = node$inner, scope = unit$scope),
    empty = absent
  )
}

#' Emit a call
#' @param node A node: the call.
#' @param first A list of the value of a first argument that the node lacks, or `NULL`.
#' @noRd
infer_call <- function(node, first = NULL) {
  outer <- unit$node
  if (unit$scope$trust == "user") unit$node <- node
  callee <- if (node$head$kind == "name") find_function(node$head$name) else evaluate(node$head)
  value <- if (is.null(callee$form)) {
    if (isTRUE(callee$is_lacking)) refuse_function(callee$name)
    values <- c(first, argument_values(node$args, !is.null(callee$tree)))
    unit$call_number <- node$number
    call_function(callee, values)
  } else {
    callee$form(node)
  }
  unit$node <- outer
  value
}

#' Emit a chain of operations
#' @param node A node: the chain.
#' @noRd
infer_chain <- function(node) {
  value <- evaluate(node$first)
  for (link in node$links) value <- limited(resolved(infer_call(link, list(value))))
  value
}

#' Give the value of a name
#' @param name String.
#' @param passes_absent Flag: whether an argument that was not given is `absent`, and no error.
#' @noRd
read_name <- function(name, passes_absent = FALSE) {
  scope <- unit$scope
  repeat {
    binding <- binding_in(scope, name)
    if (!is.null(binding) || is.null(scope$parent)) break
    scope <- scope$parent
  }
  if (is.null(binding)) {
    return(if (is.null(scope$place)) prelude_value(name) else capture(scope$place, list(name)))
  }
  binding <- resolved(binding)
  switch(binding$kind,
    absent = if (passes_absent) absent else fail_missing(name),
    promise = forced(binding, name, scope),
    optional = with_value_set(binding, name),
    unusable = refuse(binding$why),
    binding
  )
}

#' Give the value of a name that a function of the prelude does not assign
#' @param name String.
#' @noRd
prelude_value <- function(name) {
  builtin_named(name) %||% embedded_value(get(name, trusted))
}

#' Stop when running if a name has been given no value, and else give that
#' @param x An optional value.
#' @param name String: the name.
#' @noRd
with_value_set <- function(x, name) {
  if (!"unset" %in% x$absences) {
    return(x)
  }
  is_never_set <- identical(x$absences, "unset") && is.null(x$content)
  is_unset <- if (is_never_set) literal(TRUE) else unchecked(x$flag == 0L)
  fail_if(is_unset, "object '", name, "' not found")
  x$absences <- setdiff(x$absences, "unset")
  if (is.null(x$content)) nothing else if (length(x$absences)) x else x$content
}

#' Find the function that a name means in a call. As in R, other variables are passed over.
#' @param name String.
#' @noRd
find_function <- function(name) {
  scope <- unit$scope
  repeat {
    binding <- binding_in(scope, name)
    if (!is.null(binding) && may_be_function(binding)) {
      value <- present(with_scope(scope, read_name(name)))
      if (value$kind == "function") {
        return(value)
      }
    }
    if (is.null(scope$parent)) break
    scope <- scope$parent
  }
  found <- if (is.null(scope$place)) builtin_named(name) else outside_function(scope$place, name)
  found %||% refuse("there is no function `", name, "`.")
}

#' Run steps of inference in another scope
#' @param scope A scope.
#' @param code Expression: those steps.
#' @noRd
with_scope <- function(scope, code) {
  outer <- unit$scope
  unit$scope <- scope
  force(code)
  unit$scope <- outer
  code
}

#' Assign a value to a name, or to a part of what it stands for
#' @param target A node: the left side.
#' @param value A value.
#' @param scope A scope: the one that has the name.
#' @noRd
assign_target <- function(target, value, scope) {
  if (target$kind != "call") {
    name <- as.character(target$expr)
    value <- as_kept(value)
    id <- value$array %||% value$id
    if (!is.null(id) && is.na(unit$stems[id])) set_element(unit, "stems", id, name)
    return(set_binding(scope, name, value))
  }
  if (target$head$kind != "name" || length(target$args) == 0) refuse("it cannot be assigned to.")
  name <- target$head$name
  inner <- target$args[[1]]
  whole <- if (inner$kind == "name") with_scope(scope, read_name(inner$name)) else evaluate(inner)
  further <- if (name == "$") list(member_name(target)) else argument_values(target$args[-1], FALSE)
  callee <- find_function(paste0(name, "<-"))
  changed <- resolved(call_function(callee, c(list(whole), further, list(value = value))))
  assign_target(inner, changed, scope)
}

set_form(c("<-", "="), function(node) {
  value <- evaluate(node$args[[2]])
  value <- as_kept(value)
  assign_target(node$args[[1]], value, unit$scope)
  value
})

set_form("<<-", function(node) {
  value <- as_kept(evaluate(node$args[[2]]))
  name <- target_name(node$args[[1]]$expr)
  scope <- unit$scope$parent
  while (!is.null(scope) && is.null(binding_in(scope, name))) scope <- scope$parent
  if (is.null(scope) || is.null(shared_key(scope, name))) {
    refuse("a compiled function cannot change what is outside it. Return the value.")
  }
  if (scope$serial < unit$first_changeable) {
    refuse("a function that is differentiated cannot change what is outside it. Return the value.")
  }
  assign_target(node$args[[1]], value, scope)
  value
})

set_form("{", function(node) {
  value <- nothing
  for (statement in node$args) value <- infer(statement)
  value
})

set_form("missing", function(node) {
  name <- as.character(node$args[[1]]$expr)
  if (!name %in% unit$scope$tree$formals) refuse("`", name, "` is no argument.")
  literal(!name %in% unit$scope$given)
})

set_handler("is.null", function(x) {
  if (x$kind == "optional") unchecked(x$flag != 2L) else literal(x$kind == "nothing")
})

set_handler("is.function", function(x) literal(x$kind == "function"))
