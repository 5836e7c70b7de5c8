# Elementwise operations, from the table in graph-table.R.

#' @param name A string: a function in `operation_names`.
#' @param call A call of it.
#' @param frame An environment.
#' @noRd
translate_operation <- function(name, call, frame) {
  if (is_chain(call, frame)) {
    return(translate_chain(call, frame))
  }
  fun <- get(name, asNamespace("stats"))
  given <- as.list(call)[-1]
  if (!is.primitive(fun) || !is.null(names(given))) {
    given <- matched(args(fun) %||% function(e1, e2) NULL, call, frame)
  }
  form <- if (!is.null(function_forms[[name]])) {
    form_taking(function_forms[[name]], names(given)) %||%
      refuse(frame$unit, "`", name, "` has no device form with ", quoted(names(given)), ".")
  }
  if (!is.null(form)) given <- c(given, form$defaults)[form$arguments]
  if (name == "signif" && length(given) == 1) given <- c(given, 6)
  operands <- unname(translate_all(given, frame))
  result <- dispatched(operate(frame$unit, form$name %||% name, operands), name, operands, frame)
  if (startsWith(name, "as.") || startsWith(name, "bitw")) shapeless(result) else result
}

#' @param expr An expression.
#' @param frame An environment.
#' @return Whether it is R's own sum, difference, product or quotient of two operands.
#' @noRd
is_link <- function(expr, frame) {
  name <- if (is.call(expr) && length(expr) == 3 && is.name(expr[[1]])) as.character(expr[[1]])
  any(name == c("+", "-", "*", "/")) && is.null(names(expr)) &&
    identical(find_function(expr[[1]], frame)$name, name)
}

#' @param call A call of an operation.
#' @param frame An environment.
#' @noRd
is_chain <- function(call, frame) {
  length(call) == 3 && is_link(call[[2]], frame) && is_link(call, frame) && !has_assignment(call)
}

#' A sum of many terms nests too deeply for recursion, here and in a driver's compiler
#' @param call A call, for which is_chain() holds.
#' @param frame An environment.
#' @noRd
translate_chain <- function(call, frame) {
  unit <- frame$unit
  links <- list()
  while (is_link(call, frame)) {
    links <- c(list(call), links)
    call <- call[[2]]
  }
  value <- translate(call, frame)
  for (k in seq_along(links)) {
    if (!frame$is_own) unit$expression <- links[[k]]
    if (k %% 32 == 0 && value$kind == "scalar") value <- bound(value, unit)
    operands <- list(value, translate(links[[k]][[3]], frame))
    name <- as.character(links[[k]][[1]])
    value <- dispatched(operate(unit, name, operands), name, operands, frame)
  }
  value
}

#' @param unit An environment.
#' @param name A string: a row of `operations`.
#' @param operands A list of values.
#' @noRd
operate <- function(unit, name, operands) {
  operands <- lapply(operands, as_numeric_value, unit)
  special <- special_operation(name, operands)
  if (!is.null(special)) {
    return(operate(unit, special, operands[1]))
  }
  row <- operation_rows[[paste(name, length(operands) + isTRUE(operations[[name]]$has_term))]] %||%
    refuse(unit, "`", name, "` does not take ", length(operands), " arguments here.")
  if (name == "as.integer" && !is.null(operands[[1]]$length_of)) {
    return(operands[[1]])
  }
  types <- vapply(operands, `[[`, "", "type")
  widest <- max(1, base::match(types[is.na(row$fixed[seq_along(types)])], array_types))
  kinds <- c(row$domains[[widest]], row$results[[widest]])
  kinds[kinds == "double"] <- unit$real
  tag <- if (unit$has_tags) operation_tag(row, operands, kinds[[2]], unit)
  if (any(vapply(operands, `[[`, "", "kind") == "vector")) {
    combine <- function(items) operate(unit, name, items)
    return(tagged(elementwise(unit, operands, kinds[[2]], combine), tag))
  }
  known <- folder_for(name, operands)
  if (all(vapply(operands, is_literal, NA)) && !is.null(known())) {
    return(literal(known(), unit, kinds[[2]]))
  }
  operands <- with_term(name, kinds[[1]], operands, unit)
  result <- apply_row(row, kinds[[1]], kinds[[2]], operands, unit)
  if (!is.null(tag)) result <- integer_result(result, tag, unit)
  replace(result, "known", list(known))
}

#' Add the term of a function's form to its operands, if it has one
#' @param name String: an operation.
#' @param domain String: the type that it works in.
#' @param operands A list of scalars.
#' @param unit An environment.
#' @noRd
with_term <- function(name, domain, operands, unit) {
  row <- operations[[paste(name, "term", domain, sep = ".")]]
  if (is.null(row)) {
    return(operands)
  }
  used <- 1 + seq_len(row$arity)
  operands[used] <- lapply(operands[used], bound, unit)
  c(operands, list(bound(apply_row(row, domain, domain, operands[used], unit), unit)))
}

