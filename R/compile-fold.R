#' Reduce or scan with a function of your own, in parallel
#'
#' `cl_reduce()` gives what `Reduce(f, x, init)` does, and `cl_scan()` what that does with
#' `accumulate = TRUE`, less `init` itself. `f` is compiled, as by [cl_function()].
#'
#' `f` must be associative: `f(f(a, b), c)` must be `f(a, f(b, c))`, up to rounding. The device
#' groups the elements as suits it, and nothing checks this. Their order is kept, so `f` need not
#' commute, and `init` is used once, so it need not be an identity.
#'
#' For a state of several numbers, `x` is a named list. `f` then takes two lists with those names,
#' and gives a third. Each member has one type throughout: the widest of its array, its `init` and
#' what `f` gives. So integers that `f` adds may overflow where R's would not, or the reverse.
#'
#' `f` may read variables from outside, but draws no random numbers, and its own vectors have at
#' most 256 elements. There is no derivative.
#'
#' @param x A [cl_array()] or an R vector. Or a named list of up to 16 of those, of one length.
#' @param f A function of two states, or its name.
#' @param init One state: a number, or a list with the names of `x`. Without it, the first element
#'   starts.
#' @param max_steps A whole number: how many rounds the loops of one call of `f` may take.
#' @return `cl_reduce()` gives an R number, or a list of those. With no element it gives `init`, or
#'   `NULL`. `cl_scan()` gives an array as long as `x`, or a list of those.
#' @examplesIf cl_available()
#' x <- cl_array(c(3, 1, 4, 1, 5))
#' cl_reduce(x * 1000, function(a, b) max(a, b) + log1p(exp(-abs(a - b))))
#'
#' # y[i] = a[i] * y[i - 1] + b[i], from y[0] = 0
#' compose <- function(s, t) list(a = s$a * t$a, b = s$b * t$a + t$b)
#' cl_scan(list(a = 1 / x, b = x), compose)$b
#' @export
cl_reduce <- function(x, f, init, max_steps = 1e4) {
  check_given(c("x", "f"))
  states <- as_states(x, if (!missing(init)) list(init))
  f <- as_function(f, "f", parent.frame())
  if (length(states$arrays[[1]]) == 0) {
    return(if (!missing(init)) init)
  }
  totals <- lapply(folded_arrays(states, f, FALSE, max_steps), as.vector)
  if (is.list(x)) totals else totals[[1]]
}

#' @rdname cl_reduce
#' @export
cl_scan <- function(x, f, init, max_steps = 1e4) {
  check_given(c("x", "f"))
  states <- as_states(x, if (!missing(init)) list(init))
  totals <- folded_arrays(states, as_function(f, "f", parent.frame()), TRUE, max_steps)
  if (is.list(x)) totals else totals[[1]]
}

# A state has at most so many members.
max_state_members <- 16

#' Check the data of cl_reduce() or cl_scan()
#' @param x Any R value, given for that argument.
#' @param init A list of what was given for that argument, or `NULL`.
#' @return A list of the `arrays`, which has names if `x` has; and of the R numbers in `init`.
#' @noRd
as_states <- function(x, init) {
  arrays <- if (is.list(x)) as.list(x) else list(x)
  labels <- names(arrays)
  if (is.list(x) &&
    !(length(unique(labels[nzchar(labels)])) == length(x) && length(x) %in% seq_len(max_state_members))) {
    fail(
      "argument", "A list `x` must have 1 to ", max_state_members,
      " members, each with a name of its own."
    )
  }
  like <- leading_array(arrays) %||% (arrays[[1]] <- cl_array(arrays[[1]]))
  arrays <- lapply(arrays, as_array_like, like)
  if (length(arrays) > 1 && any(lengths(arrays) != length(like))) {
    fail(
      "argument", "The members of `x` must have one length, but have ", toString(lengths(arrays)),
      "."
    )
  }
  list(arrays = arrays, init = if (!is.null(init)) as_state(init[[1]], labels))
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

#' Reduce or scan some arrays
#' @param states A list, from as_states().
#' @param f A function: the user's.
#' @param scans A flag: whether the running totals are wanted, or only the last.
#' @param max_steps Any R value, given for that argument.
#' @return A list of arrays, with the names of the state.
#' @noRd
folded_arrays <- function(states, f, scans, max_steps) {
  arrays <- states$arrays
  labels <- names(arrays)
  context <- context_of(arrays[[1]])
  f <- original_function(f)
  caller <- state_caller(f, labels)
  compiled <- c(recurring_compiled(caller, max_steps, context, f), has_private_results = TRUE)
  memo <- .Call(ffi_memo, compiled$memo)
  types <- vapply(arrays, cl_type, "", USE.NAMES = FALSE)
  real <- draw_type(NULL, part_types[types], context)
  wider <- function(others) vapply(
    seq_along(types), function(k) widest_of(c(types[[k]], others[[k]])), ""
  )
  if (!is.null(states$init)) types <- wider(type_with_reals(vapply(states$init, typeof, ""), real))
  repeat {
    inputs <- `names<-`(
      lapply(c(types, types), function(type) list(type = type)), names(formals(caller))
    )
    ready <- prepared(compiled, inputs, arrays)
    translation <- ready$variant$translation
    given <- wider(gathered(state_leaves(translation, labels), "type"))
    results <- if (identical(given, types)) {
      captures <- Map(
        capture_operands, translation$captures, ready$captures, list(context),
        list(compiled$uploads)
      )
      with_lessons(memo, translation, apply_primitive(
        fold_primitive, variant = ready$variant, labels = labels,
        arrays = unname(Map(cast, arrays, types)),
        captures = unlist(captures, recursive = FALSE), init = states$init, scans = scans,
        work = ready$work
      ))
    }
    if (!is.null(results)) break
    types <- given
  }
  `names<-`(results, labels)
}
