# The forms of seq(), in the compiled language.

# nolint start
local(envir = prelude, {
  seq <- seq.int <- function(from = 1, to = 1, by, length.out, along.with) {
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
    } else if (.is_never_single(from)) {
      seq_along(from)
    } else if (.is_scalar(from)) {
      1:.seq_end(from)
    } else {
      .unless_empty(1:.seq_end(from), from)
    }
  }
  .unless_empty <- function(range, x) rep_len(range, length(range) * (length(x) > 0L))

  .seq_by <- function(from, to, by) {
    span <- to + 0 - from
    steps <- .choose(span == 0 & !is.na(by), 0, span / by)
    if (!is.finite(steps)) stop("seq() needs finite ends, and a step that leads to the end")
    if (steps < 0) stop("wrong sign in 'by' argument")
    if (steps > 2147483647) stop("seq() would take more than 2^31 - 1 steps")
    # Ends that differ only by rounding are one point, and a step that all but arrives is taken.
    size <- max(abs(from), abs(to))
    is_point <- abs(span) <= 100 * 2^-52 * size
    slack <- max(1e-10, min(4 * .rounding(steps) * size / abs(by), 2^-8))
    count <- .choose(is_point, 1, floor(steps + slack) + 1)
    .between(.steps(from + 0L * to, .choose(is_point, 0L, by), count), from, to)
  }
  .between <- function(x, from, to) pmin(pmax(x, min(from, to)), max(from, to))

  .seq_of_length <- function(from, to, by, count, has_from, has_to) {
    if (!is.finite(from) || !is.finite(to)) stop("'from' and 'to' must be finite numbers")
    if (has_from && has_to) {
      if (!missing(by) && count > 0L) stop("seq() takes at most three of its four numbers")
      if (!is.finite(to + 0 - from)) stop("the ends of seq() are too far apart")
      .ending_at(.steps(from, (to + 0 - from) / max(count - 1L, 1L), count), to, count)
    } else if (!missing(by) && !.is_scalar(by)) {
      if (has_to) to - (count - seq_len(count)) * by else from + (seq_len(count) - 1L) * by
    } else if (!missing(by)) {
      if (has_to) rev(.steps(.widened(to), -by, count)) else .steps(from, by, count)
    } else if (has_to) {
      rev(.steps(.widened(to + 0L * count), -1L, count))
    } else {
      .steps(.widened(if (has_from) from + 0L * count else 1L), 1L, count)
    }
  }
  .ending_at <- function(x, to, count) .choose(seq_along(x) == count & count > 1L, to, x)
})
# nolint end
