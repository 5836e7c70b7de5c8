#' Distributions and special functions on a device
#'
#' R's functions, with R's arguments. If any of the numbers is a [cl_array()], the result is an
#' array, which fuses with the work around it. All of them also run in a [cl_function()].
#'
#' | Kind | Functions |
#' |---|---|
#' | Continuous | `d`, `p` and `q` of `beta`, `cauchy`, `chisq`, `exp`, `f`, `gamma`, `lnorm`, |
#' | | `logis`, `norm`, `t`, `unif` and `weibull` |
#' | Discrete | `d`, `p` and `q` of `binom`, `geom`, `hyper`, `nbinom` and `pois` |
#' | Special | `beta`, `lbeta`, `choose`, `lchoose`, `psigamma`, `besselI`, `besselK` |
#' | Bits | `bitwAnd`, `bitwOr`, `bitwXor`, `bitwNot`, `bitwShiftL`, `bitwShiftR` |
#'
#' A call with `ncp` runs in base R, on the values, and so does one with a prefix, such as
#' `stats::dgamma(x, 2)`. [cl_runif()] and its kin draw from these distributions.
#'
#' What depends only on the parameters is worked out once for each of their values, not once for
#' each element. So `sum(dgamma(x, 2.5, log = TRUE))` takes no `lgamma()` for each `x`.
#'
#' @section Accuracy:
#' These are the greatest relative errors that were measured on PoCL, in both tails and on the log
#' scale. For the logarithm of a density below 1 in size, the error is absolute.
#'
#' | | `double` | `float` |
#' |---|---|---|
#' | Shapes, sizes and degrees of freedom | 0.001 to 1e7 | 0.02 to 1000 |
#' | Least tail | 1e-300 | 1e-30 |
#' | Densities | 1e-12 | 3e-5 |
#' | Distribution functions | 1e-10 | 4e-5 |
#' | Continuous quantiles | 1e-10 | 1e-4 |
#' | Discrete quantiles | exact | off by one, or 1e-4 |
#'
#' They are against base R, or against 200-bit arithmetic where R differs by more than that. R 4.2
#' does so mostly in `qf()` and `qhyper()`, in densities with a parameter of 1e5 or more, and in the
#' logarithms of far tails of `pbeta()` and `pnbinom()`. As in R, a product such as `size * prob` is
#' rounded, which at a size of 1e7 moves a far tail by up to 1e-11. A discrete quantile allows `p` a
#' relative error of about 1e-14, so `qpois(ppois(k, m), m)` is `k`. The special functions are
#' within 1e-11 of R's, and 1e-4 in `float`.
#'
#' @section Differences from R:
#' * There is no warning for a NaN, or for a count that is not whole.
#' * A few functions give their limit at an infinite parameter, where R gives NaN. `pbeta()` counts
#'   a point mass at 0 or 1, as R does from 4.5.
#' * `besselI()` takes an `x` above 1e5, and `psigamma()` a negative `x` at any order up to 100.
#'
#' @examplesIf cl_available()
#' counts <- cl_rnbinom(1e4, size = 3, mu = 8)
#' sum(dnbinom(counts, size = 3, mu = 8, log = TRUE))
#' cl_collect(pt(cl_array(c(-40, 0, 2)), df = 7, log.p = TRUE))
#' @name array-distributions
#' @eval paste(c("@aliases", plain_masks), collapse = " ")
#' @evalNamespace paste0("export(", plain_masks, ")")
NULL

#' Apply a function that has forms in the table of operations
#' @param fun String: its name.
#' @param frame The environment of a call to it, in which a number is an array.
#' @noRd
apply_function <- function(fun, frame) {
  pattern <- eval(missing_tests[[fun]], frame, NULL)
  reading <- readings[[fun]][pattern][[1]]
  if (is.null(reading)) reading <- new_reading(fun, pattern)
  given <- eval(reading$code, frame, NULL)
  numbers <- given[[1]]
  flags <- given[[2]]
  form <- reading$form
  if (form$rule == "integer") numbers <- lapply(numbers, bits_operand, fun)
  if (form$has_term) flags <- c(flags, list(term_of(form, numbers)))
  apply_recycled(form$name, numbers, flags)
}

# For each function, a list of what new_reading() has given for each pattern.
readings <- new.env()

