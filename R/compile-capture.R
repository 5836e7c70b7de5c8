# What a function takes from outside itself.
#
# A *place* is an environment that it looks names up in, and a *path* leads from there to a value.
# Numbers are *captures*: each is a parameter, which is read at every call. All else that the
# translation has relied on has a *guard*: a path, a function to `look` at its value with, and what
# that gave. compile-guard.R checks those. They hold none of the user's environments: the first
# place is the function's own, and the guard of another function `opens` that one's.

# Longer names and dimnames of a capture are not kept.
max_captured_names <- 64

#' Give the number of a place that stays the same, such as a namespace
#' @param env An environment.
#' @noRd
fixed_place <- function(env) {
  place <- Position(function(one) identical(one, env), unit$fixed_places, nomatch = 0L)
  if (place == 0L) {
    unit$places <- c(unit$places, env)
    place <- length(unit$places)
    unit$fixed_places[place] <- list(env)
  }
  place
}

#' Rely on what a function tells of a value from outside
#' @param place Number.
#' @param path A list, as for read_path().
#' @param look A function of the value, and of `...`.
#' @param ... R values.
#' @param more A list: further members of the guard.
#' @return What it gives now.
#' @noRd
guarded <- function(place, path, look, ..., more = NULL) {
  value <- look(read_path(unit$places[[place]], path), ...)
  guard <- c(list(place = place, path = path, look = look, with = list(...), value = value), more)
  unit$guards[[length(unit$guards) + 1L]] <- guard
  value
}

#' Give the value that a path leads to
#' @param env An environment.
#' @param path A list: a name, and the names or numbers of members inside it. A step that follows
#'   `$` has that for its own name, and the name of a function has `(`. An empty one leads to `env`.
#' @noRd
read_path <- function(env, path) {
  if (length(path) == 0) {
    return(env)
  }
  value <- get0(path[[1]], env, if (identical(names(path)[1], "(")) "function" else "any")
  for (k in seq_along(path)[-1]) value <- path_step(value, path[k], env)
  value
}

#' Take one step of a path
#' @param value Any R value.
#' @param step A list of one name or number, as in read_path().
#' @param env An environment: where the methods of a class are looked up from.
#' @noRd
path_step <- function(value, step, env) {
  member <- step[[1]]
  if (is.environment(value) ||
    (is.list(value) && (is.character(member) || member <= length(value)))) {
    is_dollar <- identical(names(step), "$")
    if (is.object(value)) {
      eval(as.call(list(if (is_dollar) `$` else `[[`, value, member)), env)
    } else if (is.environment(value)) {
      value[[member]]
    } else {
      value[[member, exact = !is_dollar]]
    }
  }
}

#' Describe numbers from outside
#' @param x Any R value.
#' @param real String: the real type of the translation.
#' @return A list of their `type` in a kernel, their `form` and `rank`, whether they are `on_host`
#'   or `is_wide`, and their `names`, `dimnames`, `levels` and `classes`. `NULL` if it is no
#'   numbers.
#' @noRd
capture_facts <- function(x, real) {
  on_host <- !is_array(x)
  if (on_host && !is_host_numbers(x)) {
    return(NULL)
  }
  classes <- if (on_host) class_facts(x)
  x <- without_class(x)
  rank <- if (length(dim(x)) > 1) length(dim(x)) else 0L
  c(captured_labels(x, rank), classes, list(
    type = if (on_host) type_with_reals(typeof(x), real) else cl_type(x),
    form = if (rank == 0 && length(x) == 1) "scalar" else "vector", rank = rank, on_host = on_host,
    is_wide = length(x) >= 2^31
  ))
}

#' Give a list of a factor's `levels`, or of the `classes` of other numbers, or `NULL`
#' @param x An R vector.
#' @noRd
class_facts <- function(x) {
  if (is.factor(x)) {
    list(levels = structure(levels(x), is_ordered = is.ordered(x)))
  } else if (is.object(x)) {
    list(classes = list(list(class = class(x), tsp = attr(x, "tsp"))))
  }
}

#' Give the `names` and `dimnames` of a capture, with `NA` for those that are too long to keep
#' @param x An R vector or an array.
#' @param rank Number: its dimensions, or 0.
#' @noRd
captured_labels <- function(x, rank) {
  kept <- function(labels) if (length(labels) > max_captured_names) NA else labels
  labels <- if (rank > 0) dimnames(x)
  list(names = if (rank == 0) kept(names(x)), dimnames = if (length(labels)) lapply(
    unname(labels), kept
  ))
}

#' Tell whether a value is R's own numbers or a factor, with at most an S3 class
#' @param x Any R value that is no array.
#' @noRd
is_host_numbers <- function(x) {
  is.null(attr(oldClass(x), "package")) && !inherits(x, "integer64") &&
    (is.numeric(x) || is.logical(x) || is.factor(x) || is.complex(x))
}