#' @param name A string.
#' @param operands A list of scalars and vectors.
#' @return The name of a quicker operation on the first operand alone, or `NULL`.
#' @noRd
special_operation <- function(name, operands) {
  second <- if (length(operands) == 2) operands[[2]]
  if (name == "^" && is_literally(second, 2)) {
    "square"
  } else if (name == "log" && (is_literally(second, 2) || is_literally(second, 10))) {
    paste0("log", second$known())
  }
}

#' @param name A string.
#' @param operands A list of scalars.
#' @return A function that gives R's own result, if the operands are known.
#' @noRd
folder_for <- function(name, operands) {
  force(name)
  force(operands)
  function() {
    values <- lapply(operands, function(x) x$known())
    form <- operations[[name]]
    names(values) <- if (name %in% c("pmin", "pmax")) c("", "", "na.rm") else form[["arguments"]]
    fun <- switch(name,
      square = function(x) x^2,
      ifelse = function(test, yes, no) c(no, yes)[as.logical(test) + 1],
      get0(form[["fun"]] %||% name, asNamespace("stats"), mode = "function")
    )
    if (all(lengths(values) == 1) && !is.null(fun)) suppressWarnings(do.call(fun, values))
  }
}

#' @param row A list: one of `operations`.
#' @param domain,result Strings.
#' @param operands A list of scalars.
#' @param unit An environment.
#' @noRd
apply_row <- function(row, domain, result, operands, unit) {
  note_needs(unit, row$needs, domain)
  unit$work <- unit$work + row$weight
  quick <- quick_form(row$name, domain, operands, unit)
  if (!is.null(quick)) {
    return(quick)
  }
  template <- if (real_bits[[domain]] > 0) row$real else row$integer
  has_shortcut <- !is.null(row$shortcut) && row$name == "^" && is_literal(operands[[2]])
  if (has_shortcut) template <- paste(row$shortcut[[1]], "?", row$shortcut[[2]], ":", template)
  types <- operand_types(row, domain)
  codes <- vapply(seq_along(operands), function(k) {
    x <- retyped(operands[[k]], types[[k]], unit)
    rest <- sub(paste0("{", k, "}"), "", template, fixed = TRUE)
    is_repeated <- !is.null(row$builtin) || grepl(paste0("{", k, "}"), rest, fixed = TRUE)
    operand_of(if (is_repeated) bound(x, unit) else x)
  }, "")
  # A driver does not lift a call out of a loop if it stands in a branch.
  called <- if (!is.null(row$builtin) && startsWith(template, "isnan(")) {
    c(r = bound(scalar(builtin_call(row, codes), domain), unit)$code)
  }
  code <- operation_code(row, domain, result, codes, called, template)
  may_be_na <- !startsWith(row$name, "is.") &&
    (result != "logical" || any(vapply(operands, `[[`, NA, "na")))
  scalar(code, result, may_be_na)
}

#' Tests and counters run in the innermost loops, where the general code would show
#' @param name,domain Strings.
#' @param operands A list of scalars.
#' @param unit An environment.
#' @return A scalar, or `NULL`.
#' @noRd
quick_form <- function(name, domain, operands, unit) {
  if (name %in% c("==", "!=", "<", "<=", ">", ">=")) {
    comparison(name, lapply(operands, retyped, domain, unit), unit)
  } else if (name %in% c("&", "|")) {
    junction(name, lapply(operands, as_test, unit))
  } else if (domain == "integer" && name %in% c("+", "-") && is_literally(operands[2][[1]], 1)) {
    # One step past either end is NA by itself.
    x <- bound(operands[[1]], unit)
    step <- paste0("(int)((uint)", operand_of(x), " ", name, " 1)")
    scalar(if (x$na) paste(na_test(x), "? NA_int :", step) else step, "integer")
  }
}

#' @param name A string: `"&"` or `"|"`.
#' @param tests A list of two scalars, from as_test().
#' @noRd
junction <- function(name, tests) {
  codes <- toString(vapply(tests, `[[`, "", "code"))
  scalar(
    paste0(if (name == "&") "r_and(" else "r_or(", codes, ")"), "logical",
    tests[[1]]$na || tests[[2]]$na,
    truth = paste0("(", tests[[1]]$truth, ") ", name, name, " (", tests[[2]]$truth, ")")
  )
}

