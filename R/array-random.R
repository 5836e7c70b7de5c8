#' Random numbers on a device
#'
#' These take the arguments of [runif()] and its kin. Parameters may be arrays or R vectors, and are
#' recycled. A parameter that R refuses gives NaN or NA, without a warning.
#'
#' Each call takes a key from R's own generator, so [set.seed()] and the streams of parallel workers
#' govern it. An element then depends only on that key and its position, through the Philox4x32-10
#' generator. The values are not those of R's own functions. Uniform draws have the same bits on
#' every device, and the others are as close as the devices' maths functions.
#'
#' Draws are lazy, like any expression: they take no memory inside a reduction, and an array that is
#' used twice has the same values both times. One that is used many times is stored if there is
#' ample room, and [cl_compute()] stores it at once.
#'
#' @param n A whole number of draws, or a vector for its length.
#' @param min,max,mean,sd,rate,shape,scale,shape1,shape2,ncp,size,prob,lambda Numeric vectors or
#'   arrays, as in base R.
#' @param type A string: `"double"` or `"float"`, and for counts also `"integer"`, their default.
#'   A count past 2^31 - 1 is NA in an integer, so `NULL` gives doubles where one could be.
#' @param context A context, or a device for its context. The default is that of a parameter that is
#'   an array.
#' @return An array.
#' @seealso [cl_rt()] for R's other distributions, [cl_sample()], and
#'   [kernel-headers] for your own kernels.
#' @examplesIf cl_available()
#' set.seed(1)
#' 4 * mean(cl_runif(1e4)^2 + cl_runif(1e4)^2 < 1)
#' rates <- cl_rgamma(5, shape = 2)
#' cl_rpois(5, rates)
#' @export
cl_runif <- function(n, min = 0, max = 1, type = NULL, context = cl_current()) {
  given <- if (!missing(min) || !missing(max)) list(min, max)
  draws <- new_draws(n, given, type, if (!missing(context)) context)
  units <- draw("uniform", draws)
  if (is.null(given)) {
    return(units)
  }
  min <- draws$parameters[[1]]
  max <- draws$parameters[[2]]
  where_valid(is.finite(min) & is.finite(max) & min <= max, min + (max - min) * units)
}

#' @rdname cl_runif
#' @export
cl_rnorm <- function(n, mean = 0, sd = 1, type = NULL, context = cl_current()) {
  given <- if (!missing(mean) || !missing(sd)) list(mean, sd)
  draws <- new_draws(n, given, type, if (!missing(context)) context)
  standard <- draw("normal", draws)
  if (is.null(given)) {
    return(standard)
  }
  mean <- draws$parameters[[1]]
  sd <- draws$parameters[[2]]
  where_valid(is.finite(sd) & sd >= 0, overridden(mean + sd * standard, is.infinite(mean), mean))
}

#' @rdname cl_runif
#' @export
cl_rexp <- function(n, rate = 1, type = NULL, context = cl_current()) {
  draws <- new_draws(n, list(rate), type, if (!missing(context)) context)
  rate <- draws$parameters[[1]]
  # R takes any rate whose inverse is finite and not below 0.
  where_valid(rate > 2^-1024 | rate == -Inf, -log(draw("uniform", draws)) / rate)
}

#' @rdname cl_runif
#' @export
cl_rgamma <- function(n, shape, rate = 1, scale = 1 / rate, type = NULL, context = cl_current()) {
  if (missing(shape)) fail_missing("shape")
  rate <- as_operand(rate)
  if (!missing(scale) && !identical(rate, 1)) fail("argument", "Give `rate` or `scale`, not both.")
  draws <- new_draws(n, list(shape, scale), type, if (!missing(context)) context)
  scale <- draws$parameters[[2]]
  standard <- draw("gamma", draws, draws$parameters[1])
  shape <- draws$parameters[[1]]
  values <- where_valid(scale >= 0, scale * standard)
  if (is_array(scale) || identical(scale, Inf)) {
    values <- overridden(values, scale == Inf & shape > 0, Inf)
  }
  overridden(values, (scale == 0 | shape == 0) & !is.na(scale) & !is.na(shape), 0)
}

#' @rdname cl_runif
#' @export
cl_rbeta <- function(n, shape1, shape2, ncp = 0, type = NULL, context = cl_current()) {
  if (missing(shape1)) fail_missing("shape1")
  if (missing(shape2)) fail_missing("shape2")
  draws <- new_draws(n, list(shape1, shape2, ncp), type, if (!missing(context)) context)
  shapes <- draws$parameters[1:2]
  if (!identical(draws$parameters[[3]], 0)) {
    shapes[[1]] <- shapes[[1]] + draw("poisson", draws, list(draws$parameters[[3]] / 2))
  }
  draw("beta", draws, shapes)
}

