# Loops.
#
# Inside a loop, a name that it assigns stands at first for a *head*. If the body reads that, it
# gets variables, which the `entry` value and the end of each round assign. If the value at the end
# does not fit their shape, the loop is emitted again with a wider one. A head that is not read in
# the body becomes a merge.
#
# A name often has another kind of value after the first round, as after `total <- 0` or `x <-
# NULL`. Then that round is *peeled*: it is emitted by itself, before the loop.
#
# What a loop has needed is kept in `unit$hints`, so that an inner one gets it right at once when
# the outer one is emitted again.

#' Emit a loop
#' @param key String: it tells this loop from the others of its scope.
#' @param assigns Character vector: the names that its body assigns.
#' @param body A function that emits a round, given its offset and the target that ends the loop.
#' @param count An integer scalar: its rounds. `NULL` if only a jump ends it.
#' @param ... Further members of the instruction.
#' @noRd
emit_loop <- function(key, assigns, body, count = NULL, ...) {
  scope <- unit$scope
  key <- paste(scope$path, key)
  exit <- new_target()
  leave_unless <- function(test) branched(test, nothing, jump_to(exit), is_test = TRUE)
  round <- function(at) {
    body(at, exit)
    if (!is.null(count)) leave_unless(unchecked(at + 1L < count))
  }
  labelled(exit, {
    if (!is.null(count) && !isTRUE(count$is_positive)) {
      is_entered <- unchecked(count > 0L)
      assured(is_entered)
      leave_unless(is_entered)
    }
    plan <- list(shapes = list(), peels = isTRUE(unit$hints[[key]]), first = 0L)
    repeat {
      if (plan$peels) {
        peeled(round)
        plan <- list(shapes = list(), peels = FALSE, first = 1L)
      }
      plan <- attempt_loop(plan, key, assigns, round, exit, count, ...)
    }
  })
  nothing
}

#' Emit the first round of a loop by itself
#' @param round A function of its offset.
#' @noRd
peeled <- function(round) {
  scope <- unit$scope
  path <- scope$path
  scope$path <- paste(path, "first")
  on.exit(scope$path <- path)
  round(literal(0L))
}

#' Emit a loop and end the block, if its heads have the shapes that they need
#' @param plan A list: the `shapes` that heads are known to need, and the `first` round's offset.
#' @param key,assigns,count,... As for emit_loop().
#' @param round A function of its offset, which emits a round.
#' @param exit A target: the loop's end.
#' @return Otherwise a better plan, which says whether the loop `peels` its first round.
#' @noRd
attempt_loop <- function(plan, key, assigns, round, exit, count, ...) {
  scope <- unit$scope
  entry <- current_state()
  ways <- list(exit$ways, scope$returns$ways)
  site <- new_block()
  heads <- new_heads(entry, assigns, site, plan$shapes, key)
  at <- scalar(new_variable(if (is.null(count)) "integer" else variable_type(count$id)), FALSE)
  block <- block_of(is_nested = TRUE, {
    round(at)
    back <- emit_site()
    misfits <- closed_heads(heads, back)
    if (!is.null(count)) emit_move(at$id, unchecked(at + 1L)$id)
    misfits
  })
  misfits <- block$value
  if (length(misfits) == 0) {
    if (block$has_ended) for (head in heads) as_merge(head, list(head$site), list(head$entry))
    emit_instruction("site", body = site)
    emit_move(at$id, literal(plan$first)$id)
    emit_instruction(
      "loop", body = block, count = count$id, limit = known_limit(count)$id,
      label = new_serial(), ...
    )
    end_block()
  }
  restore_state(entry)
  exit$ways <- ways[[1]]
  scope$returns$ways <- ways[[2]]
  replanned(plan, misfits, key)
}

#' Make the heads of a loop, and make their names stand for them
#' @param entry A list, from current_state().
#' @param assigns,key As for emit_loop().
#' @param site A block: where they get their first values.
#' @param shapes Named list: those that some are known to need.
#' @noRd
new_heads <- function(entry, assigns, site, shapes, key) {
  scope <- unit$scope
  is_shared <- assigns %in% scope$tree$shared
  names <- list(
    own = assigns[!is_shared],
    shared = union(names(entry$shared), paste(scope$serial, assigns[is_shared], recycle0 = TRUE))
  )
  if (unit$is_differentiated) {
    names$shared <- names$shared[as.integer(sub(" .*", "", names$shared)) > unit$first_changeable]
  }
  heads <- list()
  for (part in names(names)) {
    for (name in names[[part]]) {
      head <- list2env(parent = emptyenv(), list(
        kind = "head", name = name, part = part, scope = scope, site = site, shape = shapes[[name]],
        entry = entry[[part]][[name]] %||% unbound, key = paste(key, name)
      ))
      heads[[name]] <- entry[[part]][[name]] <- head
    }
  }
  restore_state(entry)
  heads
}

