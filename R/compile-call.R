# Calls: their arguments, and functions whose code is emitted in place. compile-instance.R makes the
# others into functions in C.

# A user's function is emitted in place if it has no loop and at most this many calls.
max_inlined_size <- 24

# The prelude's functions are too, so that their messages name the user's call. These have none.
shared_functions <- c(
  ".sorted", ".partitioned", ".least_after", ".eliminated", ".substituted", ".cholesky",
  ".one_norm", ".solved", ".determinant", ".ordered_by", ".ranks", ".repeats", ".grouped",
  ".least_place", ".diagonalised"
)

#' Give the values of a call's arguments, in order, with `...` in place
#' @param nodes A list of nodes, with the call's names.
#' @param is_for_closure Flag: whether they go to R code. There an argument may be missing, and a
#'   call of `stop()` waits until it is used.
#' @noRd
argument_values <- function(nodes, is_for_closure) {
  values <- nodes
  has_dots <- FALSE
  for (k in seq_along(nodes)) {
    node <- nodes[[k]]
    values[[k]] <- if (node$kind == "name") {
      has_dots <- has_dots || node$name == "..."
      read_name(node$name, is_for_closure)
    } else if (is_for_closure && identical(node$head$name, "stop")) {
      list(kind = "promise", node = node, scope = unit$scope)
    } else {
      evaluate(node)
    }
  }
  if (!has_dots) {
    return(values)
  }
  do.call(c, lapply(seq_along(values), function(k) {
    if (values[[k]]$kind == "dots") values[[k]]$members else values[k]
  }))
}

#' Match arguments to formals, as R does
#' @param formals Character vector.
#' @param values A list, with the call's names.
#' @return A list, named by the formals that are given. The rest are the `members` of its `...`.
#' @noRd
arguments_for <- function(formals, values) {
  dots <- base::match("...", formals, length(formals) + 1L)
  slots <- rep(NA_integer_, length(values))
  tags <- names(values) %||% character(length(values))
  is_named <- nzchar(tags)
  free <- seq_len(dots - 1L)
  if (any(is_named)) {
    slots <- base::match(tags, formals)
    free <- setdiff(free, slots)
    is_partial <- is_named & is.na(slots)
    slots[is_partial] <- free[pmatch(tags[is_partial], formals[free])]
    free <- setdiff(free, slots)
    if (anyDuplicated(slots, NA)) refuse("an argument is given twice.")
  }
  slots[!is_named] <- free[seq_len(sum(!is_named))]
  matched <- `names<-`(values[!is.na(slots)], formals[slots[!is.na(slots)]])
  if (dots <= length(formals)) {
    matched[["..."]] <- list(kind = "dots", members = values[is.na(slots)])
  } else if (anyNA(slots)) {
    taken <- if (length(formals)) quoted(formals) else "no arguments"
    refuse("it has unused arguments. Here it takes ", taken, ".")
  }
  matched
}

#' Call a function
#' @param callee A value.
#' @param values A list: those of its arguments, with the call's names.
#' @return A value, or a merge.
#' @noRd
call_function <- function(callee, values) {
  if (callee$kind != "function") refuse("what is called is not a function.")
  name <- callee$name
  if (is.null(name)) {
    return(if (is.null(callee$tree)) callee$call(values) else call_closure(callee, values))
  }
  method <- if (unit$has_classes && length(values) > 0) users_method(name, values)
  if (!is.null(method)) {
    return(call_closure(method, values))
  }
  call_standard(callee, values)
}

#' Call one of R's functions
#' @param callee,values As for call_function().
#' @noRd
call_standard <- function(callee, values) {
  name <- callee$name
  known <- text_result(name, values)
  value <- if (!is.null(known)) {
    known
  } else if (!is.null(callee$handler)) {
    call_handler(callee, values)
  } else if (isTRUE(callee$is_operation)) {
    call_operation(name, values)
  } else if (!is.null(callee$tree)) {
    check_takes_complex(name, values)
    call_closure(callee, values)
  } else if (is.null(callee$form)) {
    refuse_function(name)
  } else {
    call_form(callee, values)
  }
  if (unit$has_classes) dispatched(resolved(value), name, values) else value
}

