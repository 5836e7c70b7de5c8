# Where ways through the code meet.
#
# A name that stands for different values on those ways stands for a *merge*: an environment with
# its `ways`. Nothing is emitted until the name is read. Then it gets variables of a shape that
# holds all its values, and each way assigns those at its site. So what is never read need not fit
# one shape.

#' Go on from several ways
#' @param ways A list of ways: see compile-control.R.
#' @return The value or merge that they give.
#' @noRd
met <- function(ways) {
  if (length(ways) == 0) end_block()
  state <- ways[[1]]$state
  sites <- lapply(ways, `[[`, "site")
  for (part in c("own", "shared")) {
    lists <- lapply(ways, function(way) way$state[[part]])
    changed <- unique(unlist(lapply(lists[-1], changed_names, lists[[1]])))
    for (name in changed) {
      bindings <- lapply(lists, function(bindings) bindings[[name]] %||% unbound)
      state[[part]][[name]] <- new_merge(sites, bindings, name)
    }
  }
  restore_state(state)
  values <- lapply(ways, `[[`, "value")
  if (all(vapply(values[-1], identical, NA, values[[1]]))) values[[1]] else new_merge(sites, values)
}

#' List the names that stand for different things in two states
#' @param a,b Named lists of bindings.
#' @noRd
changed_names <- function(a, b) {
  if (identical(a, b)) {
    return(NULL)
  }
  names <- union(names(a), names(b))
  a <- a[names]
  b <- b[names]
  is_changed <- logical(length(names))
  for (k in seq_along(names)) is_changed[[k]] <- !identical(a[[k]], b[[k]])
  names[is_changed]
}

#' Make a merge
#' @param sites A list of blocks.
#' @param bindings A list: what there is at each.
#' @param name String: the name that it is for, or `NULL` for the value of an expression.
#' @noRd
new_merge <- function(sites, bindings, name = NULL) {
  list2env(parent = emptyenv(), list(
    kind = "merge", sites = sites, bindings = bindings, name = name, scope = unit$scope
  ))
}

#' Give the value of a merge or of a loop's head, and any other binding as it is
#' @param x A binding.
#' @noRd
resolved <- function(x) {
  if (!is.environment(x)) {
    return(x)
  }
  if (is.null(x$value)) x$value <- if (x$kind == "head") opened_head(x) else merged_value(x)
  x$value
}

#' List the bindings that lead to a merge, through merges that have not been read
#'
#' All of those share its variables, since nothing has looked at them in between.
#' @param merge An environment, from new_merge().
#' @return A list of their `sites` and the `bindings`.
#' @noRd
merge_leaves <- function(merge) {
  merge$mark <- mark <- new_serial()
  pending <- list(merge)
  sites <- bindings <- list()
  done <- 0L
  while (done < length(pending)) {
    done <- done + 1L
    one <- pending[[done]]
    for (k in seq_along(one$sites)) {
      binding <- one$bindings[[k]]
      if (binding$kind != "merge" || !is.null(binding$value)) {
        sites[[length(sites) + 1L]] <- one$sites[[k]]
        bindings[[length(sites)]] <- binding
      } else if (!identical(binding$mark, mark)) {
        binding$mark <- mark
        pending[[length(pending) + 1L]] <- binding
      }
    }
  }
  list(sites = sites, bindings = bindings)
}

#' Tell whether a binding is a function on some way, without emitting anything
#' @param x A binding.
#' @noRd
may_be_function <- function(x) {
  if (is.environment(x) && !is.null(x$value)) x <- x$value
  switch(x$kind,
    `function` = TRUE,
    promise = TRUE,
    optional = identical(x$content$kind, "function"),
    merge = any(vapply(merge_leaves(x)$bindings, may_be_function, NA)),
    head = {
      x$was_called <- TRUE
      may_be_function(x$entry)
    },
    FALSE
  )
}

#' Give a merge its variables, and assign them on each way
#' @param merge An environment, from new_merge().
#' @noRd
merged_value <- function(merge) {
  leaves <- merge_leaves(merge)
  values <- lapply(leaves$bindings, resolved)
  is_unbound <- gathered(values, "kind") == "unbound"
  if (any(is_unbound)) values[is_unbound] <- list(outer_value(merge, values[!is_unbound]))
  shape <- Reduce(joined_shape, lapply(values, value_shape))
  check_shape(shape, merge$name)
  target <- blank_value(shape)
  if (is.null(shape$value)) {
    for (k in seq_along(values)) at_site(leaves$sites[[k]], move_value(target, values[[k]], shape))
    lengths <- if (is.null(merge$name) && target$kind == "vector") constant_lengths(values)
    if (length(lengths) > 1) target$length$options <- lengths
  }
  target
}

#' List the lengths of some values, if each is a constant
#' @param values A list of values.
#' @noRd
constant_lengths <- function(values) {
  lengths <- lapply(Filter(is_numbers, values), function(x) x$length %||% literal(1L))
  if (all(vapply(lengths, is_constant, NA))) unique(vapply(lengths, known_now, 0))
}

#' Give what a name means on a way where it has not been assigned
#'
#' That is the variable of the same name outside, if it is like the others. Else it is `unbound`.
#' @param merge An environment: a merge or a head, with its `name` and `scope`.
#' @param others A list: the name's values on the other ways.
#' @noRd
outer_value <- function(merge, others) {
  value <- value_outside(merge$scope, merge$name)
  if (is.null(value) || !is_numbers(value)) {
    return(unbound)
  }
  is_unlike <- function(x) {
    !is_numbers(x) || length(x$dims) != length(value$dims) ||
      !isTRUE(known_now(x$length %||% literal(1L)) == known_now(value$length %||% literal(1L)))
  }
  if (any(vapply(others, is_unlike, NA))) unbound else value
}

#' Give the value of a name in the scopes around one, or of numbers of that name outside. Or `NULL`.
#' @param scope A scope.
#' @param name String.
#' @noRd
value_outside <- function(scope, name) {
  while (!is.null(scope$parent)) {
    scope <- scope$parent
    binding <- binding_in(scope, name)
    if (!is.null(binding)) {
      return(resolved(binding))
    }
  }
  outside <- if (!is.null(scope$place)) get0(name, unit$places[[scope$place]])
  if (!is.null(capture_facts(outside, "double"))) capture(scope$place, list(name))
}

#' Refuse a shape that no variables can have
#' @param shape A list, from joined_shape().
#' @param name String: the name that would have it, or `NULL`.
#' @noRd
check_shape <- function(shape, name) {
  if (shape$kind == "conflict") {
    subject <- if (is.null(name)) "its value" else quoted(sub("^[0-9]+ ", "", name))
    refuse("from one branch or round to another, ", subject, " ", shape$why)
  }
}
