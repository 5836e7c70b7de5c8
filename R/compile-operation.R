# Elementwise operations, from the table in graph-table.R.

#' Apply one of R's elementwise functions to the values of a call's arguments
#' @param name String: one of `operation_names`.
#' @param values A list of values, with the call's names.
#' @noRd
call_operation <- function(name, values) {
  row <- name
  if (!is.null(names(values)) || !is.null(function_forms[[name]])) {
    formals <- names(formals(args(get(name, asNamespace("stats"))) %||% function(e1, e2) NULL))
    given <- arguments_for(formals, values)
    values <- c(given[intersect(setdiff(formals, "..."), names(given))], given[["..."]]$members)
    if (!is.null(function_forms[[name]])) {
      form <- form_taking(function_forms[[name]], names(values)) %||%
        refuse_form(name, names(values))
      values <- c(values, lapply(form$defaults, literal))[form$arguments]
      row <- form$name
    }
  }
  if (name == "signif" && length(values) == 1) values[[2]] <- literal(6)
  result <- special_call(name, unname(values)) %||% operate_on(row, unname(values))
  if (startsWith(name, "as.") || startsWith(name, "bitw")) shapeless(result) else result
}

#' Refuse a call of a function that has no form for its arguments
#' @param name String: the function.
#' @param given Character vector: those arguments.
#' @noRd
refuse_form <- function(name, given) {
  unknown <- setdiff(given, gathered(function_forms[[name]], "arguments"))
  refuse(
    "`", name, "` has no device form with ", quoted(if (length(unknown)) unknown else given), "."
  )
}

#' Give the result of an operation in trusted code, or on a factor, or else `NULL`
#' @param name,values As for call_operation().
#' @noRd
special_call <- function(name, values) {
  if (length(gathered(values, "levels")) > 0) {
    factor_operation(name, values)
  } else if (unit$scope$trust == "trusted" &&
    identical(gathered(values, "kind"), c("scalar", "scalar"))) {
    raw <- raw_operations[[name]]
    is_whole <- !is_real(values[[1]]$type) && !is_real(values[[2]]$type)
    if (!is.null(raw) && (is_whole || isTRUE(raw$is_test))) {
      raw_operation(name, values[[1]], values[[2]])
    }
  }
}

#' Apply an operation
#' @param name String: a row of `operations`.
#' @param ... Values, or R numbers: its operands.
#' @noRd
operate <- function(name, ...) {
  operate_on(name, lapply(list(...), as_value))
}

#' Apply an operation to a list of operands
#' @param name String: a row of `operations`.
#' @param operands A list of values.
#' @noRd
operate_on <- function(name, operands) {
  operands <- lapply(operands, as_number)
  special <- if (length(operands) == 2) special_operation(name, operands[[2]])
  if (!is.null(special)) {
    return(operate_on(special, operands[1]))
  }
  plan <- operation_plan(name, operands)
  tag <- if (unit$has_tags) operation_tag(plan$row, operands, plan$result)
  if (any(gathered(operands, "kind") == "vector")) {
    result <- elementwise(operands, plan$result, function(items) operate_on(name, items))
  } else {
    result <- scalar_operation(name, operands, plan)
    if (!is.null(tag)) result <- integer_result(result, tag)
    result <- with_scalar_attributes(result, operands)
  }
  result$tag <- tag
  if (is.null(result$dims)) result$has_lost_dims <- gathered(operands, "has_lost_dims")[1]
  if (name == "-" && length(operands) == 1) result$negated <- operands[[1]]
  result
}

#' Give a scalar result the name of its first operand that has one, and the `argument` that it is
#' made from, unless a variable from outside has a part in it
#' @param result A scalar.
#' @param operands A list of scalars.
#' @noRd
with_scalar_attributes <- function(result, operands) {
  is_outside <- FALSE
  for (x in rev(operands)) {
    if (!is.null(x$names)) result$names <- x$names
    if (!is.null(x$argument)) result$argument <- x$argument
    is_outside <- is_outside || unit$roles[[x$id]] == "uniform"
  }
  if (is_outside) result$argument <- NULL
  result
}

#' Name a quicker operation on the first operand alone, or give `NULL`
#' @param name String: an operation.
#' @param second A value: its second operand.
#' @noRd
special_operation <- function(name, second) {
  if (name == "^" && is_literally(second, 2)) {
    "square"
  } else if (name == "log" && (is_literally(second, 2) || is_literally(second, 10))) {
    paste0("log", known_now(second))
  }
}

