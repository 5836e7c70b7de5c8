# The operations for R's distributions and special functions, which graph-table.R takes in.
#
# A function has one *form* for each set of its arguments that the device takes, such as `prob` or
# `mu`. A form's *term* is the part that depends only on its parameters. That is an operation of its
# own, so it is worked out once for a parameter that many elements share.

flag_arguments <- c("log", "lower.tail", "log.p", "expon.scaled")

#' Give the formal arguments of one of R's functions, as a list
#' @param fun String: a function of base or stats.
#' @noRd
formals_in_r <- function(fun) {
  as.list(formals(get(fun, asNamespace("stats"))))
}

#' Define one form of a function, and its term
#' @param fun String: a function of base or stats.
#' @param numbers Character vector: those of its arguments that are operands, without its flags.
#' @param needs String: the file of inst/kernels/math that has its code.
#' @param call String: the start of the C call, which its flags and its term will end. The default
#'   passes the numbers to the function of that name.
#' @param term String: code for the term, in which {1} is the first parameter. Or `NULL`.
#' @param weight,name As for new_operation().
#' @return A list of operations.
#' @noRd
function_form <- function(fun, numbers, needs, call = NULL, term = NULL, weight = 16, name = fun) {
  flags <- intersect(names(formals_in_r(fun)), flag_arguments)
  fields <- sprintf("{%d}", seq_len(length(numbers) + length(flags) + !is.null(term)))
  given <- fields[seq_along(numbers)]
  if (is.null(call)) call <- paste0("r_", fun, "_{T}(", toString(given))
  code <- paste0(
    paste0("isnan(", given, ")", collapse = " | "), " ? ", paste(given, collapse = " + "), " : ",
    toString(c(call, fields[-seq_along(numbers)])), ")"
  )
  # Vectors would work out a likelihood's exponential too, only to drop it.
  as_log <- if (identical(flags, "log") && !is.null(term)) fields[[length(numbers) + 1]]
  shortcut <- if (!is.null(as_log)) c(as_log, sub(as_log, "1", code, fixed = TRUE))
  fixed <- c(rep(NA, length(numbers)), rep("logical", length(flags)))
  form <- new_operation(
    name, "real", code, fixed = fixed, shortcut = shortcut, needs = needs, weight = weight
  )
  terms <- lapply(floating_types[!is.null(term)], function(type) {
    new_operation(paste(name, "term", type, sep = "."), type, term, needs = needs, weight = 16)
  })
  c(list(c(form, list(fun = fun, arguments = c(numbers, flags), has_term = !is.null(term)))), terms)
}

#' Define a distribution's density, distribution function and quantile function
#' @param family String: its name in R, such as `"gamma"`.
#' @param parameters Character vector: the arguments that it takes.
#' @param needs As for function_form().
#' @param terms Character vector: the term of the density and that of the other two, or NA for none.
#' @param as Two strings, or `NULL`: the family whose code it calls, and that code's parameters.
#' @param weights Numeric vector: those of the three.
#' @param suffix String: what tells its operations from those of the family's first form.
#' @noRd
distribution_forms <- function(family, parameters, needs, terms = NA, as = NULL, weights = 16,
                               suffix = "") {
  forms <- Map(function(kind, term, weight) {
    fun <- paste0(kind, family)
    call <- if (!is.null(as)) paste0("r_", kind, as[[1]], "_{T}({1}, ", as[[2]])
    numbers <- c(names(formals_in_r(fun))[[1]], parameters)
    function_form(fun, numbers, needs, call, if (!is.na(term)) term, weight, paste0(fun, suffix))
  }, c("d", "p", "q"), rep_len(terms, 2)[c(1, 2, 2)], weights)
  do.call(c, unname(forms))
}

#' Define one of the `bitw` functions
#' @param fun String: its name.
#' @param code String: its value where no operand is NA.
#' @noRd
bitwise_form <- function(fun, code) {
  arguments <- names(formals_in_r(fun))
  is_na <- paste0("{", seq_along(arguments), "} == NA_int", collapse = " || ")
  form <- new_operation(fun, "integer", paste0(is_na, " ? NA_int : (", code, ")"))
  list(c(form, list(fun = fun, arguments = arguments, has_term = FALSE)))
}