#' Call a handler
#' @param callee,values As for call_function().
#' @noRd
call_handler <- function(callee, values) {
  is_plain <- is.null(names(values)) && length(values) >= length(callee$required) &&
    (length(values) <= length(callee$takes) || any(callee$takes == "..."))
  if (!is_plain || (any(callee$required == "value") && any(callee$takes == "..."))) {
    if (is_plain) names(values) <- c(character(length(values) - 1), "value")
    given <- arguments_for(callee$takes, values)
    lacking <- setdiff(callee$required, names(given))
    if (length(lacking)) refuse("`", lacking[[1]], "` is missing.")
    values <- c(given[names(given) != "..."], given[["..."]]$members)
  }
  if (!isTRUE(callee$keeps_empty) && any(gathered(values, "kind") == "absent")) {
    refuse("an argument is empty.")
  }
  do.call(callee$handler, values)
}

#' Call a form that was passed as a function, with values in place of code
#' @param callee,values As for call_function().
#' @noRd
call_form <- function(callee, values) {
  names <- paste0(".", seq_along(values))
  call <- as.call(c(quote(.f), `names<-`(lapply(names, as.name), names(values))))
  scope <- new_scope(read_function(NULL, call), NULL, NULL, "prelude")
  run_body(scope, scope$tree$body, c(list(.f = callee), `names<-`(values, names)))
}

#' Call a function that is R code
#' @param callee,values As for call_function().
#' @noRd
call_closure <- function(callee, values) {
  tree <- callee$tree
  arguments <- lapply(arguments_for(tree$formals, values), limited)
  arguments <- arguments[gathered(arguments, "kind") != "absent"]
  if (is.null(callee$trust) && !isTRUE(callee$scope$trust != "user")) {
    saved <- mget(c("active", "inlined"), unit)
    on.exit(list2env(saved, unit))
    check_recursion(callee, arguments)
    is_small <- tree$size <= max_inlined_size && !tree$has_loops && unit$inlined < 3L
    is_apart <- !is_small && length(unit$shared) == 0
    unit$inlined <- unit$inlined + 1L
  } else {
    is_apart <- any(shared_functions == callee$name)
  }
  value <- if (is_apart && !unit$is_differentiated) call_instance(callee, arguments)
  if (is.null(value)) inlined(callee, arguments) else value
}

#' Refuse a call that is inside one like itself, and note that this one is under way
#'
#' A function may be inside itself with other functions for arguments, as in a double integral.
#' Closures can make each such call a new one, so the depth has a limit too.
#' @param callee A function value.
#' @param arguments A list, from arguments_for().
#' @noRd
check_recursion <- function(callee, arguments) {
  call <- c(
    callee["tree"], list(callee$scope, arguments[gathered(arguments, "kind") == "function"])
  )
  outer <- unit$active[vapply(unit$active, function(one) identical(one$tree, callee$tree), NA)]
  if (length(outer) >= 6 || any(vapply(outer, identical, NA, call))) {
    refuse("a compiled function cannot be recursive. Use a loop.")
  }
  unit$active <- c(unit$active, list(call))
}

#' Emit the code of a function in place
#' @param callee A function value that has a tree.
#' @param arguments A list, from arguments_for().
#' @return A value, or a merge.
#' @noRd
inlined <- function(callee, arguments) {
  tree <- callee$tree
  parent <- callee$scope
  trust <- callee$trust %||% parent$trust %||% "user"
  scope <- new_scope(tree, parent, callee$place %||% parent$place, trust)
  scope$given <- names(arguments)
  run_body(scope, tree$body, arguments)
}