#' Work out how to read the arguments of a function's calls, and keep that
#' @param fun String: the function.
#' @param pattern Number: 1, and a bit for each argument that the calls lack.
#' @return A list of the `code` that lists their numbers and their flags, and of their `form`.
#' @noRd
new_reading <- function(fun, pattern) {
  names <- names(formals(original_of(fun)))
  given <- names[intToBits(pattern - 1)[seq_along(names)] == 0]
  form <- form_taking(function_forms[[fun]], given) %||%
    fail_on_array(paste0(fun, "(", toString(given), ")"))
  is_flag <- form$arguments %in% flag_arguments
  code <- Map(USE.NAMES = FALSE, function(name, is_flag) {
    if (!name %in% given) {
      form$defaults[[name]]
    } else if (is_flag) {
      as.call(list(as_function_flag, as.name(name), name))
    } else {
      as.name(name)
    }
  }, form$arguments, is_flag)
  readings[[fun]] <- as.list(readings[[fun]])
  readings[[fun]][[pattern]] <- list(
    code = as.call(c(list, as.call(c(list, code[!is_flag])), as.call(c(list, code[is_flag])))),
    form = form
  )
}

#' Read a flag of a function that has forms. The distributions cut one down to a whole number.
#' @param x Any R value, given for the argument.
#' @param name String: that argument.
#' @noRd
as_function_flag <- function(x, name) {
  as_option(if (is.double(x) && name != "expon.scaled") trunc(x) else x, name)
}

#' Give an operand of a `bitw` function, whose result has no attributes
#' @param x Any R value: the operand.
#' @param fun String: the function.
#' @noRd
bits_operand <- function(x, fun) {
  if (!is.numeric(x)) fail_on_array(paste0(fun, "() of ", typeof(x)))
  if (is_array(x)) flat(x) else as.integer(x)
}

#' Make the array of a form's term, with as few elements as its parameters allow
#' @param form An operation, from form_taking().
#' @param numbers A list of arrays and R values: the first argument, and the parameters.
#' @noRd
term_of <- function(form, numbers) {
  types <- context <- NULL
  counts <- numeric(length(numbers))
  for (k in seq_along(numbers)) {
    x <- numbers[[k]]
    if (is_array(x)) {
      facts <- .Call(ffi_array_facts, x)
      types <- c(types, facts$type)
      context <- context %||% facts$context
    } else if (!is.double(x) || !is.null(attributes(x))) {
      numbers[[k]] <- x <- host_operand(x)
    }
    counts[[k]] <- length(x)
  }
  is_float <- any(types == "float") && !any(types == "double")
  name <- paste0(form$name, if (is_float) ".term.float" else ".term.double")
  used <- 1 + seq_len(operations[[name]]$arity)
  longest <- max(counts[used])
  repeats_evenly <- all(counts > 0) && all(longest %% counts[used] == 0)
  generate(name, numbers[used], if (repeats_evenly) longest else common_length(counts), context)
}

# For each function, the code that gives the pattern of the arguments that a call lacks.
missing_tests <- list2env(sapply(names(function_forms), simplify = FALSE, function(fun) {
  symbols <- lapply(names(formals(original_of(fun))), as.name)
  bit <- function(k) as.call(list(`*`, 2^(k - 1), call("missing", symbols[[k]])))
  as.call(c(sum, 1, lapply(seq_along(symbols), bit)))
}))

#' Make the mask of a function that has forms
#' @param fun String: its name.
#' @noRd
function_mask <- function(fun) {
  arguments <- formals(original_of(fun))
  numbers <- setdiff(names(arguments), flag_arguments)
  is_on_device <- any_given(numbers, quote(is.object(x) && inherits(x, "cl_array")))
  # Given both of these, R warns before it evaluates anything else.
  if (all(c("rate", "scale") %in% numbers)) {
    is_on_device <- bquote((missing(rate) || missing(scale)) && (.(is_on_device)))
  }
  test <- bquote(if (.(is_on_device)) {
    return(apply_function(.(fun), environment()))
  })
  or_original(fun, as.function(c(arguments, call("{", test)), topenv()))
}

# Other packages may have methods for these, which are S4 generics. The rest are plain functions,
# since each generic adds to the time that the package takes to load.
generic_masks <- c(outer(c("d", "p", "q"), c("norm", "logis"), paste0))
plain_masks <- sort(setdiff(names(function_forms), generic_masks), method = "radix")

local({
  for (fun in generic_masks) {
    body <- call("apply_function", fun, quote(environment()))
    set_methods(fun, 3, as.function(c(formals(original_of(fun)), body), topenv()))
  }
  for (fun in plain_masks) assign(fun, function_mask(fun), topenv())
})