#' Work out how an operation is done for the types of its operands
#' @param name String: a row of `operations`.
#' @param operands A list of scalars and vectors.
#' @return A list of its `row`, the `domain` that it works in, the `types` of its operands and that
#'   of its `result`, its `code`, what that `needs`, its `term`, and a function to `fold` it.
#' @noRd
operation_plan <- function(name, operands) {
  types <- gathered(operands, "type")
  key <- paste(c(name, unit$real, types), collapse = " ")
  plan <- translated[[key]]
  if (!is.null(plan)) {
    return(plan)
  }
  row <- operation_rows[[paste(name, length(types) + isTRUE(operations[[name]]$has_term))]] %||%
    refuse("`", name, "` does not take ", length(types), " arguments here.")
  widest <- max(1, base::match(types[is.na(row$fixed[seq_along(types)])], array_types))
  kinds <- c(row$domains[[widest]], row$results[[widest]])
  kinds <- type_with_reals(kinds)
  plan <- row_plan(row, kinds[[1]], kinds[[2]])
  term <- operations[[paste(name, "term", plan$domain, sep = ".")]]
  plan$term <- if (!is.null(term)) row_plan(term, plan$domain, plan$domain)
  plan$fold <- folder_for(name)
  translated[[key]] <- plan
}

#' Write the code of a row of the table
#' @param row A list: one of `operations`.
#' @param domain,result Strings: the type that it works in, and that of its result.
#' @return A list, as from operation_plan(). A `builtin` is computed apart, as one more operand: a
#'   driver does not lift a call out of a loop if it stands in a branch.
#' @noRd
row_plan <- function(row, domain, result) {
  fields <- sprintf("{%d}", seq_len(row$arity))
  if (is_pair(domain)) row <- complex_form(row)
  template <- if (real_bits[[domain]] > 0) row$real else row$integer
  is_apart <- !is.null(row$builtin) && startsWith(template, "isnan(")
  called <- if (is_apart) c(r = sprintf("{%d}", row$arity + 1L))
  write <- function(code) operation_code(row, domain, result, fields, called, code)
  list(
    row = row, domain = domain, result = result, types = operand_types(row, domain),
    code = write(template), builtin = if (is_apart) builtin_call(row, fields),
    quick = if (row$name == "^" && !is_pair(domain)) {
      write(paste(row$shortcut[[1]], "?", row$shortcut[[2]], ":", template))
    },
    needs = paste(c(domain, row$needs), collapse = " ")
  )
}

#' Make the function that gives R's own result of an operation, or `NULL` if R has none
#' @param name String: a row of `operations`.
#' @noRd
folder_for <- function(name) {
  form <- operations[[name]]
  tags <- if (name %in% c("pmin", "pmax")) c("", "", "na.rm") else form[["arguments"]]
  fun <- switch(name,
    square = function(x) x^2,
    complex = function(x, y) base::complex(1, x, y),
    times = function(x, y) if (isTRUE(x == 0 || y == 0)) 0 else x * y,
    ifelse = function(test, yes, no) c(no, yes)[as.logical(test) + 1],
    get0(form[["fun"]] %||% name, asNamespace("stats"), mode = "function")
  )
  if (name %in% c("/", "square", "!", "&", "|", "is.na", "==", "!=", "<", "<=", ">", ">=")) {
    fun
  } else if (!is.null(fun)) {
    function(...) suppressWarnings(do.call(fun, `names<-`(list(...), tags)))
  }
}

#' Apply an operation to scalars, without regard to their tags and names
#' @param name String: a row of `operations`.
#' @param operands A list of scalars.
#' @param plan A list, from operation_plan().
#' @noRd
scalar_operation <- function(name, operands, plan = operation_plan(name, operands)) {
  quick <- switch(name,
    `==` = , `!=` = , `<` = , `<=` = , `>` = ,
    `>=` = if (!is_pair(plan$domain)) comparison(name, operands, plan),
    `&` = , `|` = junction(name, as_test(operands[[1]]), as_test(operands[[2]])),
    ifelse = if (is_constant(operands[[1]])) chosen_branch(operands, plan$result),
    as.integer = , as.logical = , as.double = same_scalar(retyped(operands[[1]], plan$result))
  )
  if (!is.null(quick)) {
    return(quick)
  }
  id <- folded(plan$fold, gathered(operands, "id"), plan$result, emit_row(plan, operands))
  may_be_na <- !startsWith(name, "is.") &&
    (plan$result != "logical" || any(gathered(operands, "may_be_na")))
  scalar(id, may_be_na)
}

#' Give a scalar with only what is known of its number
#' @param x A scalar.
#' @noRd
same_scalar <- function(x) {
  x$names <- x$tag <- x$levels <- x$classes <- NULL
  x
}

