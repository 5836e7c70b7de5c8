# The derivatives of the distributions, in the form that graph-derivatives.R describes.
#
# Each family has its `scores`: the derivatives of its density's logarithm. In a parameter, that of
# its distribution function is the density times a `motion`. In a shape it has a `slope` instead:
# the derivative of the tail's logarithm, from tail_slopes.h. Quantiles follow from those.

#' Describe the derivatives of a family in location and scale
#' @param names Character vector: those two parameters.
#' @param score R code in `z`: the score of the standard density.
#' @noRd
location_family <- function(names, score) {
  scale <- as.name(names[[2]])
  z <- bquote((x - .(as.name(names[[1]]))) / .(scale))
  score <- do.call(substitute, list(score, list(z = z)))
  scores <- list(
    bquote(.(score) / .(scale)), bquote(-.(score) / .(scale)),
    bquote((-.(z) * .(score) - 1) / .(scale))
  )
  motions <- list(-1, bquote(-.(z)))
  list(scores = `names<-`(scores, c("x", names)), motions = `names<-`(motions, names))
}

#' List the derivatives of the continuous families, named as their forms are
#' @noRd
continuous_families <- function() {
  list(
    norm = location_family(c("mean", "sd"), quote(-z)),
    logis = location_family(c("location", "scale"), quote(-tanh(z / 2))),
    cauchy = location_family(c("location", "scale"), quote(-2 * z / (1 + z^2))),
    lnorm = list(scores = expression(
      x = -(1 + (log(x) - meanlog) / sdlog^2) / x, meanlog = (log(x) - meanlog) / sdlog^2,
      sdlog = (((log(x) - meanlog) / sdlog)^2 - 1) / sdlog
    ), motions = expression(meanlog = -x, sdlog = -x * (log(x) - meanlog) / sdlog)),
    exp = list(
      scores = expression(x = -rate, rate = 1 / rate - x), motions = expression(rate = x / rate)
    ),
    unif = list(
      scores = expression(x = 0, min = 1 / (max - min), max = 1 / (min - max)),
      motions = expression(min = (x - max) / (max - min), max = (min - x) / (max - min))
    ),
    weibull = list(scores = expression(
      x = times(shape - 1, 1 / x) - shape / scale * (x / scale)^(shape - 1),
      shape = 1 / shape + log(x / scale) * (1 - (x / scale)^shape),
      scale = shape * ((x / scale)^shape - 1) / scale
    ), motions = expression(shape = times(x, log(x / scale)) / shape, scale = -x / scale)),
    gamma = list(scores = expression(
      x = times(shape - 1, 1 / x) - rate, shape = log(x * rate) - digamma(shape),
      rate = shape / rate - x
    ), motions = expression(rate = x / rate), slopes = expression(
      shape = operation("gamma.slope", x * rate, shape, log_p, lower.tail)
    )),
    gamma.scale = list(scores = expression(
      x = times(shape - 1, 1 / x) - 1 / scale, shape = log(x / scale) - digamma(shape),
      scale = (x / scale - shape) / scale
    ), motions = expression(scale = -x / scale), slopes = expression(
      shape = operation("gamma.slope", x / scale, shape, log_p, lower.tail)
    )),
    chisq = list(
      scores = expression(
        x = times(df / 2 - 1, 1 / x) - 0.5, df = (log(x / 2) - digamma(df / 2)) / 2
      ),
      slopes = expression(df = operation("gamma.slope", x / 2, df / 2, log_p, lower.tail) / 2)
    ),
    beta = list(scores = expression(
      x = times(shape1 - 1, 1 / x) - times(shape2 - 1, 1 / (1 - x)),
      shape1 = log(x) + (digamma(shape1 + shape2) - digamma(shape1)),
      shape2 = log1p(-x) + (digamma(shape1 + shape2) - digamma(shape2))
    ), slopes = expression(
      shape1 = operation("beta.slope", x, shape1, shape2, log_p, lower.tail, 1L),
      shape2 = operation("beta.slope", x, shape1, shape2, log_p, lower.tail, 2L)
    )),
    t = list(scores = expression(
      x = -(1 + 1 / df) * x / (1 + x^2 / df),
      df = ((digamma((df + 1) / 2) - digamma(df / 2)) - log1p(x^2 / df) +
        (x^2 - 1) / (df + x^2)) / 2
    ), slopes = expression(df = operation("t.slope", x, df, log_p, lower.tail))),
    f = list(scores = expression(
      x = times(df1 / 2 - 1, 1 / x) - (df1 + df2) / 2 * df1 / (df2 + df1 * x),
      df1 = (df2 * (1 - x) / (df2 + df1 * x) - log1p(df2 / (df1 * x)) +
        (digamma((df1 + df2) / 2) - digamma(df1 / 2))) / 2,
      df2 = (df1 * (x - 1) / (df2 + df1 * x) - log1p(df1 * x / df2) +
        (digamma((df1 + df2) / 2) - digamma(df2 / 2))) / 2
    ))
  )
}

