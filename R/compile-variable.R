# A function's variables. Each is one C variable or array, of the widest type that it ever takes.
# That is found by translating again until nothing widens. One that takes several types has a second
# C variable for its tag.

# A work-item's private memory is small.
max_local_elements <- 4096
max_private_elements <- 8 * max_local_elements
# AMD's older GPUs allow 131,056 bytes for all of a work-item's variables.
max_unspilled_elements <- 2 * max_local_elements

#' @param unit An environment.
#' @param name A string.
#' @param key A string that is the same in each pass.
#' @return An environment. At its first value it gets a `size`, which is `NULL` for a scalar, and
#'   `names`; or, for a list, `members`.
#' @noRd
new_variable <- function(unit, name, key = paste0("t", unit$n_frames <- unit$n_frames + 1)) {
  variable <- list2env(
    list(name = name, key = key, code = fresh_name(unit, name)), parent = emptyenv()
  )
  unit$variables[[length(unit$variables) + 1]] <- variable
  variable
}

#' @param unit An environment.
#' @param key A string.
#' @param ... What is now known: the `type`, the `least` rank of a type that it takes, whether it
#'   may be `na`, whether it `is_checked` for having a value, whether it `inherits` one from
#'   outside, whether it `is_unnamed`, and the `classes` that it may have.
#' @noRd
learn <- function(unit, key, ...) {
  old <- unit$facts[[key]]
  new <- replace(old %||% list(), ...names(), list(...))
  if (!identical(old, new)) {
    unit$facts[[key]] <- new
    # A first type is in time for all that follows.
    if (!is.null(old$type) || is.null(new$type)) unit$is_settled <- FALSE
  }
}

#' @param variable An environment.
#' @param value A scalar or a vector.
#' @param unit An environment.
#' @param least A number: the least rank that this gives the variable's type in R.
#' @return Its type, once that holds the value.
#' @noRd
widen <- function(variable, value, unit, least = value$tag$least %||% type_ranks[[value$type]]) {
  facts <- unit$facts[[variable$key]]
  type <- widest_of(c(facts$type, value$type))
  learn(
    unit, variable$key, type = type, na = isTRUE(facts$na) || !isFALSE(value$na),
    least = if (is.null(variable$is_result)) min(facts$least, least)
  )
  type
}

#' Name the C variable that holds a variable's tag
#' @param variable,unit Environments.
#' @return A string, or `NULL` if the variable takes one type only.
#' @noRd
tag_variable <- function(variable, unit) {
  facts <- unit$facts[[variable$key]]
  if (!is.null(facts$least) && facts$least < type_ranks[[facts$type]]) paste0(variable$code, "_tag")
}

#' @param variable An environment.
#' @param value Any value.
#' @param unit An environment.
#' @noRd
store_in <- function(variable, value, unit) {
  if (value$kind == "list") {
    return(store_list(variable, value, unit))
  }
  variable$classes <- value$classes
  if (length(value$classes)) {
    classes <- classes_of(list(unit$facts[[variable$key]], value))
    learn(unit, variable$key, classes = classes)
  }
  value <- as_numeric_value(value, unit)
  names <- if (!isTRUE(unit$facts[[variable$key]]$is_unnamed)) value$names
  fix_dim(variable, value$dim, unit)
  fix_form(variable, stored_size(value, variable, unit), names, unit)
  type <- widen(variable, value, unit)
  if (is.null(variable$size)) {
    emit_effect(
      unit, element_code(variable), " = ", retyped(as_scalar(value, unit), type, unit)$code, ";"
    )
  } else {
    # A length that is worked out in floats may differ from the one that R found.
    value$length$code <- sprintf("%.0f", variable$size)
    # The elements may come from this very variable.
    if (!value$is_stable && !isTRUE(variable$is_private)) value <- stored(value, unit)
    each_element(value, unit, function(item, at) {
      emit_line(unit, element_code(variable, at), " = ", retyped(item, type, unit)$code, ";")
    })
  }
  tag <- tag_variable(variable, unit)
  if (!is.null(tag)) emit_line(unit, tag, " = ", tag_of(value)$code, ";")
  mark_defined(variable, unit)
}

#' @param variable,unit Environments.
#' @noRd
mark_defined <- function(variable, unit) {
  if (isTRUE(unit$facts[[variable$key]]$is_checked)) {
    emit_line(unit, variable$code, "_is_set = true;")
  }
  if (!variable$key %in% unit$defined) unit$defined <- c(unit$defined, variable$key)
}