#' Give the operand that a constant test chooses
#' @param operands A list of three scalars, as for `ifelse()`.
#' @param type String: the result's.
#' @noRd
chosen_branch <- function(operands, type) {
  test <- as.logical(known_now(operands[[1]]))
  same_scalar(retyped(if (is.na(test)) literal(NA) else operands[[3 - test]], type))
}

#' Emit the code of a row, and give the variable of its result
#' @param plan A list, from operation_plan().
#' @param operands A list of scalars.
#' @noRd
emit_row <- function(plan, operands) {
  row <- plan$row
  for (k in seq_along(operands)) operands[[k]] <- retyped(operands[[k]], plan$types[[k]])
  args <- gathered(operands, "id")
  code <- plan$code
  if (!is.null(plan$quick) && is_constant(operands[[2]])) code <- plan$quick
  is_step <- plan$domain == "integer" && length(args) == 2 && is_literally(operands[[2]], 1)
  if (is_step && any(row$name == c("+", "-"))) {
    # One step past either end is NA by itself. Counters run in the innermost loops.
    code <- paste0("{1} == NA_int ? NA_int : (int)((uint){1} ", row$name, " 1)")
  }
  term <- if (!is.null(plan$term)) emit_row(plan$term, operands[1 + seq_len(plan$term$row$arity)])
  builtin <- if (!is.null(plan$builtin)) compute(plan$builtin, args, plan$domain)
  compute(
    code, c(args, term, builtin), plan$result,
    row = row, n_operands = length(args), needs = plan$needs, weight = row$weight
  )
}

#' Compare two scalars
#' @param name String: an operator that is spelt alike in R and C.
#' @param operands,plan As for scalar_operation().
#' @noRd
comparison <- function(name, operands, plan) {
  a <- retyped(operands[[1]], plan$domain)
  b <- retyped(operands[[2]], plan$domain)
  truth <- raw_operation(name, a, b)
  if (!a$may_be_na && !b$may_be_na) {
    return(truth)
  }
  args <- c(a$id, b$id)
  code <- plan$code
  id <- folded(plan$fold, args, "logical", compute(code, args, "logical", needs = plan$needs))
  if (!is_real(plan$domain)) {
    for (x in list(a, b)) if (x$may_be_na) truth <- unchecked(truth & !na_test(x))
  } else if (name == "!=") {
    truth <- unchecked(a < b | a > b)
  }
  scalar(id, truth = truth)
}

#' Apply `&` or `|` to two tests
#' @param name String: which.
#' @param a,b Scalars, from as_test().
#' @noRd
junction <- function(name, a, b) {
  truth <- raw_operation(name, a$truth, b$truth)
  if (!a$may_be_na && !b$may_be_na) {
    return(scalar(truth$id, FALSE))
  }
  if (is_literally(a, name == "|") || is_literally(b, name == "|")) {
    return(literal(name == "|"))
  }
  args <- c(a$id, b$id)
  code <- operations[[name]]$integer
  scalar(
    folded(get(name, baseenv()), args, "logical", compute(code, args, "logical")), truth = truth
  )
}

#' Make the vector of an elementwise function's results
#' @param operands A list of scalars and vectors, which are recycled.
#' @param type String: that of the result.
#' @param combine A function of a list of scalars, which gives a scalar of that type.
#' @noRd
elementwise <- function(operands, type, combine) {
  force(combine)
  is_vector <- gathered(operands, "kind") == "vector"
  vectors <- operands[is_vector]
  length <- vectors[[1]]$length
  for (x in vectors[-1]) length <- recycled_length(length, x$length)
  is_whole <- vapply(vectors, function(x) is_same_count(x$length, length), NA)
  for (k in base::which(is_vector)[is_whole]) operands[[k]]$length <- length
  masks <- lapply(vectors, function(x) x$filter$mask$serial)
  if (!is.null(masks[[1]]) && length(unique(masks)) == 1) {
    operands[is_vector] <- lapply(vectors, function(x) like_elements(x$filter$base, x))
    result <- filtered(shapeless(elementwise(operands, type, combine)), vectors[[1]]$filter$mask)
  } else {
    result <- lazy_vector(type, length, parts = operands, function(at) {
      items <- operands
      for (k in base::which(is_vector)) items[[k]] <- recycled_element(operands[[k]], at, length)
      combine(items)
    })
  }
  with_common_shape(result, vectors, is_whole)
}