#' List the derivatives of the families of counts, likewise
#' @noRd
discrete_families <- function() {
  list(
    pois = list(
      scores = expression(lambda = times(x, 1 / lambda) - 1), motions = expression(lambda = -1)
    ),
    geom = list(
      scores = expression(prob = 1 / prob - times(x, 1 / (1 - prob))),
      motions = expression(prob = (x + 1) / prob)
    ),
    binom = list(
      scores = expression(prob = times(x, 1 / prob) - times(size - x, 1 / (1 - prob))),
      motions = expression(prob = (x - size) / (1 - prob))
    ),
    nbinom = list(scores = expression(
      size = digamma(x + size) - digamma(size) + log(prob),
      prob = size / prob - times(x, 1 / (1 - prob))
    ), motions = expression(prob = (x + size) / prob)),
    nbinom.mu = list(scores = expression(
      size = digamma(x + size) - digamma(size) - log1p(mu / size) + (mu - x) / (mu + size),
      mu = times(x, 1 / mu) - (x + size) / (mu + size)
    ), motions = expression(mu = -(x + size) / (mu + size)))
  )
}

#' Write one partial derivative of a distribution, in `p`, `rise` and `log_p`, or give `NULL`
#' @param name String: a parameter, or `"x"` for the first argument.
#' @param kind String: `"d"`, `"p"` or `"q"`.
#' @param family A list: the family's derivatives.
#' @noRd
form_partial <- function(name, kind, family) {
  around <- function(part, code) if (!is.null(part)) do.call(substitute, list(code, list(. = part)))
  is_continuous <- "x" %in% names(family$scores)
  motion <- if (name == "x" && is_continuous) 1 else family$motions[[name]]
  slope <- around(family$slopes[[name]], quote(if (log.p) . else times(p, .)))
  switch(kind,
    d = around(family$scores[[name]], quote(if (as_log) . else times(r, .))),
    p = if (is.null(motion)) slope else around(motion, quote(times(rise, .))),
    q = if (is_continuous) {
      of_parameter <- c(around(motion, quote(-.)), around(slope, quote(-. / rise)))[[1]]
      if (name == "x") quote(1 / rise) else of_parameter
    }
  )
}

