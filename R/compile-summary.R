# The functions of the `Summary` group.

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
  widest <- widest_of(c("integer", vapply(operands, `[[`, "", "type")))
  type <- switch(name, any = , all = "logical", prod = unit$real, widest)
  combine <- function(a, b) {
    operate(unit, step, c(list(a, b), if (startsWith(step, "pm")) list(skips_na)))
  }
  are_scalars <- vapply(operands, `[[`, "", "kind") == "scalar"
  if (name == "sum" && type == "integer") {
    integer_sum(operands, skips_na, unit)
  } else if (length(operands) > 1 && all(are_scalars) && is_literally(skips_na, 0)) {
    retyped(Reduce(combine, operands), type, unit)
  } else {
    accumulated(name, type, combine, operands, skips_na, unit)
  }
}

#' @param name,operands,skips_na,unit As for reduced().
#' @param type A string.
#' @param combine A function of two scalars.
#' @noRd
accumulated <- function(name, type, combine, operands, skips_na, unit) {
  limit <- if (type == "integer") .Machine$integer.max else Inf
  first <- c(sum = 0, prod = 1, min = limit, max = -limit, any = 0, all = 1)[[name]]
  start <- literal(first, unit, type)
  total <- scalar(fresh_name(unit, name), type)
  emit_temporary(unit, c_types[[type]], total$code, start$code)
  each_item(operands, unit, function(item, at) {
    item <- bound(retyped(item, type, unit), unit)
    test <- paste0("if (!(", skips_na$code, " && ", na_test(item), ")) ")
    code <- combine(total, item)$code
    emit_line(unit, if (!is_literally(skips_na, 0)) test, total$code, " = ", code, ";")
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