#' Take the S3 class from numbers, so that no method decides their length or their values
#' @param x An R vector or an array.
#' @noRd
without_class <- function(x) {
  if (is.object(x) && !is_array(x)) `attr<-`(unclass(x), "levels", NULL) else x
}

#' Give the value of a variable from outside, or of a member of one
#' @param place Number.
#' @param path A list, as for read_path().
#' @noRd
capture <- function(place, path) {
  key <- paste(c(place, path, names(path)), collapse = "\n")
  value <- unit$captured[[key]] %||% newly_captured(place, path)
  if (value$kind == "unusable" && length(path) == 1) refuse(value$why)
  unit$captured[[key]] <- value
}

#' Do the work of capture()
#' @param place,path As for capture().
#' @noRd
newly_captured <- function(place, path) {
  x <- read_path(unit$places[[place]], path)
  is_rs_own <- path[[1]] %in% c("pi", "T", "F", ".Machine") &&
    identical(x, read_path(baseenv(), path))
  if (is.character(x) || (is_rs_own && !is.list(x))) {
    value <- embedded_value(as.vector(guarded(place, path, identity)))
    if (is.character(x)) value[c("strings", "origin")] <- list(c(x), paste(path, collapse = "$"))
    return(value)
  }
  if (is.null(capture_facts(x, unit$real))) {
    return(captured_other(place, path, x))
  }
  number <- length(unit$captures) + 1L
  facts <- guarded(place, path, capture_facts, unit$real, more = list(capture = number))
  new_capture(facts, path[[length(path)]], without_class(x))
}

#' Give the value for something from outside that is no numbers or strings
#' @param place,path As for capture().
#' @param x The R value.
#' @noRd
captured_other <- function(place, path, x) {
  name <- quoted(paste(path, collapse = "$"))
  if (is.function(x)) {
    captured_function(place, path, x)
  } else if (is.list(x) || is.environment(x)) {
    guarded(place, path, typeof)
    list(kind = "list", place = place, path = path)
  } else if (is.null(x) && length(path) == 1 && !exists(path[[1]], unit$places[[place]])) {
    refuse("object ", name, " is not found.")
  } else if (guarded(place, path, is.null)) {
    nothing
  } else {
    why <- paste0(name, " is ", describe(x), ". Compiled code has only numbers and logicals.")
    list(kind = "unusable", why = why)
  }
}

#' Make numbers a parameter of the function
#' @param facts A list, from capture_facts().
#' @param name String: what to call it in the code.
#' @param x An R vector or an array: its present value.
#' @param is_fixed Flag: whether that stays the same.
#' @noRd
new_capture <- function(facts, name, x, is_fixed = FALSE) {
  number <- length(unit$captures) + 1L
  code <- paste0(c_stem(name), "_c", number)
  parameter <- function(type, suffix, capacity = NA) {
    id <- new_variable(type, "uniform", capacity)
    unit$names[id] <- paste0(code, suffix)
    id
  }
  id <- parameter(facts$type, "", if (facts$form == "scalar") NA else 0)
  unit$known[[id]] <- if (facts$form == "scalar") as.vector(x) else x
  count <- function(suffix, type, fold, ...) {
    args <- c(id, ...)
    own <- parameter(type, suffix)
    set_formula(own, fold, args, as_known(do.call(fold, unit$known[args]), type))
    own
  }
  counts <- if (facts$form == "vector") {
    c(count("_length", "long", length), vapply(seq_len(facts$rank), function(k) {
      count(paste0("_dim", k), "integer", extent_at, constant_variable(k, "integer"))
    }, 0L))
  }
  unit$captures[[number]] <- list(
    type = facts$type, form = facts$form, rank = facts$rank, code = code, ids = c(id, counts),
    value = if (is_fixed) x
  )
  value <- if (is.null(counts)) {
    retyped(scalar(id), working_type(facts$type))
  } else {
    captured_vector(id, counts, facts)
  }
  for (field in c("names", "dimnames", "levels", "classes")) value[[field]] <- facts[[field]]
  if (!is.null(facts$classes)) unit$has_classes <- TRUE
  value
}

#' Give the type that numbers of some type are computed in
#' @param type String.
#' @noRd
working_type <- function(type) {
  if (is_pair(type)) pair_types[[unit$real]] else if (is_real(type)) unit$real else type
}

#' Give one of the dimensions of an R array
#' @param x An R array, or an array on a device.
#' @param k Number: which.
#' @noRd
extent_at <- function(x, k) {
  dim(x)[[k]]
}

#' Give an element of an R vector, or NA
#' @param x An R vector.
#' @param at Number: an offset from 0.
#' @param length Number: its length.
#' @noRd
element_or_na <- function(x, at, length) {
  if (isTRUE(at >= 0 && at < length)) x[[at + 1]] else NA
}

