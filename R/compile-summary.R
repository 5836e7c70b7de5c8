# The functions of the `Summary` group, means, and cumulative sums and products.

#' Define a function of the `Summary` group
#' @param name String: which.
#' @noRd
set_summary <- function(name) {
  set_handler(name, function(..., na.rm = literal(FALSE)) { # nolint: object_name_linter.
    if (name == "sum" && ...length() == 1) note_summed(..1)
    reduced(name, list(...), na.rm)
  })
}

invisible(lapply(c("sum", "prod", "min", "max", "any", "all"), set_summary))

#' Note a sum or mean of one element of an argument, where the user has likely meant all of them
#' @param x A value.
#' @noRd
note_summed <- function(x) {
  if (!is.null(x$argument) && unit$scope$trust == "user") {
    unit$summed_arguments[[x$argument]] <- unit$summed_arguments[[x$argument]] %||%
      shown_code(unit$node$expr)
  }
}

#' Take a value as the operand of a summary, where NULL is empty
#' @param x A value.
#' @noRd
summarised_value <- function(x) {
  as_number(if (x$kind == "optional") as_vector(x) else x)
}

#' Give a summary
#' @param name String: a function of the `Summary` group.
#' @param operands A list of values.
#' @param skips_na A value: `na.rm`.
#' @noRd
reduced <- function(name, operands, skips_na = literal(FALSE)) {
  operands <- lapply(operands, summarised_value)
  skips_na <- as_test(skips_na)$truth
  type <- summary_type(name, operands)
  items <- if (length(operands) == 1 && is_literally(skips_na, 0)) known_items(operands[[1]])
  if (is.null(items)) {
    return(summary_code(name, type, operands, skips_na))
  }
  # It may be a length, as in `prod(dim(x))`, so it must stay known.
  scalar(folded(summary_folder(name), gathered(items, "id"), type, {
    total <- if (name == "sum" && type == "integer") {
      Reduce(function(a, b) scalar_operation("+", list(a, b)), items)
    } else {
      summary_code(name, type, if (name == "sum") list(joined_values(items)) else items, skips_na)
    }
    compute("{1}", total$id, type)
  }))
}

#' Give the elements of a short vector if all are constant or uniform, and else `NULL`
#' @param x A scalar or a vector.
#' @noRd
known_items <- function(x) {
  is_short <- x$kind == "vector" && is_constant(x$length) && known_now(x$length) %in% 2:8
  if (is_short && x$is_known && is.null(x$tag)) {
    items <- members_in(shapeless(x))
    if (all(lengths(lapply(items, known_now)) > 0)) items
  }
}

#' Make the function that gives R's own summary of some numbers
#' @param name As for reduced().
#' @noRd
summary_folder <- function(name) {
  fun <- get(name, baseenv())
  function(...) suppressWarnings(fun(c(...)))
}

#' Emit a summary
#' @param name,operands,skips_na As for reduced().
#' @param type String: its type.
#' @noRd
summary_code <- function(name, type, operands, skips_na) {
  if (name == "sum" && type == "integer") {
    return(integer_sum(operands, skips_na))
  }
  step <- c(sum = "+", prod = "*", min = "pmin", max = "pmax", any = "|", all = "&")[[name]]
  combine <- function(a, b) {
    scalar_operation(step, c(list(a, b), if (startsWith(step, "pm")) list(skips_na)))
  }
  is_running <- name == "sum" | (name == "prod" & !is_pair(type))
  total <- if (are_plain_scalars(operands, skips_na)) {
    Reduce(combine, lapply(operands, function(x) same_scalar(retyped(x, type))))
  } else if (is_running && length(operands) > 0) {
    # As in R, each argument's total is rounded before it meets the others.
    Reduce(combine, lapply(operands, real_total, name, skips_na))
  } else {
    accumulated(name, type, combine, operands, skips_na)
  }
  total$argument <- NULL
  if (unit$has_tags && name != "prod") total$tag <- fitting_tag(operands, total)
  total
}