#' Give a head its variables, and their first values
#' @param head An environment, from new_heads().
#' @noRd
opened_head <- function(head) {
  first <- resolved(head$entry)
  if (first$kind == "unbound") first <- outer_value(head, list())
  shape <- head$shape
  if (is.null(shape)) {
    shape <- value_shape(first)
    if (head$part == "own" && shape$kind == "numbers") {
      shape[c("value", "may_be_na")] <- list(NULL, shape$may_be_na || shape$type != "logical")
    }
    shape <- hinted(shape, unit$hints[[head$key]])
  }
  head$shape <- shape
  target <- blank_value(shape)
  at_site(head$site, move_value(target, first, shape))
  target
}

#' Widen a shape as an earlier one of the same head has had to be
#' @param shape A list: that of the entry value.
#' @param hint A list: the earlier shape, or `NULL`. Its variables may be gone.
#' @noRd
hinted <- function(shape, hint) {
  if (is.null(hint) || !is.null(hint$value) || hint$kind != shape$kind) {
    return(shape)
  }
  if (shape$kind == "list" && length(shape$members) == length(hint$members)) {
    shape[c("value", "members")] <- list(NULL, Map(hinted, shape$members, hint$members))
  }
  if (shape$kind == "numbers") hinted_numbers(shape, hint) else shape
}

#' Widen a shape of numbers, as hinted() does. Of the hint's counts, only which vary matters.
#' @param shape,hint As for hinted().
#' @noRd
hinted_numbers <- function(shape, hint) {
  if (length(shape$dims) != length(hint$dims)) {
    return(shape)
  }
  if (!is.null(hint$length)) hint["length"] <- shape["length"]
  for (k in base::which(lengths(hint$dims) > 0)) hint$dims[k] <- shape$dims[k]
  wider <- joined_shape(shape, hint)
  if (wider$kind == "conflict") shape else wider
}

#' Turn a head that has not been read into a merge
#' @param head An environment, from new_heads().
#' @param sites,bindings As for new_merge().
#' @noRd
as_merge <- function(head, sites, bindings) {
  if (is.null(head$value)) list2env(list(kind = "merge", sites = sites, bindings = bindings), head)
}

#' Emit the end of a round, where the heads get their next values
#' @param heads Named list, from new_heads().
#' @param back A block: the site just before this.
#' @return A named list: for each head that is too narrow, its `old` shape and the `new` one.
#' @noRd
closed_heads <- function(heads, back) {
  state <- current_state()
  last <- function(head) state[[head$part]][[head$name]] %||% head
  values <- last_values(heads, last)
  misfits <- list()
  for (name in names(values)) {
    old <- heads[[name]]$shape
    new <- joined_shape(old, value_shape(values[[name]]))
    if (!identical(old, new)) misfits[[name]] <- list(old = old, new = new, key = heads[[name]]$key)
  }
  if (length(misfits) == 0) {
    emit_next_values(heads[names(values)], values)
    for (head in heads) as_merge(head, list(head$site, back), list(head$entry, last(head)))
  }
  misfits
}

#' Give the values at the end of a round of all heads that are read, which may read others
#' @param heads As for closed_heads().
#' @param last A function that gives a head's binding there.
#' @noRd
last_values <- function(heads, last) {
  # A later round would call the function that this one has made.
  for (head in heads) if (isTRUE(head$was_called) && may_be_function(last(head))) resolved(head)
  values <- list()
  repeat {
    opened <- Filter(function(head) !is.null(head$value) && is.null(values[[head$name]]), heads)
    if (length(opened) == 0) break
    for (head in opened) values[[head$name]] <- resolved(last(head))
  }
  values
}

#' Assign several heads at once, since the value of one may be made of the others
#' @param heads A list, from new_heads().
#' @param values A list: the value for each.
#' @noRd
emit_next_values <- function(heads, values) {
  is_changed <- vapply(
    names(heads), function(name) !identical(heads[[name]]$value, values[[name]]), NA
  )
  copies <- lapply(heads[is_changed], function(head) {
    copy <- blank_value(head$shape)
    move_value(copy, values[[head$name]], head$shape)
    copy
  })
  for (name in names(copies)) move_value(heads[[name]]$value, copies[[name]], heads[[name]]$shape)
}