#' @param variable An environment.
#' @param at A string: C for a position from 0, or `NULL` for a scalar.
#' @noRd
element_code <- function(variable, at = NULL) {
  if (isTRUE(variable$is_result)) {
    paste0(variable$code, "[", if (is.null(at)) "0" else paste0(at, " * count"), "]")
  } else {
    paste0(variable$code, if (!is.null(at)) paste0("[", at, "]"))
  }
}

#' @param value A scalar or a vector.
#' @param variable,unit Environments.
#' @return Its length, or `NULL` for one value.
#' @noRd
stored_size <- function(value, variable, unit) {
  if (value$kind == "scalar") {
    return(NULL)
  }
  size <- static_value(value$length, unit, "the length of a vector that is kept")
  if (size == 0 && !unit$has_empty_input) refuse_growth(unit)
  if (size > max_local_elements && !isTRUE(variable$is_result)) {
    refuse(
      unit, "a local vector has at most ", max_local_elements, " elements, but this has ",
      format_dim(size), ". Keep a running total, or assign the vector only once."
    )
  }
  if (size != 1) as.double(size)
}

#' @param unit An environment.
#' @noRd
refuse_growth <- function(unit) {
  refuse(
    unit, "a vector cannot be empty, grow or change its length. Make it at its full length, as ",
    "with `numeric(n)`, and assign its elements."
  )
}

#' @param variable An environment.
#' @param size A number, or `NULL`.
#' @param names A character vector, or `NULL`.
#' @param unit An environment.
#' @noRd
fix_form <- function(variable, size, names, unit) {
  if (!is.null(variable$members)) {
    refuse(unit, "a value cannot be a list in one case and not in another.")
  }
  if (is.null(variable$has_form)) {
    list2env(list(has_form = TRUE, size = size, names = names), variable)
  } else if (identical(variable$size, size)) {
    check_names(variable, names, unit)
  } else {
    if (!isTRUE(variable$is_private)) refuse_growth(unit)
    refuse(
      unit, "its value has length ", size %||% 1, " here, and ", variable$size %||% 1, " elsewhere."
    )
  }
}

#' A result is flat, as those of apply() are
#' @param variable,unit As for fix_form().
#' @param dim A list of two counts, which no call changes. Or `NULL`.
#' @noRd
fix_dim <- function(variable, dim, unit) {
  codes <- function(dim) vapply(dim, `[[`, "", "code")
  if (is.null(variable$has_form)) {
    variable$dim <- dim
  } else if (!isTRUE(variable$is_result) && !identical(codes(variable$dim), codes(dim))) {
    refuse(unit, "it would change a matrix's dimensions. Use `as.vector()`, or another variable.")
  }
}

#' Names are known when compiling. Those that are there only at times are dropped.
#' @param variable,names,unit As for fix_form().
#' @noRd
check_names <- function(variable, names, unit) {
  if (identical(variable$names, names)) {
    return(invisible())
  }
  if (!is.null(variable$size) && length(names) && length(variable$names)) {
    refuse(
      unit, "its names differ from those that it has elsewhere. Keep one order, or use `unname()`."
    )
  }
  learn(unit, variable$key, is_unnamed = TRUE)
}

#' @param variable An environment.
#' @param value A list value.
#' @param unit An environment.
#' @noRd
store_list <- function(variable, value, unit) {
  members <- value$members
  variable$members <- variable$members %||% Map(function(name, k) {
    member <- new_variable(unit, paste0(variable$name, "_", name), paste(variable$key, k))
    list2env(mget(c("is_result", "is_private"), variable, ifnotfound = list(NULL)), member)
  }, names(members), seq_along(members))
  if (!is.null(variable$has_form) || !identical(names(variable$members), names(members))) {
    refuse(unit, "a list must have the same names wherever it is made.")
  }
  if (!isTRUE(variable$is_private)) members <- lapply(members, frozen, unit)
  Map(store_in, variable$members, members, list(unit))
  mark_defined(variable, unit)
}