#' Give the type of a summary
#' @param name,operands As for reduced().
#' @noRd
summary_type <- function(name, operands) {
  is_empty <- function(x) x$kind == "vector" && assured(unchecked(x$length == 0L))
  # R's extreme of nothing is an infinite double.
  if (name %in% c("min", "max") && all(vapply(operands, is_empty, NA))) {
    return(unit$real)
  }
  widest <- widest_of(c("integer", gathered(operands, "type")))
  switch(name, any = , all = "logical", prod = widest_of(c(unit$real, widest)), widest)
}

#' Tell whether the operands of a summary are single numbers, of which none is skipped
#' @param operands,skips_na As for reduced().
#' @noRd
are_plain_scalars <- function(operands, skips_na) {
  length(operands) > 0 && all(gathered(operands, "kind") == "scalar") && is_literally(skips_na, 0)
}

#' Emit a loop over the elements of some operands, without those that are skipped
#' @param operands,skips_na As for reduced().
#' @param visit A function of a scalar, which emits the body.
#' @noRd
each_counted <- function(operands, skips_na, visit) {
  for (x in operands) {
    each_item(x, function(item) {
      is_skipped <- if (is_literally(skips_na, 0)) skips_na else unchecked(skips_na & na_test(item))
      emit_if(is_skipped, NULL, visit(item))
    })
  }
}

#' Start a running sum or product of reals: see accumulate.h
#' @param name String: `"sum"` or `"prod"`.
#' @return A list of two functions: `take()` takes in a scalar, and `value()` gives the total so
#'   far, divided by a scalar.
#' @noRd
new_running <- function(name) {
  real <- unit$real
  if (name == "prod" && unit$is_differentiated) {
    product <- new_total(literal(1))
    return(list(
      take = function(item) emit_move(product$id, scalar_operation("*", list(product, item))$id),
      value = function(count = NULL) product
    ))
  }
  total <- new_variable("running", "mutable")
  needs <- paste(real, "accumulate.h")
  step <- function(code, args, linear) {
    emit_instruction(
      "compute", out = total, args = args, code = code, linear = linear, needs = needs, weight = 3
    )
  }
  step(sprintf("r_running_%s({1})", real), literal(as.double(name == "prod"))$id, 1L)
  list(
    take = function(item) {
      step(sprintf("r_running_%s_%s({1}, {2})", name, real), c(total, retyped(item, real)$id), 1:2)
    },
    value = function(count = literal(1)) {
      code <- sprintf("r_running_%s_value_%s({1}, {2})", name, real)
      scalar(compute(code, c(total, retyped(count, real)$id), real, linear = 1L, needs = needs))
    }
  )
}

#' Sum or multiply the elements of one value, as reals
#' @param x A scalar or a vector.
#' @param name,skips_na As for reduced().
#' @param count A scalar that divides the total before it is rounded.
#' @noRd
real_total <- function(x, name, skips_na, count = literal(1)) {
  if (is_pair(x$type)) {
    parts <- list(Re = new_running(name), Im = new_running(name))
    each_counted(list(x), skips_na, function(item) {
      for (part in names(parts)) parts[[part]]$take(operate(part, item))
    })
    return(operate("complex", parts$Re$value(count), parts$Im$value(count)))
  }
  running <- new_running(name)
  each_counted(list(x), skips_na, running$take)
  running$value(count)
}

set_handler(".sum_over", function(x, count, skips_na) {
  real_total(as_number(x), "sum", as_test(skips_na)$truth, count)
})

# A sum without compensation, as in linear algebra.
set_handler(".plain_sum", function(x) {
  total <- new_total(literal(if (is_pair(as_number(x)$type)) 0i else 0))
  each_item(as_number(x), function(item) emit_move(total$id, operate("+", total, item)$id))
  total
})

