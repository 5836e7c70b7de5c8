# The functions of the `Summary` group, and cumulative sums and products.

# nolint start: object_name_linter.

local(for (name in c("sum", "prod", "min", "max", "any", "all")) {
  handler <- function(unit, ..., na.rm = literal(FALSE, unit)) NULL
  body(handler, topenv()) <- bquote(reduced(unit, .(name), list(...), na.rm))
  set_handler(name, handler)
})

# nolint end

#' @param unit An environment.
#' @param name A string: a function of the `Summary` group.
#' @param operands A list of values.
#' @param skips_na A scalar.
#' @noRd
reduced <- function(unit, name, operands, skips_na = literal(FALSE, unit)) {
  operands <- lapply(operands, as_numeric_value, unit)
  skips_na <- bound(as_test(skips_na, unit), unit)
  step <- c(sum = "+", prod = "*", min = "pmin", max = "pmax", any = "|", all = "&")[[name]]
  type <- summary_type(name, operands, unit)
  combine <- function(a, b) {
    operate(unit, step, c(list(a, b), if (startsWith(step, "pm")) list(skips_na)))
  }
  if (name == "sum" && type == "integer") {
    return(integer_sum(operands, skips_na, unit))
  }
  total <- if (length(operands) > 1 && are_plain_scalars(operands, skips_na)) {
    Reduce(combine, lapply(operands, function(x) retyped(tagged(x, NULL), type, unit)))
  } else if (name %in% c("sum", "prod") && length(operands) > 0) {
    # As in R, each argument's total is rounded before it meets the others.
    Reduce(combine, lapply(operands, real_total, name, skips_na, unit))
  } else {
    accumulated(name, type, combine, operands, skips_na, unit)
  }
  if (unit$has_tags && name != "prod") tagged(total, fitting_tag(operands, total, unit)) else total
}

#' Give the type of a summary
#' @param name,operands,unit As for reduced().
#' @noRd
summary_type <- function(name, operands, unit) {
  # R's extreme of nothing is an infinite double.
  if (name %in% c("min", "max") && all(vapply(operands, is_plainly_empty, NA))) {
    return(unit$real)
  }
  widest <- widest_of(c("integer", vapply(operands, `[[`, "", "type")))
  switch(name, any = , all = "logical", prod = unit$real, widest)
}

#' Tell whether the operands of a summary are single numbers, of which none is skipped
#' @param operands,skips_na As for reduced().
#' @noRd
are_plain_scalars <- function(operands, skips_na) {
  all(vapply(operands, `[[`, "", "kind") == "scalar") && is_literally(skips_na, 0)
}

#' Tell whether a value is a vector whose length is the constant 0
#' @param x A scalar or a vector.
#' @noRd
is_plainly_empty <- function(x) {
  x$kind == "vector" && is_literally(x$length, 0)
}

#' Start a running sum or product of reals: see accumulate.h
#' @param name A string: `"sum"` or `"prod"`.
#' @param unit An environment: see new_unit().
#' @return A list of two functions: `take()` takes in a scalar, unless that is NA and `skips_na`
#'   holds, and `value()` gives the total so far, divided by a scalar.
#' @noRd
new_running <- function(name, unit) {
  real <- unit$real
  note_needs(unit, "accumulate.h", real)
  total <- fresh_name(unit, name)
  first <- sprintf("r_running_%s(%d)", real, name == "prod")
  emit_temporary(unit, paste0("r_running_t_", real), total, first)
  list(
    take = function(item, skips_na = literal(FALSE, unit)) {
      item <- bound(retyped(item, real, unit), unit)
      code <- sprintf("r_running_%s_%s(&%s, %s);", name, real, total, item$code)
      emit_line(unit, skipping_head(item, skips_na), code)
    },
    value = function(count = literal(1, unit)) {
      count <- retyped(count, real, unit)
      code <- sprintf("r_running_%s_value_%s(%s, %s)", name, real, total, count$code)
      bound(scalar(code, real), unit)
    }
  )
}

#' Write C that keeps the next statement from an item that is skipped
#' @param item,skips_na Scalars.
#' @noRd
skipping_head <- function(item, skips_na) {
  if (!is_literally(skips_na, 0)) paste0("if (!(", skips_na$code, " && ", na_test(item), ")) ")
}