#' Make the vector for a capture
#' @param array Number: its variable.
#' @param counts Integer vector: those of its length and its dimensions.
#' @param facts A list, from capture_facts().
#' @noRd
captured_vector <- function(array, counts, facts) {
  index_type <- if (facts$is_wide) "long" else "integer"
  counts <- lapply(counts, function(id) truncated(scalar(id, FALSE), index_type))
  length <- counts[[1]]
  code <- paste0("{2} >= 0 && {2} < {3} ? {1}[{2}] : NA_", c_types[[facts$type]])
  type <- working_type(facts$type)
  element <- function(at) {
    args <- c(array, at$id, length$id)
    retyped(type = type, if (facts$on_host && !is.null(known_now(at))) {
      scalar(folded(element_or_na, args, facts$type, compute(code, args, facts$type)))
    } else {
      emit_load(array, at)
    })
  }
  x <- lazy_vector(type, length, element, is_whole_input = TRUE)
  x$is_known <- facts$on_host
  x$array <- array
  if (facts$rank > 0) {
    x$dims <- counts[-1]
    unit$outside_dims <- c(unit$outside_dims, list(gathered(x$dims, "id")))
  }
  x
}

#' Give the value for an R value that stands in the code, or was worked out when compiling
#' @param x Any R value.
#' @noRd
embedded_value <- function(x) {
  if (is_array(x) || is_host_numbers(x)) {
    return(embedded_numbers(x))
  }
  switch(typeof(x),
    `NULL` = nothing,
    character = list(kind = "text", strings = x),
    list = list(kind = "list", members = lapply(x, embedded_value)),
    closure = ,
    builtin = ,
    special = function_value(x, function(fun) fixed_place(environment(fun))),
    refuse("compiled code has no values of type ", typeof(x), ". Use numbers.")
  )
}

#' Give the value for numbers that stand in the code. Long ones are passed as a capture is.
#' @param x An R vector or an array.
#' @noRd
embedded_numbers <- function(x) {
  if (is.null(attributes(x)) && length(x) == 1) {
    literal(x)
  } else if (!is.object(x) && length(dim(x)) < 2 && length(x) <= max_short_length) {
    constant_vector(c(x))
  } else {
    new_capture(capture_facts(x, unit$real), "constant", without_class(x), TRUE)
  }
}

#' Give the user's own function for one that is compiled, jitted or recorded
#' @param fun A function.
#' @noRd
bare_function <- function(fun) {
  fun <- original_function(fun)
  if (inherits(fun, "cl_function")) environment(fun)$.compiled$fun else unjitted(fun)
}

#' Give the value for an R function
#' @param fun A function.
#' @param place_of A function that gives the place for one of the user's.
#' @param likely String: the name that it was found by, or `NULL`.
#' @noRd
function_value <- function(fun, place_of, likely = NULL) {
  fun <- bare_function(fun)
  if (!is_users(fun)) {
    return(standard_function(fun, likely))
  }
  code <- list(formals(fun), body(fun))
  tree <- Find(function(tree) identical(tree$code, code, ignore.srcref = FALSE), unit$trees)
  if (is.null(tree)) {
    tree <- read_function(code[[1]], code[[2]], line = attr(fun, "srcref")[[1]])
    unit$trees <- c(unit$trees, tree)
  }
  list(kind = "function", tree = tree, place = place_of(fun))
}

#' Give what tells a function from others, without the environment of one of the user's
#' @param x Any R value.
#' @noRd
function_facts <- function(x) {
  if (is.function(x)) {
    fun <- bare_function(x)
    if (is_users(fun)) list(formals(fun), body(fun)) else fun
  }
}

#' Give the value for a function from outside
#' @param place,path As for capture().
#' @param fun The function.
#' @noRd
captured_function <- function(place, path, fun) {
  opens <- NULL
  value <- function_value(fun, likely = as.character(path[[length(path)]]), function(fun) {
    env <- environment(fun)
    opens <<- Position(
      function(one) identical(one, env), unit$places, nomatch = length(unit$places) + 1L
    )
    unit$places[[opens]] <- env
    opens
  })
  guarded(place, path, function_facts, more = list(opens = opens))
  value
}

#' Give the function that a name means outside, or `NULL`
#' @param place Number.
#' @param name String.
#' @noRd
outside_function <- function(place, name) {
  found <- unit$callees[[paste(place, name)]]
  fun <- if (is.null(found)) get0(name, unit$places[[place]], mode = "function")
  if (is.null(fun)) {
    return(found)
  }
  unit$callees[[paste(place, name)]] <- if (is_users(bare_function(fun))) {
    captured_function(place, list(`(` = name), fun)
  } else {
    # Every call checks every guard, so R's functions of one place share one.
    key <- as.character(place)
    unit$standard[[key]] <- c(unit$standard[[key]], `names<-`(list(fun), name))
    standard_function(bare_function(fun), name)
  }
}

set_form(c("::", ":::"), function(node) {
  names <- vapply(node$args, function(one) as.character(one$expr), "")
  if (!requireNamespace(names[[1]], quietly = TRUE)) refuse("there is no such package.")
  capture(fixed_place(asNamespace(names[[1]])), list(names[[2]]))
})