#' @rdname cl_runif
#' @export
cl_rbinom <- function(n, size, prob, type = NULL, context = cl_current()) {
  if (missing(size)) fail_missing("size")
  if (missing(prob)) fail_missing("prob")
  draw_counts("binomial", n, list(size, prob), type, if (!missing(context)) context)
}

#' @rdname cl_runif
#' @export
cl_rpois <- function(n, lambda, type = NULL, context = cl_current()) {
  if (missing(lambda)) fail_missing("lambda")
  draw_counts("poisson", n, list(lambda), type, if (!missing(context)) context)
}

#' Check the arguments that all samplers share
#' @param n,type,context Any R values, given for these arguments. `context` is `NULL` if it was not.
#' @param parameters A list of any R values: those of the distribution.
#' @return A list of `n`, the `type`, the `context`, and the `parameters`, each as one R number or
#'   as an array of that length and type.
#' @noRd
new_draws <- function(n, parameters, type, context) {
  if (missing(n)) fail_missing("n")
  n <- draw_count(n)
  if (is.null(parameters)) {
    context <- as_context(context)
    return(list(n = n, type = draw_type(type, NULL, context), context = context))
  }
  arrays <- parameters[vapply(parameters, is_array, NA)]
  context <- if (is.null(context) && length(arrays)) {
    context_of(arrays[[1]])
  } else {
    as_context(context)
  }
  type <- draw_type(type, vapply(arrays, cl_type, ""), context)
  delayedAssign("like", generate(paste0("as.", type), list(0), 0, context))
  list(n = n, type = type, context = context, parameters = lapply(parameters, function(x) {
    if (!is_array(x)) x <- as_values(x, "A parameter")
    if (!is_array(x) && length(x) == 1) {
      as.double(x)
    } else {
      recycled(cast(as_array_like(x, like), type), n)
    }
  }))
}

#' Count the draws that `n` asks for
#' @param n Any R value, given for `n`.
#' @noRd
draw_count <- function(n) {
  if (length(n) != 1) {
    length(n)
  } else if (is.double(n) && !is.object(n) && isTRUE(n >= 0 & n <= 2^52)) {
    trunc(n[[1]])
  } else {
    as_truncated_count(n, "n", 2^52)
  }
}

#' Choose the real type of draws
#' @param type Any R value, given for `type`.
#' @param types A character vector: those of the parameters that are arrays.
#' @param context A context: where they are made.
#' @noRd
draw_type <- function(type, types, context) {
  if (!is.null(type)) {
    return(available_type(as_choice(type, "type", floating_types), context))
  }
  if ("float" %in% types && !"double" %in% types) {
    return("float")
  }
  widest <- widest_real(context)
  if (widest == "float") warn_no_fp64()
  widest
}

#' Draw from a distribution, lazily, with a new key
#' @param name A string: a distribution in the table of operations.
#' @param draws A list, from new_draws().
#' @param parameters A list of arrays and R numbers: those of the distribution.
#' @noRd
draw <- function(name, draws, parameters = NULL) {
  generate(paste0(name, ".", draws$type), c(key_operands(), parameters), draws$n, draws$context)
}

#' Draw a key from R's generator, as the list of a draw's first three operands
#' @noRd
key_operands <- function() {
  replayable(key_words)
}

#' Do the work of key_operands()
#' @noRd
key_words <- function() {
  as.vector(cl_random_key()[1:3], "list")
}

#' Replace the draws that their parameters decide
#' @param x An array: the draws.
#' @param applies A logical array, or one R logical. NA counts as `FALSE`.
#' @param value An array, or one R number: what takes their place.
#' @noRd
overridden <- function(x, applies, value) {
  if (is_array(applies)) {
    ifelse(applies & !is.na(applies), value, x)
  } else if (isTRUE(applies)) {
    filled_like(x, length(x), value)
  } else {
    x
  }
}

#' Give NaN for the draws whose parameters R refuses
#' @param is_valid A logical array, or one R logical: whether R takes the parameters.
#' @param x An array: the draws.
#' @noRd
where_valid <- function(is_valid, x) {
  if (is_array(is_valid)) {
    ifelse(is_valid & !is.na(is_valid), x, NaN)
  } else {
    overridden(x, !isTRUE(is_valid), NaN)
  }
}