#' List the forms of all functions, and their terms
#' @noRd
function_operations <- function() {
  # Iterations make these too heavy for several lanes, and for much else in one kernel.
  iterative <- function(family, parameters, needs, terms, as = NULL, suffix = "") {
    distribution_forms(family, parameters, needs, terms, as, c(16, 48, 56), suffix)
  }
  gamma_terms <- function(shape, scale) {
    sprintf(c("r_gamma_scale_{T}(%1$s, %2$s)", "r_log_peak_{T}(%1$s)"), shape, scale)
  }
  gamma_family <- function(family, parameters, shape, scale, ...) {
    moved <- fill_in(toString(c(shape, scale)), c(`2` = "{3}", `1` = "{2}"))
    iterative(family, parameters, "continuous.h", gamma_terms(shape, scale), c("gamma", moved), ...)
  }
  nbinom_family <- function(parameter, has_mean, ...) {
    as <- c("nbinom", paste0("{2}, {3}, ", has_mean))
    iterative("nbinom", c("size", parameter), "discrete.h", "r_log_peak_{T}({1})", as, ...)
  }
  c(
    distribution_forms("norm", c("mean", "sd"), "normal.h"),
    distribution_forms("lnorm", c("meanlog", "sdlog"), "normal.h"),
    distribution_forms("logis", c("location", "scale"), "logistic.h"),
    distribution_forms("cauchy", c("location", "scale"), "closed_form.h"),
    distribution_forms("exp", "rate", "closed_form.h"),
    distribution_forms("unif", c("min", "max"), "closed_form.h"),
    distribution_forms("weibull", c("shape", "scale"), "closed_form.h"),
    distribution_forms("geom", "prob", "discrete.h", "r_log1p_{T}(-{1})"),
    gamma_family("gamma", c("shape", "scale"), "{1}", "{2}", suffix = ".scale"),
    gamma_family("gamma", c("shape", "rate"), "{1}", "1 / {2}"),
    gamma_family("chisq", "df", "{1} / 2", "2"),
    iterative(
      "beta", c("shape1", "shape2"), "continuous.h",
      c("r_beta_scale_{T}({1}, {2})", "r_log_joint_peak_{T}({1}, {2})")
    ),
    iterative("t", "df", "continuous.h", c("r_t_scale_{T}({1})", "r_t_peak_{T}({1})")),
    iterative("f", c("df1", "df2"), "continuous.h", "r_f_peak_{T}({1}, {2})"),
    iterative("pois", "lambda", "discrete.h", NA),
    iterative(
      "binom", c("size", "prob"), "discrete.h", sprintf("r_peak_of_size_{T}({1}, %d)", 0:1)
    ),
    nbinom_family("prob", 0),
    nbinom_family("mu", 1, suffix = ".mu"),
    iterative("hyper", c("m", "n", "k"), "hypergeometric.h", "r_urn_peak_{T}({1}, {2}, {3})"),
    function_form("beta", c("a", "b"), "beta.h"),
    function_form("lbeta", c("a", "b"), "beta.h"),
    function_form("choose", c("n", "k"), "beta.h", weight = 24),
    function_form("lchoose", c("n", "k"), "beta.h", weight = 24),
    function_form("psigamma", c("x", "deriv"), "polygamma.h", weight = 48),
    function_form("besselI", c("x", "nu"), "bessel.h", weight = 56),
    function_form("besselK", c("x", "nu"), "bessel.h", weight = 48),
    bitwise_form("bitwAnd", "{1} & {2}"),
    bitwise_form("bitwOr", "{1} | {2}"),
    bitwise_form("bitwXor", "{1} ^ {2}"),
    bitwise_form("bitwNot", "~{1}"),
    bitwise_form("bitwShiftL", "(uint){2} > 31 ? NA_int : (int)((uint){1} << {2})"),
    bitwise_form("bitwShiftR", "(uint){2} > 31 ? NA_int : (int)((uint){1} >> {2})")
  )
}

#' Find the form of a function that takes the arguments of a call
#' @param forms A list: the function's forms.
#' @param given Character vector: the arguments that the call has.
#' @return An operation, or `NULL` if there is none. Each of its other arguments has a default.
#' @noRd
form_taking <- function(forms, given) {
  for (form in forms) {
    if (all(given %in% form$arguments) && all(form$arguments %in% c(given, names(form$defaults)))) {
      return(form)
    }
  }
}

#' Sort the forms among some operations by their functions, and give each its constant `defaults`
#' @param operations A list, from new_operation().
#' @noRd
forms_by_function <- function(operations) {
  forms <- lapply(Filter(function(row) !is.null(row[["fun"]]), operations), function(form) {
    c(form, list(defaults = Filter(is.atomic, formals_in_r(form$fun))))
  })
  list2env(split(unname(forms), vapply(forms, `[[`, "", "fun")))
}
