#' Random numbers from R's other distributions
#'
#' These take the arguments of [rt()] and its kin, and work as [cl_runif()] does. A compiled
#' function draws with R's own names, and runs the same code.
#'
#' @inheritParams cl_runif
#' @param n,nn A whole number of draws, or a vector for its length. For `cl_rhyper()`, `n` is the
#'   number of black balls.
#' @param location,scale,df,df1,df2,ncp,meanlog,sdlog,shape,prob,size,mu,m,k Numeric vectors or
#'   arrays, as in base R.
#' @return An array.
#' @seealso [array-distributions]
#' @examplesIf cl_available()
#' set.seed(1)
#' mean(abs(cl_rt(1e4, df = 3)) > qt(0.975, 3))
#' cl_rnbinom(5, size = 2, mu = cl_seq(10, 50, 10))
#' @export
cl_rt <- function(n, df, ncp, type = NULL, context = cl_current()) {
  check_given(c("n", "df"))
  draws <- new_draws(
    n, list(df, if (missing(ncp)) 0 else ncp), type, if (!missing(context)) context
  )
  draw("t", draws, draws$parameters)
}

#' @rdname cl_rt
#' @export
cl_rchisq <- function(n, df, ncp = 0, type = NULL, context = cl_current()) {
  check_given(c("n", "df"))
  draws <- new_draws(n, list(df, ncp), type, if (!missing(context)) context)
  draw("chi_squared", draws, draws$parameters)
}

#' @rdname cl_rt
#' @export
cl_rf <- function(n, df1, df2, ncp, type = NULL, context = cl_current()) {
  check_given(c("n", "df1", "df2"))
  given <- list(df1, df2, if (missing(ncp)) 0 else ncp)
  draws <- new_draws(n, given, type, if (!missing(context)) context)
  draw("f", draws, draws$parameters)
}

#' @rdname cl_rt
#' @export
cl_rcauchy <- function(n, location = 0, scale = 1, type = NULL, context = cl_current()) {
  draws <- new_draws(n, list(location, scale), type, if (!missing(context)) context)
  draw("cauchy", draws, draws$parameters)
}

#' @rdname cl_rt
#' @export
cl_rlogis <- function(n, location = 0, scale = 1, type = NULL, context = cl_current()) {
  draws <- new_draws(n, list(location, scale), type, if (!missing(context)) context)
  draw("logistic", draws, draws$parameters)
}

#' @rdname cl_rt
#' @export
cl_rlnorm <- function(n, meanlog = 0, sdlog = 1, type = NULL, context = cl_current()) {
  check_given("n")
  exp(cl_rnorm(n, meanlog, sdlog, type, if (!missing(context)) context))
}

#' @rdname cl_rt
#' @export
cl_rweibull <- function(n, shape, scale = 1, type = NULL, context = cl_current()) {
  check_given(c("n", "shape"))
  draws <- new_draws(n, list(shape, scale), type, if (!missing(context)) context)
  draw("weibull", draws, draws$parameters)
}

#' @rdname cl_rt
#' @export
cl_rgeom <- function(n, prob, type = NULL, context = cl_current()) {
  check_given(c("n", "prob"))
  bound <- known_bound(function(prob) max_exponential / prob, prob)
  draw_counts("geometric", n, list(prob), type, if (!missing(context)) context, bound)
}

#' @rdname cl_rt
#' @export
cl_rnbinom <- function(n, size, prob, mu, type = NULL, context = cl_current()) {
  check_given(c("n", "size"))
  if (missing(prob) == missing(mu)) fail("argument", "Give one of `prob` and `mu`.")
  given <- if (missing(mu)) prob else mu
  has_mean <- missing(prob)
  bound <- known_bound(function(size, given) {
    (1 + 2 * max_exponential / size) * if (has_mean) given else size * (1 - given) / given
  }, size, given)
  parameters <- list(size, given, has_mean)
  draw_counts("negative_binomial", n, parameters, type, if (!missing(context)) context, bound)
}

#' @rdname cl_rt
#' @export
cl_rhyper <- function(nn, m, n, k, type = NULL, context = cl_current()) {
  check_given(c("nn", "m", "n", "k"))
  bound <- known_bound(function(m, n, k) m + 0 + n, m, n, k)
  draw_counts("hypergeometric", nn, list(m, n, k), type, if (!missing(context)) context, bound)
}

# No standard exponential draw is greater.
max_exponential <- 38

#' Bound the counts that a sampler works with, where its parameters are on the host
#' @param bound A function of the parameters.
#' @param ... Any R values: the parameters.
#' @return A numeric vector, or `NULL` if there is no telling.
#' @noRd
known_bound <- function(bound, ...) {
  is_known <- vapply(list(...), function(x) is.numeric(x) && !is.object(x), NA)
  if (all(is_known)) suppressWarnings(bound(...))
}