#' Emit the body of a function
#' @param scope A scope: a new one for it.
#' @param body A node.
#' @param arguments A list, from arguments_for().
#' @noRd
run_body <- function(scope, body, arguments) {
  force(scope)
  outer <- unit$scope
  unit$scope <- scope
  bind_arguments(scope, arguments)
  value <- if (scope$tree$has_return) {
    labelled(scope$returns, infer(body))
  } else {
    infer(body)
  }
  if (length(scope$tree$shared) > 0 && !may_be_function(value) && value$kind != "list") {
    unit$shared[paste(scope$serial, scope$tree$shared)] <- NULL
  }
  unit$scope <- outer
  value
}

#' Emit some code as a function of its own, as `local()` does
#' @param node A node: the code.
#' @param variables Named list: the values that it starts with.
#' @noRd
in_own_scope <- function(node, variables = list()) {
  parent <- unit$scope
  tree <- read_function(NULL, node$expr)
  run_body(new_scope(tree, parent, parent$place, parent$trust), node, variables)
}

#' Give a function's formals their values
#' @param scope A scope: the current one, which is new.
#' @param arguments A list, from arguments_for().
#' @noRd
bind_arguments <- function(scope, arguments) {
  tree <- scope$tree
  lacking <- tree$formals[is.na(base::match(tree$formals, names(arguments)))]
  for (name in names(arguments)) set_binding(scope, name, arguments[[name]])
  for (name in lacking) {
    node <- tree$defaults[[name]]
    promise <- if (!is.null(node)) list(kind = "promise", node = node, scope = scope)
    set_binding(scope, name, promise %||% absent)
  }
  # A default is worked out on entry, unless it could come out differently at its first use.
  for (name in intersect(lacking, tree$uses)) {
    binding <- binding_in(scope, name)
    if (binding$kind == "promise" && !must_wait(binding$node, scope)) read_name(name)
  }
}

#' Tell whether a default stops, or uses a variable that is assigned or missing
#' @param node A node: the default.
#' @param scope A scope: that of its function.
#' @noRd
must_wait <- function(node, scope) {
  names <- all.names(node$expr)
  is_absent <- function(name) identical(scope$variables[[name]]$kind, "absent")
  length(names) > 0 &&
    (any(names %in% c("stop", scope$tree$assigns)) || any(vapply(names, is_absent, NA)))
}

#' Evaluate an argument that has waited for its first use
#' @param promise A list: its `node`, and the `scope` to evaluate that in.
#' @param name String: the argument.
#' @param scope A scope: the one that has it.
#' @noRd
forced <- function(promise, name, scope) {
  is_sure <- identical(scope, unit$scope) && scope$depth == 0L
  if (!is_sure && any(all.names(promise$node$expr) %in% promise$scope$tree$assigns)) {
    if (!identical(promise$node$head$name, "stop")) {
      refuse(
        "the default of `", name, "` uses a variable that the function assigns, and is first used ",
        "in a branch, a loop or another function. Use `force(", name, ")` before that."
      )
    }
  }
  set_binding(scope, name, list(kind = "unusable", why = "a default cannot use its own argument."))
  on.exit(set_binding(scope, name, promise))
  value <- as_kept(with_scope(promise$scope, evaluate(promise$node)))
  if (is_sure) promise <- value
  value
}

#' Take a value as a function, as `match.fun()` does
#' @param x A value: a function, or its name.
#' @noRd
as_callee <- function(x) {
  if (x$kind != "text") {
    return(x)
  }
  with_scope(unit$scope$user %||% unit$scope, find_function(x$strings[[1]]))
}

set_handler("match.fun", function(FUN) as_callee(FUN)) # nolint: object_name_linter.

set_handler("do.call", function(what, args) call_function(as_callee(what), members_in(args)))

set_form("local", function(node) in_own_scope(arguments_for("expr", node$args)$expr))

set_form("with", function(node) {
  given <- arguments_for(c("data", "expr"), node$args)
  if (length(given) < 2) refuse("it needs `data` and `expr`.")
  data <- present(evaluate(given$data))
  if (data$kind != "list") refuse("`with()` needs a list or a data frame.")
  names <- intersect(names_in(data), all.names(given$expr$expr))
  in_own_scope(given$expr, sapply(names, list_member, x = data, simplify = FALSE))
})

set_form("...length", function(node) literal(length(read_name("...")$members)))