#' Tell whether a head's later values are of another kind than its first
#' @param old,new Lists: its shape, and the one that it needs.
#' @noRd
changes_kind <- function(old, new) {
  if (new$kind == "conflict" || old$kind == "none") {
    return(new$kind == "conflict" || identical(old$absences, "null"))
  }
  if (old$kind == "list") {
    return(any(unlist(Map(changes_kind, old$members, new$members))))
  }
  if (is_single_count(old$length)) {
    is.null(new$length)
  } else {
    labels <- c("names", "dimnames", "has_lost_dims")
    !identical(old[labels], new[labels])
  }
}

#' Let the arrays of a shape grow without a limit where they have outgrown one before
#' @param old,new As for changes_kind().
#' @noRd
unlimited <- function(old, new) {
  if (old$kind == "list" && new$kind == "list") {
    new$members <- Map(unlimited, old$members, new$members)
  } else if (isTRUE(new$capacity > old$capacity)) {
    new$capacity <- Inf
  }
  new
}

#' Make a better plan for a loop
#' @param plan,key As for attempt_loop().
#' @param misfits A list, from closed_heads().
#' @noRd
replanned <- function(plan, misfits, key) {
  changes <- vapply(misfits, function(one) changes_kind(one$old, one$new), NA)
  if (plan$first == 0L && any(changes)) {
    plan$peels <- unit$hints[[key]] <- TRUE
    return(plan)
  }
  for (name in names(misfits)) {
    one <- misfits[[name]]
    check_shape(one$new, name)
    plan$shapes[[name]] <- unit$hints[[one$key]] <- unlimited(one$old, one$new)
  }
  plan
}

#' Emit the body of one of the user's loops, from which `next` and `break` jump
#' @param node A node: the body.
#' @param exit A target: the loop's end.
#' @noRd
infer_round <- function(node, exit) {
  scope <- unit$scope
  outer <- scope$jumps
  on.exit(scope$jumps <- outer)
  scope$jumps <- list(`break` = exit, `next` = new_target())
  labelled(scope$jumps$`next`, {
    infer(node)
    nothing
  })
}

set_form(c("break", "next"), function(node) {
  jump_to(unit$scope$jumps[[node$head$name]] %||% refuse("it is not inside a loop."))
})

set_form("repeat", function(node) {
  round <- function(at, exit) infer_round(node$args[[1]], exit)
  emit_loop(node$number, node$assigns, round, is_users = unit$scope$trust == "user")
})

set_form("while", function(node) {
  emit_loop(node$number, node$assigns, is_users = unit$scope$trust == "user", function(at, exit) {
    test <- as_condition(evaluate(node$args[[1]]))
    branched(test$truth, nothing, is_test = TRUE, {
      check_not_missing(test)
      jump_to(exit)
    })
    infer_round(node$args[[2]], exit)
  })
})

set_form("for", function(node) {
  name <- node$args[[1]]$name
  scope <- unit$scope
  items <- loop_items(node$args[[2]])
  # That is what R leaves after no rounds.
  set_binding(scope, name, nothing)
  round <- function(item, exit) {
    set_binding(scope, name, item)
    infer_round(node$args[[3]], exit)
  }
  if (items$kind == "list" || items$kind == "text" || fills_list(node, items)) {
    exit <- new_target()
    labelled(exit, for (item in members_in(items)) round(item, exit))
    return(nothing)
  }
  if (!is.null(items$levels)) refuse("R would loop over a factor's strings. Use `as.integer()`.")
  items <- as_vector(items)
  if (!items$is_stable) items <- stored(items)
  emit_loop(
    node$number, node$assigns, function(at, exit) round(element_of(items, at), exit), items$length,
    may_stop = node$may_stop, is_users = scope$trust == "user"
  )
})

#' Tell whether a short loop assigns to a list, in a function that cannot be compiled otherwise.
#' Each round then gets code of its own, in which its index is a constant.
#' @param node A node: the loop.
#' @param items A value: what it goes through.
#' @noRd
fills_list <- function(node, items) {
  is_list <- function(name) identical(binding_in(unit$scope, name)$kind, "list")
  unit$pins_branches && is_numbers(items) && any(vapply(node$assigns, is_list, NA)) &&
    isTRUE(known_now(as_vector(items)$length) <= max_short_length)
}

#' Give what a `for` loop goes through. A range may be longer than any vector, and end by `break`.
#' @param node A node.
#' @noRd
loop_items <- function(node) {
  is_range <- node$kind == "call" && identical(node$head$name, ":") && length(node$args) == 2
  if (!is_range || !identical(find_function(":")$name, ":")) {
    return(evaluate(node))
  }
  outer <- unit$node
  if (unit$scope$trust == "user") unit$node <- node
  items <- range_vector(evaluate(node$args[[1]]), evaluate(node$args[[2]]), is_cut = TRUE)
  unit$node <- outer
  items
}