#' Give an elementwise result the dimensions or the names of its operands
#' @param result A vector.
#' @param vectors A list: the operands that are vectors.
#' @param is_whole Logical vector: whether each is known to have the result's length.
#' @noRd
with_common_shape <- function(result, vectors, is_whole) {
  is_array <- lengths(lapply(vectors, `[[`, "dims")) > 0
  is_single <- vapply(vectors, function(x) is_literally(x$length, 1), NA)
  for (x in vectors[is_array & (is_whole | !is_single)]) {
    check_conforming(x, result)
    result$dims <- result$dims %||% x$dims
    result$dimnames <- result$dimnames %||% x$dimnames
  }
  is_named <- lengths(lapply(vectors, `[[`, "names")) > 0
  if (is.null(result$dims) && any(is_named)) {
    whole <- vectors[is_named & is_whole]
    result$names <- if (length(whole)) {
      whole[[1]]$names
    } else if (is.null(known_now(result$length))) {
      NA
    }
  }
  result
}

#' Stop when running if a matrix does not fit an elementwise result
#' @param x,result Vectors, of which the first has dimensions.
#' @noRd
check_conforming <- function(x, result) {
  fail_if(
    unchecked(x$length != result$length), "the dimensions do not fit the length in ", the_call
  )
  if (is.null(result$dims)) {
    return(invisible())
  }
  fail_if(literal(length(x$dims) != length(result$dims)), "non-conformable arrays in ", the_call)
  for (k in seq_along(x$dims)) {
    fail_if(unchecked(x$dims[[k]] != result$dims[[k]]), "non-conformable arrays in ", the_call)
  }
}

#' Give the length that two lengths are recycled to
#' @param a,b Integer scalars.
#' @noRd
recycled_length <- function(a, b) {
  if (is_same_count(a, b)) {
    return(if (is_constant(b)) b else a)
  }
  if (is_literally(b, 1) || assured(unchecked(a > b & b > 0L))) {
    return(a)
  }
  if (is_literally(a, 1) || assured(unchecked(b > a & a > 0L))) {
    return(b)
  }
  length <- unchecked(ifelse(a > 0L & b > 0L, max(a, b), 0L))
  limits <- list(known_limit(a), known_limit(b))
  if (all(lengths(limits) > 0)) length$at_most <- unchecked(max(limits[[1]], limits[[2]]))
  length
}

set_handler(c("as.numeric", "as.double"), function(x) {
  shapeless(operate("as.double", without_levels(x)))
})

#' Give the value of a branch of `ifelse()` on a vector
#'
#' One that stops or assigns runs only if an element takes it, as in R. Any other is left lazy.
#' @param node A node: the branch.
#' @param test A vector.
#' @param side Flag: what the test is where the branch is taken.
#' @noRd
vector_branch <- function(node, test, side) {
  is_taken <- function() {
    takes <- operate("==", operate("as.logical", test), side)
    as_test(reduced("any", list(takes), literal(TRUE)))$truth
  }
  resolved(skippable(evaluate(node), is_taken, literal(NA), function(block) TRUE))
}

# As in R, a branch that one test does not take is not evaluated.
set_form("ifelse", function(node) {
  given <- arguments_for(c("test", "yes", "no"), node$args)
  if (length(given) < 3) refuse("it needs `test`, `yes` and `no`.")
  condition <- evaluate(given$test)
  test <- as_number(condition)
  if (test$kind == "vector") {
    values <- list(vector_branch(given$yes, test, TRUE), vector_branch(given$no, test, FALSE))
    branches <- lapply(values, function(x) resized(as_number(x), test$length))
    tag <- taken_tag(test, branches)
    result <- operate_on("ifelse", c(list(test), branches))
    result$tag <- tag
    return(dispatched(result, "ifelse", c(list(condition), values)))
  }
  test <- as_test(test)
  first <- function(node) {
    value <- evaluate(node)
    item <- first_element(resized(as_number(value), literal(1L)))
    item$names <- condition$names
    dispatched(item, "ifelse", list(condition))
  }
  branched(test$truth, first(given$yes), branched(na_test(test), literal(NA), first(given$no)))
})

set_handler(".choose", function(test, yes, no) operate("ifelse", test, yes, no))

#' Define `pmin()` or `pmax()`
#' @param name String: which.
#' @noRd
set_parallel_extreme <- function(name) {
  set_handler(name, function(..., na.rm = literal(FALSE)) { # nolint: object_name_linter.
    if (...length() == 0) refuse("it has no arguments.")
    result <- Reduce(function(a, b) operate(name, a, b, na.rm), lapply(list(...), as_number))
    if (is.null(..1$names)) result$names <- NULL
    result
  })
}

set_parallel_extreme("pmin")
set_parallel_extreme("pmax")
