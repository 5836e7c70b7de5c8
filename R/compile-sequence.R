# The forms of seq(), in the compiled language.

# nolint start
local(envir = prelude, {
  seq <- function(from = 1, to = 1, by, length.out, along.with) {
    if (!missing(along.with) && missing(from) && missing(to) && missing(by)) {
      seq_along(along.with)
    } else if (!missing(along.with)) {
      .seq_of_length(from, to, by, length(along.with), !missing(from), !missing(to))
    } else if (!missing(length.out)) {
      .seq_of_length(from, to, by, .rounded_up(length.out), !missing(from), !missing(to))
    } else if (!missing(by)) {
      .seq_by(from, to, by)
    } else if (!missing(to)) {
      from:to
    } else if (.own_is_never_single(from)) {
      seq_along(from)
    } else if (.own_is_scalar(from)) {
      1:.own_seq_end(from)
    } else {
      .unless_empty(1:.own_seq_end(from), from)
    }
  }
  .unless_empty <- function(range, x) rep_len(range, length(range) * (length(x) > 0L))

  .seq_by <- function(from, to, by) {
    span <- to + 0 - from
    steps <- .own_choose(span == 0 & !is.na(by), 0, span / by)
    if (!is.finite(steps)) stop("seq() needs finite ends, and a step that leads to the end")
    if (steps < 0) stop("wrong sign in 'by' argument")
    if (steps > 2147483647) stop("seq() would take more than 2^31 - 1 steps")
    # Ends that differ only by rounding are one point, and a step that all but arrives is taken.
    size <- max(abs(from), abs(to))
    is_point <- abs(span) <= 100 * 2^-52 * size
    slack <- max(1e-10, min(4 * .own_epsilon(steps) * size / abs(by), 2^-8))
    count <- .own_choose(is_point, 1, floor(steps + slack) + 1)
    .between(.own_steps(from + 0L * to, .own_choose(is_point, 0L, by), count), from, to)
  }
  .between <- function(x, from, to) pmin(pmax(x, min(from, to)), max(from, to))

  .seq_of_length <- function(from, to, by, count, has_from, has_to) {
    if (!is.finite(from) || !is.finite(to)) stop("'from' and 'to' must be finite numbers")
    if (has_from && has_to) {
      if (!missing(by) && count > 0L) stop("seq() takes at most three of its four numbers")
      if (!is.finite(to + 0 - from)) stop("the ends of seq() are too far apart")
      .ending_at(.own_steps(from, (to + 0 - from) / max(count - 1L, 1L), count), to, count)
    } else if (!missing(by) && !.own_is_scalar(by)) {
      if (has_to) to - (count - seq_len(count)) * by else from + (seq_len(count) - 1L) * by
    } else if (!missing(by)) {
      if (has_to) rev(.own_steps(.own_widened(to), -by, count)) else .own_steps(from, by, count)
    } else if (has_to) {
      rev(.own_steps(.own_widened(to + 0L * count), -1L, count))
    } else {
      .own_steps(.own_widened(if (has_from) from + 0L * count else 1L), 1L, count)
    }
  }
  .ending_at <- function(x, to, count) .own_choose(seq_along(x) == count & count > 1L, to, x)
})
# nolint end

set_intrinsic(".own_is_never_single", function(unit, x) {
  literal(is_never_single(as_numeric_value(x, unit)), unit)
})

set_intrinsic(".own_seq_end", function(unit, x) {
  x <- as_numeric_value(x, unit)
  end <- number_or_length(x, unit)
  if (tag_of(x)$least > 1) {
    return(end)
  }
  # One logical stands for its length.
  length <- as_integer_count(as_vector(x, unit)$length, unit)
  if (x$type == "logical") {
    return(length)
  }
  replace(operate(unit, "ifelse", list(logical_test(unit, x), length, end)), "known", end["known"])
})

# A real that keeps its type in R as a tag. A sum of reals may pass the end of the integers.
set_intrinsic(".own_widened", function(unit, x) {
  x <- as_scalar(x, unit)
  tagged(as_real_value(x, unit), widest_tag(list(x), unit$real, 2, unit))
})

# The `count` numbers from `first`, each `by` more than the one before.
set_intrinsic(".own_steps", function(unit, first, by, count) {
  size <- as_length(count, unit)
  given <- lapply(list(first, by), function(x) frozen(as_scalar(x, unit), unit))
  type <- widest_of(c("integer", given[[1]]$type, given[[2]]$type))
  codes <- vapply(given, function(x) operand_of(retyped(x, type, unit)), "")
  value_at <- function(at) {
    step_type <- if (type == "integer") "long" else type
    scalar(sprintf("%s + (%s)%s * %s", codes[[1]], step_type, at, codes[[2]]), type)
  }
  last <- value_at(sprintf("max((long)%s - 1, 0L)", size$length$code))
  if (type != "integer") {
    steps <- lazy_vector(type, size$length, value_at, list(size))
    return(tagged(steps, fitting_tag(given, last, unit)))
  }
  fits <- all(vapply(c(given, list(size$length)), is_literal, NA)) &&
    !isTRUE(abs(given[[1]]$known() + (size$length$known() - 1) * given[[2]]$known()) >= 2^31)
  if (!fits) {
    emit_failure(
      unit, sprintf("%s != NA_int && abs(%s) > INT_MAX", codes[[2]], last$code),
      shown_expression(unit), " is too large for an integer. Use `as.numeric()` inside it"
    )
  }
  lazy_vector(type, size$length, parts = list(size), function(at) {
    scalar(sprintf("r_narrow(%s, %s)", toString(codes), value_at(at)$code), type)
  })
})
