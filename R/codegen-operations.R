# The one table of elementwise operations: each one's R name, type rule and OpenCL C.
#
# In the code, {1} to {5} are the operands, already converted to the type that the operation works
# in. {T} is that type's name, and {r} is the result of the operation's `builtin`.

# In order of width.
array_types <- c("logical", "integer", "float", "double")

#' @param types A character vector, among `array_types`.
#' @noRd
widest_of <- function(types) {
  array_types[[max(match(types, array_types))]]
}

# For each type, when it is the widest among the operands: the type to work in, and the result's.
type_rules <- local({
  whole <- c("integer", "integer", "float", "double")
  real <- c("double", "double", "float", "double")
  always <- function(type) rep(type, 4)
  rule <- function(domain, result = domain) list(domain = domain, result = result)
  c(
    list(
      same = rule(array_types), number = rule(whole), real = rule(real),
      test = rule(whole, always("logical")), real_to_whole = rule(real, whole),
      search = rule(whole, always("integer"))
    ),
    lapply(structure(array_types, names = array_types), function(type) rule(always(type)))
  )
})

#' @param name A string: what R calls it.
#' @param rule A string: one of `type_rules`.
#' @param real,whole Strings: the code for floating and for integer or logical operands.
#' @param builtin A string: an OpenCL function of the first `builtin_arity` operands, which a CPU
#'   calls on vectors. Or `NULL`.
#' @param builtin_arity A number.
#' @param builtin_input A string: code for what the builtin gets in place of an operand {x}.
#' @param fixed A character vector: the type that each operand always has, or `NA`.
#' @param shortcut Two strings: a test of the second operand, and quicker code for when it holds,
#'   used if that operand is the same for all elements. Or `NULL`.
#' @param needs A character vector: the files of inst/kernels/math that `real` needs.
#' @param weight A number: about how much code it makes, where an addition makes 1.
#' @param paired A flag: whether the code gives a vector of two, for the pair of elements {i}.
#' @param tables A numeric vector: the operands that are whole arrays. Each stands for its address,
#'   a comma, and its length.
#' @noRd
operation <- function(name, rule, real, whole = real, builtin = NULL, builtin_arity = 1,
                      fixed = NA, shortcut = NULL, needs = NULL, weight = 1, paired = FALSE,
                      tables = NULL, builtin_input = "{x}") {
  code <- paste(real, whole)
  used <- as.integer(regmatches(code, gregexpr("(?<=\\{)[1-5](?=\\})", code, perl = TRUE))[[1]])
  list(
    name = name, arity = max(used), rule = rule, real = real, whole = whole, builtin = builtin,
    builtin_arity = builtin_arity, fixed = as.character(fixed)[1:5], shortcut = shortcut,
    needs = needs, weight = weight, positional = grepl("{i}", code, fixed = TRUE), paired = paired,
    tables = tables, builtin_input = builtin_input
  )
}

#' Versions of R differ on whether some functions keep an integer an integer
#' @param name A string: a function of base R.
#' @noRd
rounding_rule <- function(name) {
  if (is.integer(get(name, baseenv())(1L))) "real_to_whole" else "real"
}

#' @param name A string: an operator that is spelt alike in R and C.
#' @noRd
arithmetic_operation <- function(name) {
  whole <- paste0("r_narrow({1}, {2}, (long){1} ", name, " {2})")
  operation(name, "number", paste("{1}", name, "{2}"), whole)
}

#' @param name A string: an operator that is spelt alike in R and C.
#' @noRd
comparison_operation <- function(name) {
  code <- paste("({1}, {2}) ? NA_int : {1}", name, "{2}")
  operation(name, "test", paste0("isunordered", code), paste0("r_either_na", code))
}

#' Some drivers' functions turn NA into NaN
#' @param name A string: what R calls it.
#' @param builtin A string: what OpenCL calls it.
#' @param result A string: code for the value, where the operand is a number.
#' @param rule,weight As for operation().
#' @noRd
builtin_operation <- function(name, builtin = name, result = "{r}", rule = "real", weight = 3) {
  operation(name, rule, paste("isnan({1}) ? {1} :", result), builtin = builtin, weight = weight)
}