#' Sum or multiply the elements of one value, as reals
#' @param x A scalar or a vector.
#' @param name,skips_na,unit As for reduced().
#' @param count A scalar that divides the total before it is rounded.
#' @noRd
real_total <- function(x, name, skips_na, unit, count = literal(1, unit)) {
  running <- new_running(name, unit)
  each_item(list(x), unit, function(item, at) running$take(item, skips_na))
  running$value(count)
}

set_intrinsic(".own_sum_over", function(unit, x, count, skips_na) {
  real_total(as_numeric_value(x, unit), "sum", bound(as_test(skips_na, unit), unit), unit, count)
})

set_intrinsic(".own_real_cumsum", function(unit, x) running_totals(as_vector(x, unit), "sum", unit))

set_handler("cumprod", function(unit, x) running_totals(as_vector(x, unit), "prod", unit))

#' Store the cumulative sums or products of a vector, as reals
#' @param x A vector.
#' @param name,unit As for new_running().
#' @noRd
running_totals <- function(x, name, unit) {
  tag <- if (name == "sum") widest_tag(list(x), unit$real, 2, unit)
  running <- new_running(name, unit)
  # Storing asks for each element once, in order.
  element <- function(at) {
    running$take(x$element(at))
    if (is.null(tag)) {
      return(running$value())
    }
    total <- bound(integer_result(running$value(), tag, unit), unit)
    # Integers stay NA once they have overflowed.
    running$take(scalar(sprintf("isnan(%1$s) ? %1$s : 0", total$code), unit$real))
    total
  }
  stored(tagged(lazy_vector(unit$real, x$length, element, list(x), x$names), tag), unit)
}

#' @param name,operands,skips_na,unit As for reduced().
#' @param type A string.
#' @param combine A function of two scalars.
#' @noRd
accumulated <- function(name, type, combine, operands, skips_na, unit) {
  limit <- if (type == "integer") .Machine$integer.max else Inf
  first <- c(prod = 1, min = limit, max = -limit, any = 0, all = 1)[[name]]
  start <- literal(first, unit, type)
  total <- scalar(fresh_name(unit, name), type)
  emit_temporary(unit, c_types[[type]], total$code, start$code)
  each_item(operands, unit, function(item, at) {
    item <- bound(retyped(item, type, unit), unit)
    code <- combine(total, item)$code
    emit_line(unit, skipping_head(item, skips_na), total$code, " = ", code, ";")
  })
  if (type == "integer") emit_empty_check(operands, skips_na, total, start, unit)
  total
}

#' @param operands A list of scalars and vectors.
#' @param unit,visit As for each_element().
#' @noRd
each_item <- function(operands, unit, visit) {
  for (x in operands) if (x$kind == "scalar") visit(x) else each_element(x, unit, visit)
}

#' Where the total overflows R gives a double, but a type cannot depend on the data
#' @param operands,skips_na,unit As for reduced().
#' @noRd
integer_sum <- function(operands, skips_na, unit) {
  total <- fresh_name(unit, "sum")
  emit_temporary(unit, "long", total, "0")
  emit_temporary(unit, "bool", paste0(total, "_has_na"), "false")
  add <- function(item, at) {
    item <- bound(item, unit)
    emit_line(
      unit, "if (", na_test(item), ") ", total, "_has_na = !", skips_na$code, "; else ", total,
      " += ", item$code, ";"
    )
  }
  each_item(operands, unit, add)
  if (any(vapply(operands, `[[`, "", "type") == "integer")) {
    emit_failure(
      unit, sprintf("!%1$s_has_na && abs(%1$s) > INT_MAX", total), shown_expression(unit),
      " is too large for an integer. Use `as.numeric()` inside it"
    )
  }
  scalar(sprintf("%1$s_has_na ? NA_int : (int)%1$s", total), "integer")
}

#' R gives an infinite double for the extreme of no integers
#' @param operands A list of values.
#' @param skips_na,total,start Scalars.
#' @param unit An environment.
#' @noRd
emit_empty_check <- function(operands, skips_na, total, start, unit) {
  if (!is_literally(skips_na, 0) || !any(vapply(operands, is_never_empty, NA))) {
    emit_failure(
      unit, paste(total$code, "==", start$code), shown_expression(unit),
      " is infinite or at the end of the integers. Use `as.numeric()` inside it"
    )
  }
}
