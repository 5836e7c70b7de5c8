#' Reduce or scan with a function of your own, in parallel
#'
#' `cl_reduce()` gives what `Reduce(f, x, init)` does, and `cl_scan()` what that does with
#' `accumulate = TRUE`, less `init` itself. `f` is compiled, as by [cl_function()].
#'
#' `f` must be associative: `f(f(a, b), c)` must be `f(a, f(b, c))`, up to rounding. The device
#' groups the elements as suits it, and nothing checks this. Their order is kept, so `f` need not
#' commute, and `init` is used once, so it need not be an identity. Neighbours meet each other,
#' where `Reduce()` has them meet only the total, so a log-sum-exp must allow for two `-Inf`.
#'
#' For a state of several numbers, `x` is a named list. `f` then takes two lists with those names,
#' and gives a third. Each member has one type throughout: the widest of its array, its `init` and
#' what `f` gives. So integers that `f` adds may overflow where R's would not, or the reverse.
#'
#' `f` may read variables from outside, but draws no random numbers, and its own vectors have at
#' most 256 elements. There is no derivative.
#'
#' @param x A [cl_array()] or an R vector. Or a named list of up to 16 of those, of one length or of
#'   length 1.
#' @param f A function of two states, or its name.
#' @param init One state: a number, or a list with the names of `x`. Without it, the first element
#'   starts.
#' @param max_steps A whole number: how many rounds the loops of one call of `f` may take.
#' @return `cl_reduce()` gives an R number, or a list of those. With no element it gives `init`, or
#'   `NULL`. `cl_scan()` gives an array as long as `x`, or a list of those.
#' @examplesIf cl_available()
#' x <- cl_array(c(3, 1, 4, 1, 5))
#' add_logs <- function(a, b) max(a, b) + log1p(exp(ifelse(a == b, 0, -abs(a - b))))
#' cl_reduce(x * 1000, add_logs)
#'
#' # y[i] = a[i] * y[i - 1] + b[i], from y[0] = 0
#' compose <- function(s, t) list(a = s$a * t$a, b = s$b * t$a + t$b)
#' cl_scan(list(a = 1 / x, b = x), compose)$b
#' @export
cl_reduce <- function(x, f, init, max_steps = 1e4) {
  if (missing(x) || missing(f)) check_given(c("x", "f"))
  states <- as_states(x, if (!missing(init)) list(init))
  if (!is.function(f)) f <- as_function(f, "f", parent.frame())
  if (states$count == 0) {
    return(if (!missing(init)) init)
  }
  totals <- folded_states(states, f, FALSE, max_steps)
  if (is.list(x)) totals else totals[[1]]
}

#' @rdname cl_reduce
#' @export
cl_scan <- function(x, f, init, max_steps = 1e4) {
  if (missing(x) || missing(f)) check_given(c("x", "f"))
  states <- as_states(x, if (!missing(init)) list(init))
  if (!is.function(f)) f <- as_function(f, "f", parent.frame())
  totals <- folded_states(states, f, TRUE, max_steps)
  if (is.list(x)) totals else totals[[1]]
}

# A state has at most so many members.
max_state_members <- 16

#' Check the data of cl_reduce() or cl_scan()
#' @param x Any R value, given for that argument.
#' @param init A list of what was given for that argument, or `NULL`.
#' @return A list of the `arrays`, which has names if `x` has; of their `count` of elements; and of
#'   the R numbers in `init`.
#' @noRd
as_states <- function(x, init) {
  arrays <- if (is.list(x)) state_members(x) else list(if (is_array(x)) x else cl_array(x))
  count <- .Call(ffi_array_length, arrays[[1]])
  list(
    arrays = arrays, count = count, init = if (!is.null(init)) as_state(init[[1]], names(arrays))
  )
}

#' Check a list that is given for `x`, and give one of arrays
#' @param x A list or a data frame.
#' @noRd
state_members <- function(x) {
  x <- as.list(x)
  n_names <- length(setdiff(names(x), c("", NA)))
  if (n_names != length(x) || !n_names %in% seq_len(max_state_members)) {
    fail(
      "argument", "A list `x` must have 1 to ", max_state_members,
      " members, each with a name of its own."
    )
  }
  if (length(setdiff(lengths(x), 1)) > 1) {
    fail(
      "argument", "The members of `x` must have one length, or length 1, but have ",
      toString(lengths(x)), "."
    )
  }
  like <- leading_array(x) %||% (x[[1]] <- cl_array(x[[1]]))
  lapply(x, function(one) recycled(as_array_like(one, like), common_length(lengths(x))))
}

#' Check the `init` of cl_reduce() or cl_scan(), and give a list of its numbers in order
#' @param init Any R value, given for that argument.
#' @param labels Character vector: the names of the state's members, or `NULL` for one number.
#' @noRd
as_state <- function(init, labels) {
  members <- if (is.null(labels)) {
    list(init)
  } else {
    if (length(init) == length(labels)) as.list(init)[labels]
  }
  if (length(members) == 0 || any(lengths(members) != 1)) {
    expected <- if (is.null(labels)) {
      "one number"
    } else {
      paste("a list with one number for each of", quoted(labels))
    }
    fail_argument("init", expected, init)
  }
  lapply(unname(members), function(one) as.vector(as_values(one, "`init`", r_types)))
}