#' Not every driver takes the whole turns off before it multiplies by pi
#' @param name,result As for builtin_operation().
#' @noRd
turn_operation <- function(name, result = "{r}") {
  replace(builtin_operation(name, result = result), "builtin_input", "{x} - 2 * rint({x} / 2)")
}

#' @param name A string: what R calls it, and with `r_` before it what the files of `needs` do.
#' @param arity A number.
#' @param rule,needs,fixed,weight As for operation().
#' @noRd
library_operation <- function(name, arity, needs, rule = "real", fixed = NA, weight = 12) {
  code <- paste0("r_", name, "_{T}(", toString(paste0("{", seq_len(arity), "}")), ")")
  operation(name, rule, code, fixed = fixed, needs = needs, weight = weight)
}

#' @param name A string, such as `"pnorm"`.
#' @noRd
distribution_operation <- function(name) {
  flags <- rep("logical", if (startsWith(name, "d")) 1 else 2)
  needs <- c("logistic.h", if (endsWith(name, "norm")) "normal.h")
  library_operation(name, 3 + length(flags), needs, fixed = c(NA, NA, NA, flags), weight = 16)
}

#' @param name A string.
#' @param comparison A string: the operator that holds if the second operand is the one to take.
#' @noRd
choice_operation <- function(name, comparison) {
  code <- paste0("r_choose_{T}({1}, {2}, {2} ", comparison, " {1}, {3})")
  operation(name, "number", code, fixed = c(NA, NA, "logical"), needs = "arithmetic.h")
}

#' The first three operands of a draw are its key
#' @param name A string: a distribution.
#' @param type A string: the real type to work in.
#' @noRd
draw_operation <- function(name, type) {
  arity <- c(uniform = 0, normal = 0, gamma = 1, beta = 2, poisson = 1, binomial = 2)[[name]]
  source <- "(uint4)({1}, {2}, {3}, 0), {i}"
  code <- if (arity == 0) {
    paste0("r_", name, "_pair_{T}(r_bits_at(", source, "))")
  } else {
    parameters <- toString(paste0("{", 3 + seq_len(arity), "}"))
    paste0("r_", name, "_of_{T}(r_stream(", source, "), ", parameters, ")")
  }
  operation(
    paste0(name, ".", type), type, code,
    fixed = rep("integer", 3), needs = c("philox.h", "uniform.h", if (arity > 0) "draws.h"),
    weight = if (arity > 0) 41 else if (name == "normal") 10 else 5, paired = arity == 0
  )
}

