# Writes the steps of a plan as lines of C.
#
# Step k's values are the array `vk`, or `pk` if they are positions, and its arguments start with
# `ak`. A step is a list from plan_describe() in C, with its number `k`.

#' Write the C type of a pointer to a step's buffer
#' @param step A list: the step.
#' @noRd
pointer_type <- function(step) {
  paste("global const", c_types[[step$type]], "*RESTRICT")
}

#' Write the declaration of a step's values
#' @param step A list: the step.
#' @noRd
values_line <- function(step) {
  paste0(c_types[[step$type]], " v", step$k, "[LANES];")
}

#' Write C for the position that a step works at, in lane `l`
#' @param step A list: the step.
#' @noRd
position_code <- function(step) {
  paste0("p", step$position, "[l]")
}

#' Write C for a step's value in lane `l`
#' @param step A list: the step.
#' @param type String: the type that it is wanted in.
#' @noRd
operand_code <- function(step, type) {
  code <- step_kinds[[step$kind]]$value %||% "v{k}[l]"
  converted(fill_in(code, c(k = step$k)), step$type, type)
}

#' Write the lines of a load
#' @param step A list: the step.
#' @param operands Ignored.
#' @param cpu A flag: whether the lanes are a CPU's vector.
#' @param ... Ignored.
#' @noRd
load_lines <- function(step, operands, cpu, ...) {
  load <- if (!cpu || !step$is_linear || is_complex_type[[step$type]]) {
    "EACH_LANE v{k}[l] = a{k}[{p}[l]];"
  } else if (step$position == 0) {
    "FIRST_LOAD(v{k}, a{k})"
  } else {
    "LOAD(v{k}, a{k}, {p})"
  }
  c(values_line(step), fill_in(load, c(k = step$k, p = paste0("p", step$position))))
}

#' Write the lines that take an epilogue's operand from the kernel
#' @param step A list: the step.
#' @param ... Ignored.
#' @noRd
given_lines <- function(step, ...) {
  c(values_line(step), paste0("EACH_LANE v", step$k, "[l] = given[l];"))
}

#' Write the lines that choose between an old element and the one that replaces it
#' @param step A list: the step.
#' @param operands A list: the steps of the old and the new, and of the slices that decide.
#' @param ... Ignored.
#' @noRd
select_lines <- function(step, operands, ...) {
  codes <- vapply(operands[1:2], operand_code, "", step$type)
  slices <- paste0("in", step$operands[-(1:2)], "[l]", recycle0 = TRUE)
  tests <- paste(c("1", slices), collapse = " & ")
  c(
    values_line(step),
    paste0("EACH_LANE v", step$k, "[l] = ", tests, " ? ", codes[[2]], " : ", codes[[1]], ";")
  )
}

#' Write the lines of an operation
#' @param step A list: the step.
#' @param operands A list: the steps of its operands.
#' @param cpu A flag: whether the code is for a CPU.
#' @param functions A list: the `source` of each operation in the kernel that has one.
#' @noRd
operation_lines <- function(step, operands, cpu, functions) {
  operation <- step$operation
  codes <- as.character(Map(operand_code, operands, operand_types(operation, step$domain)))
  own_function <- function_name(base::match(list(operation$source), functions))
  fields <- c(i = position_code(step), n = paste0("a", step$k), f = own_function)
  assign <- function(fields, code = NULL) {
    each <- if (operation$weight > 8) "EACH_LANE_SLOWLY" else "EACH_LANE"
    value <- operation_code(operation, step$domain, step$type, codes, fields, code)
    paste0(each, " v", step$k, "[l] = ", value, ";")
  }
  lines <- if (operation$paired) {
    pair_lines(step, codes)
  } else if (cpu && !is.null(operation$builtin)) {
    c(vector_call_lines(step, codes), assign(c(fields, r = paste0("r", step$k, "[l]"))))
  } else {
    assign(fields)
  }
  tested <- field_numbers(operation$shortcut[1])
  if (length(tested) && all(vapply(operands[tested], `[[`, "", "kind") == "constant")) {
    test <- operation_code(operation, step$domain, step$type, codes, NULL, operation$shortcut[[1]])
    quick <- assign(fields, operation$shortcut[[2]])
    lines <- c(
      paste0("if (", test, ") {"), paste0("  ", quick), "} else {", paste0("  ", lines), "}"
    )
  }
  c(values_line(step), lines)
}

#' Name the C functions of operations that have a `source`
#' @param numbers Numeric vector: their places among those of one kernel.
#' @noRd
function_name <- function(numbers) {
  paste0("function_", numbers, recycle0 = TRUE)
}

#' Write the lines of a paired operation
#'
#' Elements 2j and 2j + 1 are the halves of pair j, which neighbouring lanes work out once.
#' @param step A list: the step.
#' @param codes Character vector: C for each operand, which are constants.
#' @noRd
pair_lines <- function(step, codes) {
  pair <- operation_code(step$operation, step$domain, step$type, codes, c(i = "{p}[l] / 2"))
  fill_in(c(
    paste0(c_types[[step$type]], "2 pair{k};"),
    "EACH_LANE {",
    paste0("  if (l % 2 == 0 || {p}[l] / 2 != {p}[l & ~1] / 2) pair{k} = ", pair, ";"),
    "  v{k}[l] = {p}[l] % 2 ? pair{k}.y : pair{k}.x;",
    "}"
  ), c(k = step$k, p = paste0("p", step$position)))
}

