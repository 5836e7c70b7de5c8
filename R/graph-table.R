# The one table of R's elementwise operations and draws, for arrays and for compiled functions.
# graph-operation.R explains their fields.

#' Choose the type rule of a rounding function
#'
#' Asks this R, because versions differ on whether `floor(1L)` is an integer.
#' @param name A string: a function of base R.
#' @noRd
rounding_rule <- function(name) {
  if (is.integer(get(name, baseenv())(1L))) "real_to_number" else "real"
}

#' Define `+`, `-` or `*`
#' @param name A string: an operator that is spelt alike in R and C.
#' @noRd
arithmetic_operation <- function(name) {
  integer <- paste0("r_narrow({1}, {2}, (long){1} ", name, " {2})")
  new_operation(name, "number", paste("{1}", name, "{2}"), integer)
}

#' Define a comparison
#' @param name A string: an operator that is spelt alike in R and C.
#' @noRd
comparison_operation <- function(name) {
  code <- paste("({1}, {2}) ? NA_int : {1}", name, "{2}")
  new_operation(name, "test", paste0("isunordered", code), paste0("r_either_na", code))
}

#' Define an operation that OpenCL has a function for
#'
#' NA is passed by, since some drivers' functions turn it into NaN.
#' @param name A string: what R calls it.
#' @param builtin A string: what OpenCL calls it.
#' @param result A string: code for the value, where the operand is a number.
#' @param rule,weight As for new_operation().
#' @noRd
builtin_operation <- function(name, builtin = name, result = "{r}", rule = "real", weight = 3,
                              ...) {
  code <- paste("isnan({1}) ? {1} :", result)
  new_operation(name, rule, code, builtin = builtin, weight = weight, ...)
}

#' Define `cospi()` or one of its kin
#'
#' Not every driver takes the whole turns off before it multiplies by pi.
#' @param name,result As for builtin_operation().
#' @noRd
turn_operation <- function(name, result = "{r}") {
  builtin_operation(name, result = result, builtin_input = "{x} - 2 * rint({x} / 2)")
}

#' Define an operation that a file of inst/kernels/math has a function for
#' @param name A string: what R calls it, and with `r_` before it what the files of `needs` do.
#' @param arity Number: its operands.
#' @param rule,needs,fixed,weight As for new_operation().
#' @noRd
library_operation <- function(name, arity, needs, rule = "real", fixed = NA, weight = 12) {
  code <- paste0("r_", name, "_{T}(", toString(paste0("{", seq_len(arity), "}")), ")")
  new_operation(name, rule, code, fixed = fixed, needs = needs, weight = weight)
}

#' Define `pmin()` or `pmax()`
#' @param name String: which of those.
#' @param comparison A string: the operator that holds if the second operand is the one to take.
#' @noRd
choice_operation <- function(name, comparison) {
  code <- paste0("r_choose_{T}({1}, {2}, {2} ", comparison, " {1}, {3})")
  new_operation(name, "number", code, fixed = c(NA, NA, "logical"), needs = "arithmetic.h")
}

# The parameters that each draw takes. The first six are in draws.h.
draw_arities <- c(
  uniform = 0, normal = 0, gamma = 1, beta = 2, poisson = 1, binomial = 2, cauchy = 2, logistic = 2,
  weibull = 2, geometric = 1, chi_squared = 2, t = 2, f = 3, negative_binomial = 3,
  hypergeometric = 3
)

#' Define the draws of a distribution, whose first three operands are the key
#' @param name A string: a distribution.
#' @param type A string: the real type to work in.
#' @noRd
draw_operation <- function(name, type) {
  arity <- draw_arities[[name]]
  file <- if (base::match(name, names(draw_arities)) > 6) "derived_draws.h" else "draws.h"
  source <- "(uint4)({1}, {2}, {3}, 0), {i}"
  code <- if (arity == 0) {
    paste0("r_", name, "_pair_{T}(r_bits_at(", source, "))")
  } else {
    parameters <- toString(paste0("{", 3 + seq_len(arity), "}"))
    paste0("r_", name, "_of_{T}(r_stream(", source, "), ", parameters, ")")
  }
  new_operation(
    paste0(name, ".", type), type, code,
    fixed = rep("integer", 3), needs = if (arity > 0) file else "uniform.h",
    weight = if (arity > 0) 41 else if (name == "normal") 10 else 5, paired = arity == 0
  )
}

