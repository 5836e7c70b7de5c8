# Functions that are written in the compiled language itself, and the draws that they are made from.
# Each stands for R's function of its name.

prelude <- new.env(parent = asNamespace("stats"))

# nolint start
local(envir = prelude, {
  identity <- function(x) x
  invisible <- function(x = NULL) x
  xor <- function(x, y) (x | y) & !(x & y)
  isTRUE <- function(x) is.logical(x) && !is.na(x) && x
  isFALSE <- function(x) is.logical(x) && !is.na(x) && !x
  anyNA <- function(x) any(is.na(x))
  factorial <- function(x) gamma(x + 1)
  lfactorial <- function(x) lgamma(x + 1)
  logb <- function(x, base) if (missing(base)) log(x) else log(x, base)

  numeric <- double <- function(length = 0) rep_len(0, length)
  integer <- function(length = 0) rep_len(0L, length)
  logical <- function(length = 0) rep_len(FALSE, length)
  rep <- rep.int <- function(x, times) rep_len(x, length(x) * times)
  seq <- function(from = 1, to = 1, by, length.out) {
    if (missing(to) && missing(by) && missing(length.out)) {
      if (.own_is_scalar(from)) 1:from else seq_along(from)
    } else if (missing(length.out)) {
      if (missing(by)) from:to else .stepped(from, by, (to - from) / by)
    } else {
      # Unlike ceiling(), this keeps an integer an integer.
      .spaced(from, to, by, -(-length.out %/% 1L), !missing(from), !missing(to))
    }
  }
  .stepped <- function(from, by, steps) {
    if (isTRUE(steps < 0)) stop("wrong sign in 'by' argument")
    from + (seq_len(steps + 1 + 1e-10) - 1L) * by
  }
  .spaced <- function(from, to, by, count, has_from, has_to) {
    if (!is.finite(from) || !is.finite(to)) stop("'from' and 'to' must be finite numbers")
    step <- if (!missing(by)) by else if (has_from && has_to) (to - from) / max(count - 1, 1) else 1
    first <- if (!has_from && has_to) to - (count - 1) * step else from
    first + (seq_len(count) - 1L) * step
  }
  NROW <- function(x) if (is.null(nrow(x))) length(x) else nrow(x)
  NCOL <- function(x) if (is.null(ncol(x))) 1L else ncol(x)
  dim <- function(x) c(nrow(x), ncol(x))
  head <- function(x, n = 6L) {
    .own_no_matrix(x)
    x[seq_len(if (n < 0) max(length(x) + n, 0) else min(n, length(x)))]
  }
  tail <- function(x, n = 6L) {
    .own_no_matrix(x)
    rev(head(rev(x), n))
  }
  diff <- function(x, lag = 1L) tail(x, -lag) - head(x, -lag)

  mean <- function(x, trim, na.rm = FALSE) {
    if (!missing(trim)) .own_lacking()
    sum(as.numeric(x), na.rm = na.rm) / if (na.rm) sum(!is.na(x)) else length(x)
  }
  var <- function(x, y, na.rm = FALSE) {
    if (!missing(y)) .own_lacking()
    .own_no_matrix(x)
    count <- if (na.rm) sum(!is.na(x)) else length(x)
    rest <- .own_choose(na.rm & is.na(x), 0, x - mean(x, na.rm = na.rm))
    squares <- sum(rest^2) - sum(rest)^2 / count
    ifelse(count < 2, NA, max(squares, 0) / (count - 1))
  }
  sd <- function(x, na.rm = FALSE) sqrt(var(as.vector(x), na.rm = na.rm))
  range <- function(x, na.rm = FALSE) c(min(x, na.rm = na.rm), max(x, na.rm = na.rm))
  which.max <- function(x) which.min(-x)
  which.min <- function(x) {
    best <- 0L
    for (i in seq_along(x)) if (!is.na(x[i]) && (best == 0L || x[i] < x[best])) best <- i
    if (best == 0L) stop("which.min() or which.max() has no value that is not NA")
    best
  }
  cumsum <- function(x) {
    sums <- x + 0L
    for (i in seq_len(length(x) - 1L)) sums[i + 1L] <- sums[i] + sums[i + 1L]
    sums
  }
  cumprod <- function(x) {
    products <- x + 0
    for (i in seq_len(length(x) - 1L)) products[i + 1L] <- products[i] * products[i + 1L]
    products
  }
  cummax <- function(x) {
    highs <- x + 0L
    for (i in seq_len(length(x) - 1L)) highs[i + 1L] <- max(highs[i], highs[i + 1L])
    highs
  }
  cummin <- function(x) -cummax(-x)

  runif <- function(n, min = 0, max = 1) {
    if (missing(min) && missing(max)) {
      .own_draw("uniform", n)
    } else {
      valid <- is.finite(min) & is.finite(max) & min <= max
      .where_valid(valid, min + (max - min) * .own_draw("uniform", n), n)
    }
  }
  rnorm <- function(n, mean = 0, sd = 1) {
    if (missing(mean) && missing(sd)) {
      .own_draw("normal", n)
    } else {
      .where_valid(is.finite(sd) & sd >= 0, mean + sd * .own_draw("normal", n), n)
    }
  }
  rlnorm <- function(n, meanlog = 0, sdlog = 1) exp(rnorm(n, meanlog, sdlog))
  rexp <- function(n, rate = 1) .where_valid(rate > 0, -log(runif(n)) / rate, n)
  rgamma <- function(n, shape, rate = 1, scale = 1 / rate) {
    .where_valid(scale >= 0, scale * .own_draw("gamma", n, shape), n)
  }
  rchisq <- function(n, df) rgamma(n, df / 2, scale = 2)
  rbeta <- function(n, shape1, shape2) .own_draw("beta", n, shape1, shape2)
  rpois <- function(n, lambda) as.integer(.own_draw("poisson", n, lambda))
  rbinom <- function(n, size, prob) as.integer(.own_draw("binomial", n, size, prob))
  sample.int <- function(n, size = n, replace = FALSE, prob) {
    if (!isTRUE(as.integer(n) >= 1L)) stop("sample.int() needs `n` from 1 to 2^31 - 1")
    .own_sampling(size, replace && missing(prob))
    if (missing(prob)) {
      .own_draw("integer", size, as.integer(n))
    } else {
      if (!isTRUE(length(prob) == n && min(prob) >= 0 && is.finite(1 / sum(prob) + sum(prob)))) {
        stop("`prob` must be a weight for each element, and not all 0")
      }
      rest <- runif(1) * sum(prob)
      chosen <- 0L
      for (i in seq_along(prob)) {
        if (rest >= 0 && prob[i] > 0) chosen <- i
        rest <- rest - prob[i]
      }
      chosen
    }
  }
  sample <- function(x, size, replace = FALSE, prob) {
    if (.own_is_scalar(x)) {
      sample.int(x, size, replace, prob)
    } else {
      if (length(x) == 1L) stop("sample() of one number draws from 1 to it. Use sample.int()")
      unname(x)[sample.int(length(x), size, replace, prob)]
    }
  }
  .where_valid <- function(valid, x, n) rep_len(.own_choose(valid & !is.na(valid), x, NaN), n)
  .own_draw <- .own_sampling <- .own_is_scalar <- .own_choose <- .own_lacking <- function(...) NULL
  .own_no_matrix <- function(...) NULL
})
# nolint end