#' Write the call of an operation's builtin on all lanes at once
#'
#' PoCL's maths functions are several times as fast on vectors, but it makes none by itself.
#' @param step A list: the step.
#' @param codes Character vector: C for each operand in lane `l`.
#' @noRd
vector_call_lines <- function(step, codes) {
  codes <- builtin_inputs(step$operation, codes)
  inputs <- paste0("x", step$k, "_", seq_along(codes))
  result <- paste0("r", step$k)
  builtin <- step$operation$builtin
  call_on <- function(part) {
    paste0(builtin, "(", toString(paste0("VECTOR(", inputs, ")", part)), ")")
  }
  # With AVX-512, PoCL 3.1's pow() of eight doubles mixes up the lanes that have special values.
  call <- if (step$domain == "double" && builtin == "pow") {
    paste0("(double8)(", call_on(".lo"), ", ", call_on(".hi"), ")")
  } else {
    call_on("")
  }
  c(
    paste0(c_types[[step$domain]], " ", toString(paste0(c(inputs, result), "[LANES]")), ";"),
    paste0("EACH_LANE ", inputs, "[l] = ", codes, ";"),
    paste0("vstore8(", call, ", 0, ", result, ");"),
    # PoCL's are wrong for a small `float` if another lane is large.
    if (step$domain == "float" && builtin %in% c("sin", "cos", "tan")) {
      c(
        paste0("if (any(fabs(VECTOR(", inputs, ")) > 1e4f)) {"),
        paste0("  EACH_LANE_SLOWLY ", result, "[l] = ", builtin, "(", inputs, "[l]);"), "}"
      )
    }
  )
}

# For each kind of step: the C types of the `parameters` that come before its numbers, and its
# `lines` or else its `value`. Those that write to buffers are in graph-sweep.R.
step_kinds <- list(
  member = list(lines = member_lines),
  quotient = list(lines = quotient_lines),
  remainder = list(lines = remainder_lines),
  position = list(lines = sum_lines),
  slice = list(lines = slice_lines),
  gather = list(lines = gather_lines),
  load = list(parameters = pointer_type, lines = load_lines),
  constant = list(parameters = function(step) c_types[[step$type]], value = "a{k}"),
  table = list(parameters = pointer_type, value = "a{k}, a{k}_1"),
  given = list(lines = given_lines),
  operation = list(lines = operation_lines),
  select = list(lines = select_lines),
  store = list(parameters = function(step) paste("global", c_types[[step$type]], "*RESTRICT")),
  reduce = list(parameters = function(step) "global void *RESTRICT"),
  merge = list(parameters = function(step) paste(c("global const", "global"), "void *RESTRICT")),
  accumulate = list(parameters = function(step) "global void *RESTRICT")
)

#' Give the C types of a step's parameters, named by those
#' @param step A list: the step.
#' @noRd
step_parameters <- function(step) {
  own <- step_kinds[[step$kind]]$parameters
  types <- c(if (!is.null(own)) own(step), rep("position_t", step$n_numbers))
  suffixes <- c("", paste0("_", seq_along(types)))[seq_along(types)]
  structure(types, names = paste0("a", step$k, suffixes, recycle0 = TRUE))
}

#' Give a variant's steps, each with its number `k` and whether its position `is_linear` in the lane
#' @param variant A list of the `steps`.
#' @noRd
numbered_steps <- function(variant) {
  is_counter <- c(TRUE, vapply(variant$steps, `[[`, "", "kind") == "member")
  is_linear <- is_counter | c(TRUE, vapply(variant$steps, function(step) {
    step$kind == "position" && all(is_counter[step$operands + 1])
  }, NA))
  positions <- vapply(variant$steps, `[[`, 0L, "position")
  Map(c, variant$steps, k = seq_along(variant$steps), is_linear = is_linear[positions + 1])
}

#' Write the lines of a step that gives values or positions
#' @param step A list: the step.
#' @param steps A list: all the steps.
#' @param cpu,functions As for operation_lines().
#' @noRd
step_lines <- function(step, steps, cpu, functions) {
  lines <- step_kinds[[step$kind]]$lines
  if (!is.null(lines)) lines(step, steps[step$operands], cpu, functions)
}

#' Write the macros that list the parameters of steps
#' @param steps A list of numbered steps.
#' @noRd
parameter_macros <- function(steps) {
  parameters <- unlist(lapply(steps, step_parameters))
  c(
    paste(
      "#define FUSED_PARAMETERS", paste0(parameters, " ", names(parameters), ",", collapse = " ")
    ),
    paste("#define FUSED_ARGUMENTS", paste0(names(parameters), ",", collapse = " "))
  )
}