#' Write the derivative of one form of a distribution
#' @param form An operation, from distribution_forms().
#' @param family A list: its family's derivatives.
#' @noRd
form_derivative <- function(form, family) {
  kind <- substr(form$fun, 1, 1)
  parameters <- setdiff(form$arguments[-1], flag_arguments)
  call_of <- function(kind, ...) {
    symbols <- sapply(parameters, as.name)
    as.call(c(as.name(paste0(kind, substring(form$fun, 2))), quote(x), symbols, ...))
  }
  is_discrete <- is.null(family$scores[["x"]])
  density <- call_of("d", log = quote(log.p))
  values <- list(
    x = if (kind == "q") quote(r) else if (kind == "p" && is_discrete) quote(floor(x + 1e-7)),
    # The derivative in `x` of the probability, on its own scale.
    rise = bquote((2 * lower.tail - 1) * if (log.p) exp(.(density) - p) else .(density)),
    log_p = bquote(if (log.p) p else .(call_of("p", lower.tail = quote(lower.tail), log.p = TRUE)))
  )
  partials <- lapply(lapply(c("x", parameters), form_partial, kind, family), function(code) {
    code <- do.call(substitute, list(code, values[c("rise", "log_p")]))
    do.call(substitute, list(code, Filter(length, c(values["x"], p = if (kind == "p") quote(r)))))
  })
  names(partials) <- c(if (kind == "q") "p" else "x", parameters)
  flags <- if (kind == "d") list(as_log = NULL) else list(lower.tail = NULL, log.p = NULL)
  # The partial derivatives above account for the term too.
  c(partials, flags, if (form$has_term) expression(term = 0))
}

#' List the derivatives of all distributions' forms
#' @param operations A list, from new_operation().
#' @noRd
distribution_derivatives <- function(operations) {
  families <- c(continuous_families(), discrete_families())
  is_form <- function(row) !is.null(row[["fun"]]) && substring(row$name, 2) %in% names(families)
  forms <- Filter(is_form, operations)
  names(forms) <- vapply(forms, `[[`, "", "name")
  lapply(forms, function(form) form_derivative(form, families[[substring(form$name, 2)]]))
}

# The operands of each slope, between `x` and the tail's logarithm.
slope_shapes <- list(gamma = "shape", beta = c("shape1", "shape2"), t = "df")

#' Define the operations for the slopes, and for their derivatives in the shapes
#' @noRd
slope_operations <- function() {
  cases <- expand.grid(family = names(slope_shapes), order = 1:2, stringsAsFactors = FALSE)
  .mapply(function(family, order) {
    n_reals <- length(slope_shapes[[family]]) + 2
    fixed <- c(rep(NA, n_reals), "logical", if (family == "beta") "integer")
    fields <- toString(c(paste0("{", seq_along(fixed), "}"), order))
    code <- paste0("r_", family, "_slope_{T}(", fields, ")")
    name <- paste0(family, c(".slope", ".curvature")[[order]])
    new_operation(name, "real", code, fixed = fixed, needs = "tail_slopes.h", weight = 56)
  }, cases, NULL)
}

#' List the derivatives of the slopes
#' @noRd
slope_derivatives <- function() {
  families <- continuous_families()
  in_x <- function(density, score) {
    bquote(times((2 * lower.tail - 1) * exp(.(density) - log_p), .(score) - r))
  }
  curve <- function(direction) {
    bquote(operation("beta.curvature", x, shape1, shape2, log_p, lower.tail, .(direction)))
  }
  mixed <- bquote((.(curve(3L)) - .(curve(1L)) - .(curve(2L))) / 2)
  scores <- families$beta$scores
  rest <- expression(log_p = 0, lower.tail = NULL)
  list(
    gamma.slope = c(
      x = in_x(quote(dgamma(x, shape, log = TRUE)), quote(log(x) - digamma(shape))),
      expression(shape = operation("gamma.curvature", x, shape, log_p, lower.tail)), rest
    ),
    t.slope = c(
      x = in_x(quote(dt(x, df, log = TRUE)), families$t$scores$df),
      expression(df = operation("t.curvature", x, df, log_p, lower.tail)), rest
    ),
    beta.slope = c(
      x = in_x(
        quote(dbeta(x, shape1, shape2, log = TRUE)),
        bquote(if (direction == 1) .(scores$shape1) else .(scores$shape2))
      ),
      shape1 = bquote(if (direction == 1) .(curve(1L)) else .(mixed)),
      shape2 = bquote(if (direction == 2) .(curve(2L)) else .(mixed)), rest, list(direction = NULL)
    )
  )
}
