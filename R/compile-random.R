# R's samplers, in the compiled language, and the draws that they are made from.

# nolint start
local(envir = prelude, {
  runif <- function(n, min = 0, max = 1) {
    if (missing(min) && missing(max)) {
      .own_draw("uniform", n)
    } else {
      .spread(.own_draw("uniform", n), .own_recycled(min, n), .own_recycled(max, n))
    }
  }
  .spread <- function(x, low, high) {
    .where_valid(is.finite(low) & is.finite(high) & low <= high, low + (high + 0 - low) * x)
  }
  rnorm <- function(n, mean = 0, sd = 1) {
    if (missing(mean) && missing(sd)) {
      .own_draw("normal", n)
    } else {
      .shifted(.own_draw("normal", n), .own_recycled(mean, n), .own_recycled(sd, n))
    }
  }
  .shifted <- function(x, mean, sd) .where_valid(is.finite(sd) & sd >= 0, mean + sd * x)
  rlnorm <- function(n, meanlog = 0, sdlog = 1) exp(rnorm(n, meanlog, sdlog))
  rexp <- function(n, rate = 1) .slowed(runif(n), .own_recycled(rate, n))
  .slowed <- function(x, rate) .where_valid(rate > 0 | rate == -Inf, -log(x) / rate)
  rgamma <- function(n, shape, rate = 1, scale = 1 / rate) {
    if (!missing(rate) && !missing(scale)) .check_inverse(rate * scale)
    .scaled(.own_draw("gamma", n, shape), .own_recycled(shape, n), .own_recycled(scale, n))
  }
  .check_inverse <- function(product) {
    is_one <- all(abs(product - 1) < 1e-15 + 4 * .own_epsilon(product))
    if (!isTRUE(is_one)) stop("give `rate` or `scale`, not both")
  }
  # A draw that has underflowed is still infinite on an infinite scale.
  .scaled <- function(x, shape, scale) {
    .own_choose(
      (shape == 0 | scale == 0) & !is.na(shape) & !is.na(scale), 0,
      .where_valid(scale > 0, scale * pmax(x, .own_choose(scale == Inf, 1, 0)))
    )
  }
  rchisq <- function(n, df, ncp = 0) .own_draw("chi_squared", n, df, ncp)
  rt <- function(n, df, ncp = 0) .own_draw("t", n, df, ncp)
  rf <- function(n, df1, df2, ncp = 0) .own_draw("f", n, df1, df2, ncp)
  rcauchy <- function(n, location = 0, scale = 1) .own_draw("cauchy", n, location, scale)
  rlogis <- function(n, location = 0, scale = 1) .own_draw("logistic", n, location, scale)
  rweibull <- function(n, shape, scale = 1) .own_draw("weibull", n, shape, scale)
  rgeom <- function(n, prob) .own_counts(.own_draw("geometric", n, prob), Inf, 38 / prob)
  rhyper <- function(nn, m, n, k) .own_counts(.own_draw("hypergeometric", nn, m, n, k), k, k)
  rnbinom <- function(n, size, prob, mu) {
    if (missing(mu)) {
      .nbinom(.own_draw("negative_binomial", n, size, prob, 0), size, size * (1 - prob) / prob)
    } else {
      if (!missing(prob)) stop("give `prob` or `mu`, not both")
      .nbinom(.own_draw("negative_binomial", n, size, mu, 1), size, mu)
    }
  }
  .nbinom <- function(x, size, mean) .own_counts(x, Inf, mean * (1 + 76 / size))
  rbeta <- function(n, shape1, shape2) .own_draw("beta", n, shape1, shape2)
  rpois <- function(n, lambda) .own_counts(.own_draw("poisson", n, lambda), Inf, lambda)
  rbinom <- function(n, size, prob) {
    .own_counts(.own_draw("binomial", n, size, prob), size, size * (prob + 0))
  }
  sample.int <- function(n, size = n, replace = FALSE, prob) {
    if (!isTRUE(as.integer(n) >= 1L)) stop("sample.int() needs `n` from 1 to 2^31 - 1")
    if (is.na(replace)) stop("`replace` must be TRUE or FALSE")
    .own_sampling(size, replace && missing(prob))
    if (missing(prob)) {
      .own_draw("integer", .own_single(size), as.integer(.own_single(n)))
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
  .where_valid <- function(valid, x) .own_choose(valid & !is.na(valid), x, NaN)
  .own_draw <- function(...) NULL
})
# nolint end

#' Give the number of draws that a sampler's `n` asks for
#' @param n Any value.
#' @param unit An environment: see new_unit().
#' @return A list, as from as_length().
#' @noRd
draw_size <- function(n, unit) {
  n <- as_numeric_value(n, unit)
  if (is_never_single(n)) n else as_length(number_or_length(n, unit), unit)
}

# A parameter with one value for each draw, or one for all.
set_intrinsic(".own_recycled", function(unit, x, n) {
  x <- as_numeric_value(x, unit)
  if (x$kind == "scalar") x else resized(x, draw_size(n, unit)$length, unit)
})

set_intrinsic(".own_single", function(unit, x) only_element(x, "a count", unit))

set_intrinsic(".own_sampling", function(unit, size, allows_more) {
  if (!isTRUE(allows_more$known()) && !isTRUE(as_scalar(size, unit)$known() == 1)) {
    refuse(unit, "it can draw more than one only with `replace = TRUE` and no `prob`. Use a loop.")
  }
  nothing
})

# R's counts are integers unless one is too large, but a type cannot depend on the data. They are
# reals if parameters that are known when compiling allow such a count. Unknown ones need a check.
set_intrinsic(".own_counts", function(unit, x, limit, mean) {
  form <- if (real_bits[[limit$type]] == 0) "integer" else guarded_answer(unit, function() {
    count_form(if (limit$kind == "scalar") limit$known(), if (mean$kind == "scalar") mean$known())
  })
  if (form != "checked") {
    return(if (form == "real") x else operate(unit, "as.integer", list(x)))
  }
  message <- paste(
    shown_expression(unit), "drew a count that is too large for an integer. Make its parameters",
    "constants or single numbers from outside the function"
  )
  checked <- function(items) {
    count <- bound(items[[1]], unit)
    emit_failure(unit, sprintf("%s >= 0x1p31f", count$code), message)
    operate(unit, "as.integer", list(count))
  }
  if (x$kind == "scalar") checked(list(x)) else elementwise(unit, list(x), "integer", checked)
})

#' Choose how to keep the draws of a count
#' @param limit,mean Numbers: the greatest count and the mean. `NULL` where they are not known.
#' @return `"integer"`, `"real"`, or `"checked"` for an integer that may overflow.
#' @noRd
count_form <- function(limit, mean) {
  if (isTRUE(limit <= .Machine$integer.max)) {
    return("integer")
  }
  if (is.null(mean)) {
    return("checked")
  }
  # No count is nine standard deviations above its mean.
  if (is.finite(mean) && mean + 9 * sqrt(abs(mean)) >= 2^31) "real" else "integer"
}

# One draw takes the next bits of the element's own stream. A vector takes a key from that, and has
# a stream for each of its positions, so that it needs no memory and reads the same every time.
handlers[[".own_draw"]] <- function(call, frame) {
  unit <- frame$unit
  name <- call[[2]]
  values <- lapply(translate_all(as.list(call)[-(1:2)], frame), as_numeric_value, unit)
  size <- draw_size(values[[1]], unit)
  type <- if (name == "integer") "integer" else unit$real
  unit$n_draws <- unit$n_draws + 1
  parameters <- lapply(values[-1], resized, size$length, unit)
  row <- operations[[if (name == "integer") "draw_below" else paste0(name, ".", type)]]
  note_needs(unit, c("philox.h", "uniform.h", "source.h", row$needs), unit$real)
  draw <- function(template, at) {
    unit$work <- unit$work + row$weight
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