#' Draw from a discrete distribution
#' @param name A string: a distribution.
#' @param n,parameters,type,context As for new_draws().
#' @param bound Numeric vector: what its counts stay below, or nearly so. An array or `NULL` says
#'   nothing.
#' @noRd
draw_counts <- function(name, n, parameters, type, context, bound = parameters[[1]]) {
  if (missing(n)) fail_missing("n")
  if (!is.null(type)) type <- as_choice(type, "type", c("integer", floating_types))
  draws <- new_draws(n, parameters, "float", context)
  passes <- function(limit) !is_array(bound) && any(is.finite(bound) & bound > limit)
  types <- c(type, vapply(Filter(is_array, parameters), cl_type, ""))
  is_float_work <- "float" %in% types && !"double" %in% types && !passes(2^23)
  # Counts are drawn in the widest type that is fast, whatever they are kept in.
  real <- real_for(if (is_float_work) "float" else "double", draws$context)
  if (real != "float") draws <- new_draws(n, parameters, real, draws$context)
  type <- available_type(type, draws$context) %||%
    if (passes(.Machine$integer.max - 1e6)) real else "integer"
  cast(draw(name, draws, draws$parameters), type)
}

#' Headers for your own kernels
#'
#' `#include <ropencl/random.h>` and `#include <ropencl/math.h>` need no set-up. Where a name below
#' ends in `_T`, that stands for `_float`, or for `_double` on a device with fp64.
#'
#' @section random.h:
#' Pass `cl_random_key()` for a `uint4` parameter, and give each work-item a stream of its own:
#'
#' | Call | Gives |
#' |---|---|
#' | `r_stream_t s = r_stream(key, get_global_id(0))` | a stream |
#' | `r_draw_uniform_T(&s)`, `r_draw_normal_T(&s)` | the next standard draw |
#' | `r_draw_gamma_T(&s, shape)`, `r_draw_beta_T(&s, a, b)` | the next draw, or NaN |
#' | `r_draw_poisson_T(&s, mean)`, `r_draw_binomial_T(&s, size, prob)` | the same |
#' | `r_next_bits(&s)` | four random words, as a `uint4` |
#' | `r_philox(uint4 counter, uint2 key)` | Philox4x32-10 itself |
#'
#' @section math.h:
#' | R | OpenCL C |
#' |---|---|
#' | `NA` | `NA_int`, `NA_T` |
#' | `is.na`, `is.nan` | `r_is_na_int`, `r_is_na_T`, `r_is_nan_T` |
#' | integer `+`, `-`, `*` | `r_add_int`, `r_subtract_int`, `r_multiply_int` |
#' | `%%`, `%/%` | `r_modulo_int`, `r_modulo_T`, `r_quotient_int`, `r_quotient_T` |
#' | `^`, `round`, `signif` | `r_pow_T`, `r_round_T(x, digits)`, `r_signif_T(x, digits)` |
#' | logical and, or | `r_and`, `r_or` |
#' | `as.integer`, `as.double` | `r_int_of_T`, `r_T_of_int`, `r_float_of_double` and the like |
#' | `gamma`, `lgamma`, `digamma`, `trigamma` | `r_gamma_T` and so on |
#' | `dnorm`, `pnorm`, `qnorm` | `r_pnorm_T(x, mean, sd, lower, log)` and so on |
#' | `dlogis`, `plogis`, `qlogis` | `r_plogis_T(x, location, scale, lower, log)` and so on |
#'
#' @return `cl_random_key()` gives four whole numbers, drawn from R's generator.
#' @examplesIf cl_available()
#' walk <- cl_kernel("
#'   #include <ropencl/random.h>
#'   kernel void walk(uint4 key, global float *ends) {
#'     r_stream_t stream = r_stream(key, get_global_id(0));
#'     for (int i = 0; i < 100; i++) ends[get_global_id(0)] += r_draw_normal_float(&stream);
#'   }")
#' sd(walk(cl_random_key(), cl_output(200))$ends)
#' @name kernel-headers
#' @export
cl_random_key <- function() {
  # All of R's generators have at least 30 good bits. A stream counts its draws in the last word.
  c(as.integer(floor(stats::runif(3) * 2^30)), 0L)
}

#' Draw integers from 1 on, each as likely as any other
#' @param size,count Numbers: the draws, and the largest that may come.
#' @param context A context: where they are made.
#' @noRd
random_integers <- function(size, context, count = .Machine$integer.max) {
  generate("draw_below", c(key_operands(), count), size, context) + 1L
}