#' Make the function of single numbers that calls the user's on two states
#' @param f A function: the user's.
#' @param labels Character vector: the names of the state's members, or `NULL` for one number.
#' @noRd
state_caller <- function(f, labels) {
  if (is.null(labels)) {
    return(caller_of(f, c("a", "b")))
  }
  names <- outer(seq_along(labels), c("a", "b"), function(k, side) paste0(side, k))
  state <- function(side) as.call(c(quote(list), `names<-`(lapply(names[, side], as.name), labels)))
  caller <- caller_of(f, c(names))
  body(caller, environment(caller)) <- call(
    "{", call("<-", quote(a), state(1)), call("<-", quote(b), state(2)), quote(f(a, b))
  )
  caller
}

#' List the parts of a function's result in the order of the state's members, or refuse it
#' @param translation A list, from translate_function().
#' @param labels Character vector, as for state_caller().
#' @noRd
state_leaves <- function(translation, labels) {
  members <- translation$result$members
  leaves <- if (is.null(labels)) list(translation$result) else members[labels]
  is_number <- function(leaf) !is.null(leaf$type) && is.null(leaf$size)
  if (length(members) != length(labels) || !all(vapply(leaves, is_number, NA))) {
    fail(
      "argument", "`f` must give a state like those that it gets: ",
      if (is.null(labels)) {
        "one number."
      } else {
        paste0("a list with one number for each of ", quoted(labels), ".")
      }
    )
  }
  if (any(c("source", "heap") %in% translation$members)) {
    fail("unsupported", "`f` may not draw random numbers, or have vectors of over 256 elements.")
  }
  unname(leaves)
}

#' Compile a function for the types that a state has in the end
#' @param states A list, from as_states().
#' @param f A function: the user's.
#' @param max_steps Any R value, given for that argument.
#' @return A list: what prepared() gives, with the `compiled` function and the `folder` that runs
#'   it.
#' @noRd
prepared_fold <- function(states, f, max_steps) {
  labels <- names(states$arrays)
  context <- context_of(states$arrays[[1]])
  caller <- state_caller(f, labels)
  compiled <- c(recurring_compiled(caller, max_steps, context, f), has_private_results = TRUE)
  types <- vapply(states$arrays, cl_type, "", USE.NAMES = FALSE)
  wider <- function(others) vapply(unname(Map(c, types, others)), widest_of, "")
  real <- draw_type(NULL, part_types[types], context)
  given <- if (is.null(states$init)) {
    types
  } else {
    wider(type_with_reals(vapply(states$init, typeof, ""), real))
  }
  repeat {
    types <- given
    inputs <- `names<-`(
      lapply(c(types, types), function(type) list(type = type)), names(formals(caller))
    )
    ready <- prepared(compiled, inputs, states$arrays)
    leaves <- state_leaves(ready$variant$translation, labels)
    given <- wider(gathered(leaves, "type"))
    if (identical(given, types)) break
  }
  variant <- ready$variant
  variant$folder <- variant$folder %||% new_folder(variant$translation, leaves, types, context)
  c(ready, list(compiled = compiled, folder = variant$folder))
}

#' Reduce or scan some arrays
#' @param states,f,max_steps As for prepared_fold().
#' @param scans A flag: whether the running totals are wanted, or only the last.
#' @return A list of arrays, or of R numbers, with the names of the state.
#' @noRd
folded_states <- function(states, f, scans, max_steps) {
  f <- original_function(f)
  facts <- states$arrays
  for (k in seq_along(facts)) facts[[k]] <- .Call(ffi_array_facts, facts[[k]])
  key <- list(f, facts, if (!is.null(states$init)) lapply(states$init, typeof), max_steps)
  # To prepare takes R longer than a GPU takes over 1e8 elements, so the last call's work is kept.
  last <- kept_in(facts[[1]]$context, "fold", new.env(parent = emptyenv()))
  ready <- if (identical(last$key, key)) last$ready
  outside <- if (is.primitive(f) || is.null(ready)) {
    ready
  } else {
    checked_outside(ready$variant$translation$checks, ready$compiled$fun)
  }
  if (is.null(outside)) {
    ready <- outside <- last$ready <- prepared_fold(states, f, max_steps)
    last$key <- key
  }
  translation <- ready$variant$translation
  captures <- if (length(outside$captures)) {
    unlist(recursive = FALSE, Map(
      capture_operands, translation$captures, outside$captures, list(ready$context), list(new.env())
    ))
  }
  totals <- with_lessons(.Call(ffi_memo, ready$compiled$memo), translation, apply_primitive(
    fold_primitive, folder = ready$folder, arrays = states$arrays, init = states$init,
    captures = captures, work = outside$work, scans = scans
  ))
  if (is.null(totals)) {
    last$key <- NULL
    return(folded_states(states, f, scans, max_steps))
  }
  `names<-`(totals, names(states$arrays))
}