operations <- c(
  .mapply(draw_operation, expand.grid(
    name = c("uniform", "normal", "gamma", "beta", "poisson", "binomial"),
    type = c("float", "double"), stringsAsFactors = FALSE
  ), NULL),
  lapply(c("+", "-", "*"), arithmetic_operation),
  lapply(c("==", "!=", "<", "<=", ">", ">="), comparison_operation),
  lapply(array_types, function(type) operation(paste0("as.", type), type, "{1}")),
  lapply(c(
    "sqrt", "exp", "expm1", "log", "log10", "log2", "log1p", "cos", "cosh", "sin", "sinh",
    "tan", "tanh", "acos", "acosh", "asin", "asinh", "atan", "atanh"
  ), builtin_operation),
  Map(function(name, builtin) {
    builtin_operation(name, builtin, rule = rounding_rule(name), weight = 1)
  }, c("floor", "ceiling", "trunc", "round"), c("floor", "ceil", "trunc", "rint")),
  lapply(c("round", "signif"), function(name) {
    library_operation(name, 2, "rounding.h", rounding_rule(name), c(NA, "float"))
  }),
  lapply(c("gamma", "lgamma", "digamma", "trigamma"), library_operation, 1, "gamma.h"),
  lapply(c("dnorm", "pnorm", "qnorm", "dlogis", "plogis", "qlogis"), distribution_operation),
  list(
    operation("+", "number", "{1}"),
    operation("-", "number", "-{1}", "{1} == NA_int ? NA_int : -{1}"),
    operation("/", "real", "{1} / {2}",
      shortcut = c("r_is_power_of_two_{T}({2})", "{1} * r_halving_factor_{T}({2})"),
      needs = "division.h"
    ),
    operation("^", "real", "r_power_{T}({1}, {2}, {r})",
      builtin = "pow", builtin_arity = 2, needs = "arithmetic.h", weight = 8,
      shortcut = c("r_is_simple_power_{T}({2})", "r_simple_power_{T}({1}, {2})")
    ),
    operation("square", "real", "{1} * {1}"),
    operation("%%", "number", "r_modulo_{T}({1}, {2})", needs = "arithmetic.h", weight = 6),
    operation("%/%", "number", "r_quotient_{T}({1}, {2})", needs = "arithmetic.h", weight = 3),
    operation("!", "logical", "{1} == NA_int ? NA_int : !{1}"),
    operation("&", "logical", "r_and({1}, {2})"),
    operation("|", "logical", "r_or({1}, {2})"),
    operation("abs", "number", "fabs({1})", "{1} == NA_int ? NA_int : (int)abs({1})"),
    operation("sign", rounding_rule("sign"), "isnan({1}) ? {1} : ({1} > 0) - ({1} < 0)"),
    turn_operation("cospi"),
    turn_operation("sinpi"),
    turn_operation("tanpi", "fabs({1} - trunc({1})) * 2 == 1 ? NAN : {r}"),
    operation("log", "real", "r_log_base_{T}({1}, {2}, {r})",
      builtin = "log", needs = "arithmetic.h", weight = 8
    ),
    operation("atan2", "real", "isunordered({1}, {2}) ? {1} + {2} : {r}",
      builtin = "atan2", builtin_arity = 2, weight = 4
    ),
    operation("is.na", "test", "isnan({1})", "{1} == NA_int"),
    operation("is.nan", "test", "r_is_nan_{T}({1})", "0"),
    operation("is.finite", "test", "isfinite({1}) != 0", "{1} != NA_int"),
    operation("is.infinite", "test", "isinf({1}) != 0", "0"),
    operation("ifelse", "same", "{1} == NA_int ? NA_{T} : {1} ? {2} : {3}", fixed = "logical"),
    choice_operation("pmin", "<"),
    choice_operation("pmax", ">"),
    # How many of a sorted table are below the value, or with {3} also equal to it.
    operation("count_below", "search", "r_count_below_{T}({1}, {2}, {3})",
      fixed = c(NA, NA, "logical"), needs = "search.h", weight = 4, tables = 2
    ),
    # A whole number below {4}, each as likely as any other.
    operation("draw_below", "integer", "r_below(r_bits_at((uint4)({1}, {2}, {3}, 0), {i}), {4})",
      needs = "philox.h", weight = 5
    ),
    operation("exponential.float", "float",
      "r_exponential_float(r_unit_bits((uint4)({1}, {2}, {3}, 0), {i}))",
      fixed = rep("integer", 3), needs = c("philox.h", "weighted.h"), weight = 10
    ),
    operation("pick.float", "search",
      "r_pick_float(r_unit_bits((uint4)({1}, {2}, {3}, 0), {i}), {4}, {5})",
      fixed = rep("integer", 3), needs = c("philox.h", "weighted.h"), weight = 10, tables = 4:5
    ),
    # The first, the step and the last. {i} is the element's position from 0, and {n} the length.
    operation(
      "seq", "number", "{i} == {n} - 1 ? {3} : {1} + ({T}){i} * {2}", "{1} + (long){i} * {2}"
    ),
    # The same in floats, where the first and the step are each the sum of two.
    operation("seq.float", "float", "{i} == {n} - 1 ? {5} : r_step_float({1}, {2}, {3}, {4}, {i})",
      needs = "step.h", weight = 4
    )
  )
)
names(operations) <- vapply(operations, `[[`, "", "name")

#' @param operation A list: a row of `operations`.
#' @return An integer vector, as ffi_array_setup() reads it.
#' @noRd
operation_numbers <- function(operation) {
  rule <- type_rules[[operation$rule]]
  types <- match(c(rule$domain, rule$result, operation$fixed), array_types, nomatch = 5)
  flags <- unlist(operation[c("arity", "weight", "positional", "paired")])
  as.integer(c(flags, sum(2^(operation$tables - 1)), types))
}

# As MAX_OPERANDS in C, whose steps have two bytes for a row.
most_operands <- 16
most_operations <- 2^16

#' @param row A number.
#' @noRd
operation_at <- function(row) {
  if (row <= length(operations)) {
    operations[[row]]
  } else {
    session$operations[[row - length(operations)]]
  }
}