set_handler(
  ".own_is_scalar", function(unit, x) literal(as_numeric_value(x, unit)$kind == "scalar", unit)
)

set_handler(
  ".own_choose", function(unit, test, yes, no) operate(unit, "ifelse", list(test, yes, no))
)

set_handler(".own_lacking", function(unit) {
  refuse(unit, "its second argument has no device form. Write that out, or name `na.rm`.")
})

set_handler(".own_no_matrix", function(unit, x) {
  if (!is.null(x$dim)) {
    refuse(unit, "it takes a vector, but gets a matrix. Take a column, or use `as.vector()`.")
  }
  nothing
})

set_handler(".own_sampling", function(unit, size, allows_more) {
  if (!isTRUE(allows_more$known()) && !isTRUE(size$known() == 1)) {
    refuse(unit, "it can draw more than one only with `replace = TRUE` and no `prob`. Use a loop.")
  }
  nothing
})

# One draw takes the next bits of the element's own stream. A vector takes a key from that, and has
# a stream for each of its positions, so that it needs no memory and reads the same every time.
handlers[[".own_draw"]] <- function(call, frame) {
  unit <- frame$unit
  name <- call[[2]]
  values <- lapply(translate_all(as.list(call)[-(1:2)], frame), as_numeric_value, unit)
  size <- if (values[[1]]$kind == "vector") values[[1]] else as_length(values[[1]], unit)
  type <- if (name == "integer") "integer" else unit$real
  unit$n_draws <- unit$n_draws + 1
  note_needs(
    unit, c("philox.h", "uniform.h", "source.h", if (length(values) > 1) "draws.h"), unit$real
  )
  parameters <- lapply(values[-1], resized, size$length, unit)
  draw <- function(template, at) {
    items <- lapply(parameters, function(x) retyped(x$element(at), type, unit))
    codes <- vapply(items, function(x) paste(",", x$code), "")
    code <- fill_in(
      template, c(name = name, T = unit$real, parameters = paste(codes, collapse = ""))
    )
    if (name == "integer") {
      scalar(paste(code, "+ 1"), type, FALSE, is_positive = TRUE, up_to = items[[1]]$length_of)
    } else {
      scalar(code, type, !name %in% c("uniform", "normal"))
    }
  }
  unit$n_effects <- unit$n_effects + 1
  if (is_literally(size$length, 1)) {
    return(bound(draw(switch(name,
      integer = "r_below(r_next_words_{T}(&source){parameters})",
      uniform = ,
      normal = "r_next_{name}_{T}(&source)",
      "r_draw_{name}_{T}(&source.stream{parameters})"
    ), "0"), unit))
  }
  key <- bound(scalar("r_next_bits(&source.stream)", "integer", c_type = "uint4"), unit)$code
  lazy_vector(type, size$length, parts = c(parameters, list(size["is_bounded"])), function(at) {
    draw(fill_in(switch(name,
      integer = "r_below(r_bits_at({key}, {at}){parameters})",
      uniform = ,
      normal = "r_{name}_pair_{T}(r_bits_at({key}, {at})).x",
      "r_{name}_of_{T}(r_stream({key}, {at}){parameters})"
    ), c(key = key, at = at)), at)
  })
}