#' @param name A string: an operator that is spelt alike in R and C.
#' @param operands A list of two scalars of one type.
#' @param unit An environment.
#' @noRd
comparison <- function(name, operands, unit) {
  doubtful <- vapply(operands, `[[`, NA, "na")
  operands[doubtful] <- lapply(operands[doubtful], bound, unit)
  plain <- paste(operand_of(operands[[1]]), name, operand_of(operands[[2]]))
  if (!any(doubtful)) {
    return(scalar(plain, "logical", FALSE))
  }
  is_na <- paste(vapply(operands[doubtful], na_test, ""), collapse = " || ")
  is_false_for_na <- real_bits[[operands[[1]]$type]] > 0 && name != "!="
  truth <- if (is_false_for_na) plain else paste0(plain, " && !(", is_na, ")")
  scalar(paste(is_na, "? NA_int :", plain), "logical", truth = truth)
}

#' @param unit An environment.
#' @param operands A list of scalars and vectors, which are recycled.
#' @param type A string: that of the result.
#' @param combine A function of a list of scalars.
#' @noRd
elementwise <- function(unit, operands, type, combine) {
  is_vector <- vapply(operands, `[[`, "", "kind") == "vector"
  operands[!is_vector] <- lapply(operands[!is_vector], bound, unit, even_simple = TRUE)
  vectors <- operands[is_vector]
  length <- Reduce(function(a, b) recycled_length(a, b, unit), lapply(vectors, `[[`, "length"))
  element <- function(at) {
    combine(
      lapply(operands, function(x) if (x$kind == "scalar") x else recycled_element(x, at, length))
    )
  }
  names <- Find(
    base::length, lapply(vectors, function(x) if (x$length$code == length$code) x$names)
  )
  result <- lazy_vector(type, length, element, vectors, names)
  result$dim <- Find(base::length, lapply(vectors, `[[`, "dim"))
  result
}

#' @param a,b Scalars: lengths.
#' @param unit An environment.
#' @noRd
recycled_length <- function(a, b, unit) {
  if (a$code == b$code) {
    return(a)
  }
  known <- function() {
    lengths <- c(a$known(), b$known())
    if (length(lengths) == 2) max(lengths) * all(lengths > 0)
  }
  if (is_literal(a) && is_literal(b)) {
    return(literal_count(known()))
  }
  count_of(sprintf("%1$s && %2$s ? max((long)%1$s, (long)%2$s) : 0", a$code, b$code), unit, known)
}

#' @param x A vector.
#' @param at A string: C for a position.
#' @param length A scalar: what it is recycled to.
#' @noRd
recycled_element <- function(x, at, length) {
  own <- x$length$code
  x$element(
    if (own == length$code) {
      at
    } else {
      sprintf("(%1$s < %2$s ? %1$s : %1$s %% max((long)%2$s, 1L))", at, own)
    }
  )
}

set_handler(c("as.numeric", "as.double"), function(unit, x) as_real_value(x, unit))

#' Convert a value to the real type, as `as.numeric()` does
#' @param x Any value.
#' @param unit An environment.
#' @noRd
as_real_value <- function(x, unit) {
  x <- tagged(as_numeric_value(x, unit), NULL)
  if (x$kind == "scalar") {
    return(retyped(x, unit$real, unit))
  }
  lazy_vector(unit$real, x$length, function(at) retyped(x$element(at), unit$real, unit), list(x))
}

# As in R, a branch that no element takes is not evaluated, if that could be noticed.
handlers[["ifelse"]] <- function(call, frame) {
  unit <- frame$unit
  given <- matched(base::ifelse, call, frame)
  if (length(given) < 3) refuse(unit, "it needs `test`, `yes` and `no`.")
  condition <- translate(given$test, frame)
  test <- as_numeric_value(condition, unit)
  if (test$kind == "vector") {
    values <- unname(translate_all(given[-1], frame))
    branches <- lapply(values, resized, test$length, unit)
    tag <- taken_tag(test, branches, unit)
    result <- tagged(operate(unit, "ifelse", c(list(test), branches)), tag)
    return(dispatched(result, "ifelse", c(list(condition), values), frame))
  }
  test <- bound(as_test(test, unit), unit, even_simple = TRUE)
  value_by(unit = unit, function(into) {
    first <- function(expr) {
      item <- resized(translate(expr, frame), literal(1L, unit), unit)$element("0")
      into(dispatched(item, "ifelse", list(condition), frame))
    }
    emit_branches(frame, paste(test$code, "== 1"), first(given$yes), {
      emit_branches(frame, paste(test$code, "== 0"), first(given$no), into(literal(NA, unit)))
    })
  })
}

# nolint start: object_name_linter.

local(for (name in c("pmin", "pmax")) {
  handler <- function(unit, ..., na.rm = literal(FALSE, unit)) NULL
  body(handler, topenv()) <- bquote({
    if (...length() == 0) refuse(unit, "it has no arguments.")
    Reduce(function(a, b) operate(unit, .(name), list(a, b, na.rm)), list(...))
  })
  set_handler(name, handler)
})

# nolint end