#' @param variable,unit Environments.
#' @return Its value.
#' @noRd
loaded <- function(variable, unit) {
  if (!is.null(variable$members)) {
    return(list(kind = "list", members = lapply(variable$members, loaded, unit)))
  }
  # One that is read before the first assignment in the text gets its type in the next pass.
  facts <- unit$facts[[variable$key]]
  type <- facts$type %||% "logical"
  if (is.null(variable$size)) {
    value <- scalar(
      variable$code, type, !isFALSE(facts$na), variable$known %||% unknown, names = variable$names
    )
  } else {
    element <- function(at) scalar(element_code(variable, at), type)
    length <- literal(as.integer(variable$size), unit)
    value <- lazy_vector(type, length, element, list(list(is_stable = FALSE)), variable$names)
    value$dim <- variable$dim
  }
  value$classes <- facts$classes
  tag <- tag_variable(variable, unit)
  if (is.null(tag)) value else tagged(value, new_tag(tag, facts$least, unit))
}

#' @param value Any value.
#' @param unit An environment.
#' @return A copy in a variable of its own.
#' @noRd
stored <- function(value, unit) {
  copy <- new_variable(unit, "copy")
  copy$is_private <- TRUE
  store_in(copy, value, unit)
  replace(loaded(copy, unit), "is_stable", TRUE)
}

#' @param value Any value.
#' @param unit An environment.
#' @return The same, safe from later assignments.
#' @noRd
frozen <- function(value, unit) {
  switch(value$kind,
    scalar = bound(value, unit, even_simple = TRUE),
    vector = if (value$is_stable) value else stored(value, unit),
    list = replace(value, "members", list(lapply(value$members, frozen, unit))),
    value
  )
}

#' @param x A vector.
#' @param unit An environment.
#' @param visit A function of a scalar and its position, which emits the loop's body.
#' @noRd
each_element <- function(x, unit, visit) {
  # Inside a loop that may never end, long vectors would put off the end of its budget.
  pays <- !x$is_bounded || (unit$repeats == Inf && !is_literal(x$length))
  if (pays) emit_charge(unit, x$length$code)
  at <- fresh_name(unit, "at")
  counter <- if (is_literal(x$length) && x$length$known() < 2^31) "int" else "long"
  head <- counting_head(unit, counter, at, x$length$code)
  body <- loop_body(unit, if (!pays) x$length, block_of(unit, visit(x$element(at), at)))
  emit_block(unit, head, body)
}

#' @param unit An environment.
#' @param c_type,at,limit Strings: the counter's type and name, and C for where it stops.
#' @return C that opens a loop.
#' @noRd
counting_head <- function(unit, c_type, at, limit) {
  emit_temporary(unit, c_type, at)
  paste0("for (", at, " = 0; ", at, " < ", limit, "; ", at, "++)")
}

#' Declare the variables
#' @param unit An environment, after a pass.
#' @param may_spill A flag: whether vectors go through `LOCAL_VECTOR`: see spill.h.
#' @return A character vector of C.
#' @noRd
declarations <- function(unit, may_spill) {
  by_type <- split(as.character(names(unit$temporaries)), unit$temporaries)
  temporaries <- vapply(by_type, toString, "")
  declare <- function(variable, type) {
    if (is.null(variable$size)) {
      sprintf("  %s %s = 0;", type, variable$code)
    } else {
      form <- if (may_spill) "  LOCAL_VECTOR(%s, %s, %.0f);" else "  %s %s[%.0f];"
      sprintf(form, type, variable$code, max(variable$size, 1))
    }
  }
  variables <- unlist(lapply(unit$variables, function(variable) {
    facts <- unit$facts[[variable$key]]
    c(
      if (!isTRUE(variable$is_result) && is.null(variable$members)) {
        declare(variable, c_types[[facts$type %||% "logical"]])
      },
      if (isTRUE(facts$is_checked)) paste0("  bool ", variable$code, "_is_set = false;"),
      sprintf("  int %s = 3;", tag_variable(variable, unit))
    )
  }))
  c(variables, paste0("  ", names(temporaries), " ", temporaries, ";", recycle0 = TRUE))
}

#' A CPU's driver keeps them on its stack, and crashes if they do not fit
#' @param unit An environment, after a pass.
#' @return A number: the elements of all local vectors.
#' @noRd
private_elements <- function(unit) {
  own <- Filter(function(variable) !isTRUE(variable$is_result), unit$variables)
  count <- sum(base::pmax(as.double(unlist(lapply(own, `[[`, "size"))), 1))
  if (count > max_private_elements) {
    fail(
      "unsupported", "Cannot compile the function: its local vectors have ", format_dim(count),
      " elements in all, and the most is ", max_private_elements, ". Each call of another ",
      "function has its own, so call that in a loop, or use shorter vectors."
    )
  }
  count
}