set_handler("mean", function(x, trim = NULL, na.rm = literal(FALSE)) { # nolint: object_name_linter.
  note_summed(x)
  x <- summarised_value(x)
  if (!is.null(trim)) {
    return(call_builtin(".trimmed_mean", x, trim, na.rm))
  }
  skips_na <- if (is_literally(na.rm, 0)) literal(FALSE) else call_builtin("isTRUE", na.rm)
  count <- as_vector(x)$length
  if (!is_literally(skips_na, 0)) {
    count <- new_total(literal(0L), variable_type(count$id))
    each_counted(list(x), skips_na, function(item) emit_move(count$id, unchecked(count + 1L)$id))
  }
  real_total(x, "sum", skips_na, scalar(count$id, FALSE))
})

#' Store the cumulative sums or products of a vector, as reals
#' @param x A vector.
#' @param name As for new_running().
#' @noRd
running_totals <- function(x, name) {
  tag <- if (name == "sum") widest_tag(list(x), unit$real, 2)
  running <- new_running(name)
  array <- new_array(unit$real, x$length)
  each_element(x, function(item, at) {
    running$take(item)
    total <- running$value()
    if (!is.null(tag)) {
      # Integers stay NA once they have overflowed.
      total <- integer_result(total, tag)
      running$take(selected(na_test(total), total, 0))
    }
    emit_store(array, at, total)
  })
  array_vector(array, x$length, list(names = x$names, tag = tag))
}

set_handler(".real_cumsum", function(x) running_totals(as_vector(as_number(x)), "sum"))

set_handler("cumprod", function(x) running_totals(as_vector(as_number(x)), "prod"))

#' Give a summary that is one running total
#' @param name,operands,skips_na As for reduced().
#' @param type String: its type.
#' @param combine A function of two scalars.
#' @noRd
accumulated <- function(name, type, combine, operands, skips_na) {
  limit <- if (type == "integer") .Machine$integer.max else Inf
  start <- literal(c(prod = 1, min = limit, max = -limit, any = 0, all = 1)[[name]], type)
  total <- new_total(start)
  may_be_na <- FALSE
  each_counted(operands, skips_na, function(item) {
    item <- retyped(item, type)
    may_be_na <<- may_be_na || item$may_be_na
    total$may_be_na <- may_be_na
    emit_move(total$id, combine(total, item)$id)
  })
  is_filled <- function(x) {
    x$kind == "scalar" || isTRUE(x$length$is_positive) || assured(unchecked(x$length > 0L))
  }
  if (type == "integer" && !(is_literally(skips_na, 0) && any(vapply(operands, is_filled, NA)))) {
    # R gives an infinite double for the extreme of no integers.
    fail_if(
      unchecked(total == start), the_call,
      " is infinite or at the end of the integers. Use `as.numeric()` inside it"
    )
  }
  scalar(total$id, may_be_na)
}

#' Sum integers. Where the total overflows R gives a double, but a type cannot depend on the data.
#' @param operands,skips_na As for reduced().
#' @noRd
integer_sum <- function(operands, skips_na) {
  total <- new_total(literal(0L), "long")
  has_na <- new_total(literal(FALSE))
  may_be_na <- FALSE
  each_counted(operands, skips_na, function(item) {
    may_be_na <<- may_be_na || item$may_be_na
    is_na <- na_test(item)
    emit_move(has_na$id, unchecked(has_na | is_na)$id)
    emit_move(total$id, unchecked(total + ifelse(is_na, 0L, retyped(item, "integer")))$id)
  })
  if (any(gathered(operands, "type") == "integer")) {
    is_large <- unchecked(!has_na & (total > .Machine$integer.max | total < -2147483647L))
    fail_if(is_large, the_call, " is too large for an integer. Use `as.numeric()` inside it")
  }
  scalar(selected(has_na, NA_integer_, truncated(total))$id, may_be_na)
}