operations <- with_complex(with_derivatives(c(
  .mapply(draw_operation, expand.grid(
    name = names(draw_arities), type = floating_types, stringsAsFactors = FALSE
  ), NULL),
  lapply(c("+", "-", "*"), arithmetic_operation),
  lapply(c("==", "!=", "<", "<=", ">", ">="), comparison_operation),
  lapply(array_types, function(type) new_operation(paste0("as.", type), type, "{1}")),
  lapply(c(
    "sqrt", "expm1", "log", "log10", "log2", "log1p", "cos", "cosh", "sin", "sinh",
    "tan", "tanh", "acos", "acosh", "asin", "asinh", "atan", "atanh"
  ), builtin_operation),
  Map(function(name, builtin) {
    builtin_operation(name, builtin, rule = rounding_rule(name), weight = 1)
  }, c("floor", "ceiling", "trunc", "round"), c("floor", "ceil", "trunc", "rint")),
  lapply(c("round", "signif"), function(name) {
    library_operation(name, 2, "rounding.h", rounding_rule(name), c(NA, "float"))
  }),
  lapply(c("gamma", "lgamma", "digamma", "trigamma"), library_operation, 1, "gamma.h"),
  function_operations(),
  slope_operations(),
  complex_operations(),
  list(
    new_operation(
      "exp", "real", "r_exp_or_{T}({1}, {r})", builtin = "exp", needs = "exp.h", weight = 3
    ),
    new_operation("+", "number", "{1}"),
    new_operation("-", "number", "-{1}", "{1} == NA_int ? NA_int : -{1}"),
    new_operation("/", "real", "{1} / {2}",
      shortcut = c("r_is_power_of_two_{T}({2})", "{1} * r_halving_factor_{T}({2})"),
      needs = "division.h"
    ),
    new_operation("^", "real", "r_power_{T}({1}, {2}, {r})",
      builtin = "pow", builtin_arity = 2, needs = "arithmetic.h", weight = 8,
      shortcut = c("r_is_simple_power_{T}({2})", "r_simple_power_{T}({1}, {2})")
    ),
    new_operation("times", "real", "{1} == 0 || {2} == 0 ? 0 : {1} * {2}"),
    # Its operand, with no derivative.
    new_operation("constant", "same", "{1}"),
    # A step of a matrix product, which may round only once, as R's BLAS may.
    new_operation("multiply_add", "real", "mad({1}, {2}, {3})"),
    new_operation("square", "real", "{1} * {1}"),
    new_operation("%%", "number", "r_modulo_{T}({1}, {2})", needs = "arithmetic.h", weight = 6),
    new_operation("%/%", "number", "r_quotient_{T}({1}, {2})", needs = "arithmetic.h", weight = 3),
    new_operation("!", "logical", "{1} == NA_int ? NA_int : !{1}"),
    new_operation("&", "logical", "r_and({1}, {2})"),
    new_operation("|", "logical", "r_or({1}, {2})"),
    new_operation("abs", "modulus", "fabs({1})", "{1} == NA_int ? NA_int : (int)abs({1})"),
    new_operation("sign", rounding_rule("sign"), "isnan({1}) ? {1} : ({1} > 0) - ({1} < 0)"),
    turn_operation("cospi"),
    turn_operation("sinpi"),
    turn_operation("tanpi", "fabs({1} - trunc({1})) * 2 == 1 ? NAN : {r}"),
    new_operation("log", "real", "r_log_base_{T}({1}, {2}, {r})",
      builtin = "log", needs = "arithmetic.h", weight = 8
    ),
    new_operation("atan2", "real", "isunordered({1}, {2}) ? {1} + {2} : {r}",
      builtin = "atan2", builtin_arity = 2, weight = 4
    ),
    new_operation("is.na", "test", "isnan({1})", "{1} == NA_int"),
    new_operation("is.nan", "test", "r_is_nan_{T}({1})", "0"),
    new_operation("is.finite", "test", "isfinite({1}) != 0", "{1} != NA_int"),
    new_operation("is.infinite", "test", "isinf({1}) != 0", "0"),
    new_operation("ifelse", "same", "{1} == NA_int ? NA_{T} : {1} ? {2} : {3}", fixed = "logical"),
    choice_operation("pmin", "<"),
    choice_operation("pmax", ">"),
    # How many of a sorted table are below the value, or with {3} also equal to it.
    new_operation("count_below", "search", "r_count_below_{T}({1}, {2}, {3})",
      fixed = c(NA, NA, "logical"), needs = "search.h", weight = 4, tables = 2
    ),
    new_operation("find_entry", "integer", "r_find_entry({1}, {2}, {3}, {4})",
      needs = "find_entry.h", weight = 4, tables = 3:4
    ),
    # A whole number below {4}, each as likely as any other.
    new_operation("draw_below", "integer",
      "r_below(r_bits_at((uint4)({1}, {2}, {3}, 0), {i}), {4})",
      needs = "philox.h", weight = 5
    ),
    new_operation("exponential.float", "float",
      "r_exponential_float(r_unit_bits((uint4)({1}, {2}, {3}, 0), {i}))",
      fixed = rep("integer", 3), needs = "weighted.h", weight = 10
    ),
    new_operation("pick.float", "search",
      "r_pick_float(r_unit_bits((uint4)({1}, {2}, {3}, 0), {i}), {4}, {5})",
      fixed = rep("integer", 3), needs = "weighted.h", weight = 10, tables = 4:5
    ),
    # The first, the step and the last. {i} is the element's position from 0, and {n} the length.
    new_operation(
      "seq", "number", "{i} == {n} - 1 ? {3} : {1} + ({T}){i} * {2}", "{1} + (long){i} * {2}"
    ),
    # The same in floats, where the first and the step are each the sum of two.
    new_operation("seq.float", "float",
      "{i} == {n} - 1 ? {5} : r_step_float({1}, {2}, {3}, {4}, {i})",
      needs = "step.h", weight = 4
    )
  )
), c(basic_derivatives(), distribution_derivatives(function_operations()), slope_derivatives())))
names(operations) <- vapply(operations, `[[`, "", "name")

# The same by name and arity, such as "log 2".
operation_rows <- list2env(`names<-`(
  operations, paste(names(operations), vapply(operations, `[[`, 0, "arity"))
))

function_forms <- forms_by_function(operations)

# Those that are R's functions of their very operands.
operation_names <- setdiff(names(operations), c(
  "square", "seq", "count_below", "find_entry", "draw_below", "times", "constant", "multiply_add",
  names(complex_derivatives)[!names(complex_derivatives) %in% c("abs", "acosh")],
  grep("[.](float|double|scale|mu|slope|curvature)$", names(operations), value = TRUE)
))
