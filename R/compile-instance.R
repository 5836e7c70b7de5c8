# Functions in C. An *instance* is a user's function, translated for the shapes of its arguments.
#
# Arguments that are constant, uniform or long and lazy stay as they are, so the instance is special
# to them. The variables that it then reads without setting them become parameters too, as do those
# that it finds in outer scopes. It serves any call where all of that is the same.

# After this many instances of one function, constants and long vectors are passed like other data.
max_instances <- 8

#' Call a function through an instance
#' @param callee A function value that has a tree.
#' @param arguments A list, from arguments_for().
#' @return A value, or `NULL` if the function must be emitted in place.
#' @noRd
call_instance <- function(callee, arguments) {
  record <- if (is.null(callee$name)) callee$tree else prelude_record(callee$name)
  if (isTRUE(record$needs_inlining) || any(gathered(arguments, "kind") == "promise")) {
    return(NULL)
  }
  keeps <- if (length(record$instances) < max_instances) stays_as_it_is else has_no_variables
  shapes <- lapply(arguments, function(x) argument_shape(detached(value_shape(x), keeps)))
  key <- list(callee$scope, callee$place, shapes)
  fits <- function(one) identical(one$key, key) && reads_hold(one$reads)
  instance <- Find(fits, record$instances)
  if (is.null(instance)) instance <- new_instance(callee, shapes, key, record)
  if (is.null(instance)) {
    return(NULL)
  }
  given <- new_slots(list_shape(NULL, shapes, list(kind = "list")))
  Map(move_value, given$value$members, arguments, shapes)
  result <- if (!is.null(instance$shape)) new_slots(instance$shape)
  fun <- unit$functions[[instance$number]]
  emit_instruction(
    "call", callee = instance$number, args = c(given$ids, fun$free), out = result$ids
  )
  if (is.null(result)) end_block()
  result$value
}

#' Give the environment that keeps the instances of a function of the prelude, whose tree outlives
#' them
#' @param name String: the function.
#' @noRd
prelude_record <- function(name) {
  unit$callees[[name]] %||% (unit$callees[[name]] <- new.env(parent = emptyenv()))
}

#' Let the numbers of a shape be NA, so that fewer calls differ in it
#' @param shape A list.
#' @noRd
argument_shape <- function(shape) {
  if (is.null(shape$value) && shape$kind == "numbers" && is_real(shape$type)) {
    shape$may_be_na <- TRUE
  }
  shape
}

#' Tell whether an argument is best left as it is, in an instance that is special to it
#' @param x A value.
#' @noRd
stays_as_it_is <- function(x) {
  is_long <- x$kind == "vector" && is.null(x$array) &&
    !(is_constant(x$length) && known_now(x$length) <= max_short_length)
  is_long || is_global(x) || (x$kind == "vector" && x$is_known && unit$scope$trust == "user")
}

#' Tell whether a value is one that cannot be passed, or is data from outside
#' @param x A value.
#' @noRd
has_no_variables <- function(x) {
  x$kind != "scalar" && length(x$members) == 0 && is_global(x)
}

#' Make a blank value, and list its variables. One shape always gives them in one order.
#' @param shape A list.
#' @return A list of the `value` and their `ids`.
#' @noRd
new_slots <- function(shape) {
  before <- unit$n_variables
  value <- blank_value(shape)
  ids <- before + seq_len(unit$n_variables - before)
  list(value = value, ids = ids[unit$roles[ids] == "local"])
}

#' Note that the instance being translated has looked at a name in an outer scope
#' @param scope A scope.
#' @param name String.
#' @param binding What it has found, or `NULL`.
#' @noRd
note_outer_read <- function(scope, name, binding) {
  unit$reads[[paste(scope$serial, name)]] <- list(scope = scope, name = name, binding = binding)
}

#' Tell whether names in outer scopes still stand for what an instance found
#' @param reads An environment of lists, from note_outer_read().
#' @noRd
reads_hold <- function(reads) {
  for (read in as.list(reads, all.names = TRUE)) {
    if (!identical(binding_in(read$scope, read$name), read$binding)) {
      return(FALSE)
    }
  }
  TRUE
}

#' Translate a function for some shapes of its arguments
#' @param callee A function value that has a tree.
#' @param shapes Named list: those shapes.
#' @param key A list that later calls must match.
#' @param record An environment: it keeps the function's `instances`, and whether it
#'   `needs_inlining`.
#' @return A list of that `key`, its `reads`, its `number` in `unit$functions`, and the `shape` of
#'   its result, unless it always stops. `NULL` if the result cannot be passed, or should stay lazy.
#' @noRd
new_instance <- function(callee, shapes, key, record) {
  own <- list(
    memo = new.env(), reads = new.env(), level = unit$level + 1L, inlined = 0L, shared = list()
  )
  saved <- mget(names(own), unit, ifnotfound = list(NULL))
  list2env(own, unit)
  parameters <- new_slots(list_shape(NULL, shapes, list(kind = "list")))
  block <- block_of({
    value <- inlined(callee, parameters$value$members)
    value <- resolved(value)
    if (can_be_returned(value)) {
      shape <- detached(value_shape(value))
      slots <- new_slots(shape)
      move_value(slots$value, value, shape)
      list(shape = shape, ids = slots$ids)
    }
  })
  reads <- unit$reads
  list2env(saved, unit)
  if (!block$has_ended && is.null(block$value)) {
    record$needs_inlining <- TRUE
    return(NULL)
  }
  reads_hold(reads)
  number <- add_function(flattened(block), parameters$ids, block$value$ids)
  instance <- list(key = key, reads = reads, number = number, shape = block$value$shape)
  record$instances <- c(record$instances, list(instance))
  instance
}

#' Tell whether a function in C can give a value, with no loss
#'
#' A long lazy vector would need memory there, and needs none in place. That is worth a second copy
#' of the code only if the code is short.
#' @param x A value.
#' @noRd
can_be_returned <- function(x) {
  switch(x$kind,
    `function` = is.null(x$scope) && is.null(x$call),
    vector = !is.null(x$array) || length(x$terms) > max_terms / 2 || capacity_for(x$length) < Inf,
    list = all(vapply(x$members, can_be_returned, NA)),
    optional = is.null(x$content) || can_be_returned(x$content),
    TRUE
  )
}

#' Add a function in C to the unit
#' @param code A list of instructions.
#' @param parameters,results Integer vectors: the variables that it gets and gives.
#' @return Its number. It has those three, and the `free` variables that its callers pass as well.
#' @noRd
add_function <- function(code, parameters, results) {
  code <- pruned(code, results)
  instructions <- all_instructions(code)
  used <- unique(gathered(instructions, "args"))
  free <- setdiff(used, c(gathered(instructions, "out"), parameters))
  free <- free[unit$roles[free] != "constant"]
  fun <- list(code = code, parameters = parameters, free = free, results = results)
  fun$has_effects <- any(vapply(instructions, has_effect, NA))
  unit$functions <- c(unit$functions, list(fun))
  length(unit$functions)
}
