# Turns the plan of a graph, from src/array/plan.c, into a kernel. Step k's values are the array
# `vk`, or `pk` if they are positions, and its arguments start with `ak`.

step_kinds <- c("load", "constant", "view", "operation")
templates <- c("map", "along", "across", "merge")
reducers <- c("sum", "product", "extremes", "least")

#' @param job A list, from job_describe() in C.
#' @noRd
job_settings <- function(job) {
  numbers <- job$settings
  list(
    template = templates[[numbers[[1]] + 1]], reducer = reducers[[numbers[[2]] + 1]],
    type = array_types[[numbers[[3]] + 1]],
    macros = c(
      WIDE = numbers[[4]], CPU = numbers[[5]], LANES = numbers[[6]], GROUP_ITEMS = numbers[[7]]
    )
  )
}

#' @param job A list, from job_describe() in C.
#' @noRd
job_steps <- function(job) {
  fields <- matrix(as.integer(job$steps), 10)
  lapply(seq_len(ncol(fields)), function(k) {
    step <- list(
      k = k, kind = step_kinds[[fields[1, k] + 1]], type = array_types[[fields[2, k] + 1]],
      position = paste0("p", fields[3, k], "[l]"), code = fields[4, k],
      domain = array_types[[fields[5, k] + 1]], operands = fields[6:10, k]
    )
    if (step$kind == "operation") step$operation <- operations[[step$code + 1]]
    step
  })
}

#' @param step A list, from job_steps().
#' @return A character vector of C types, named by the step's arguments.
#' @noRd
step_parameters <- function(step) {
  types <- switch(step$kind,
    load = paste("global const", c_types[[step$type]], "*RESTRICT"),
    constant = c_types[[step$type]],
    view = c("position_t", rep("term_t", step$code)),
    operation = rep("position_t", step$operation$positional)
  )
  suffixes <- c("", paste0("_", seq_along(types)))[seq_along(types)]
  structure(types, names = paste0("a", step$k, suffixes, recycle0 = TRUE))
}

#' @param step A list, from job_steps().
#' @noRd
view_lines <- function(step) {
  digits <- paste0("a", step$k, "_", seq_len(step$code), recycle0 = TRUE)
  fill_in(c(
    "position_t p{k}[LANES];", "EACH_LANE {", paste0("  position_t rest = ", step$position, ";"),
    "  p{k}[l] = a{k};", paste0("  p{k}[l] += take_digit(&rest, ", digits, ");", recycle0 = TRUE),
    "}"
  ), c(k = step$k))
}

#' @param step A list, from job_steps().
#' @param steps A list of all the steps.
#' @param cpu A flag.
#' @noRd
operation_lines <- function(step, steps, cpu) {
  operation <- step$operation
  sources <- steps[step$operands[seq_len(operation$arity)]]
  is_constant <- vapply(sources, function(source) source$kind == "constant", NA)
  operands <- unlist(Map(function(source, type, constant) {
    converted(paste0(if (constant) "a" else "v", source$k, if (!constant) "[l]"), source$type, type)
  }, sources, operand_types(operation, step$domain), is_constant))
  fields <- c(i = step$position, n = paste0("a", step$k))
  assign <- function(fields, code = NULL) {
    each <- if (operation$weight > 8 && is.null(code)) "EACH_LANE_SLOWLY" else "EACH_LANE"
    value <- operation_code(operation, step$domain, step$type, operands, fields, code)
    paste0(each, " v", step$k, "[l] = ", value, ";")
  }
  lines <- if (cpu && !is.null(operation$builtin)) {
    c(vector_call_lines(step, operands), assign(c(fields, r = paste0("r", step$k, "[l]"))))
  } else {
    assign(fields)
  }
  if (!is.null(operation$shortcut) && is_constant[[2]]) {
    test <- operation_code(
      operation, step$domain, step$type, operands, NULL, operation$shortcut[[1]]
    )
    quick <- assign(fields, operation$shortcut[[2]])
    lines <- c(
      paste0("if (", test, ") {"), paste0("  ", quick), "} else {", paste0("  ", lines), "}"
    )
  }
  lines
}

#' PoCL's maths functions are several times as fast on vectors, but it makes none by itself
#' @param step A list, from job_steps().
#' @param operands A character vector: C for each operand in lane `l`.
#' @noRd
vector_call_lines <- function(step, operands) {
  operands <- operands[seq_len(step$operation$builtin_arity)]
  inputs <- paste0("x", step$k, "_", seq_along(operands))
  result <- paste0("r", step$k)
  builtin <- step$operation$builtin
  call <- paste0(builtin, "(", toString(paste0("VECTOR(", inputs, ")")), ")")
  c(
    paste0(c_types[[step$domain]], " ", toString(paste0(c(inputs, result), "[LANES]")), ";"),
    paste0("EACH_LANE ", inputs, "[l] = ", operands, ";"),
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

#' @param step A list, from job_steps().
#' @param steps A list of all the steps.
#' @param cpu A flag.
#' @noRd
step_lines <- function(step, steps, cpu) {
  declaration <- paste0(c_types[[step$type]], " v", step$k, "[LANES];")
  load <- if (step$position == "p0[l]") {
    "FIRST_LOAD(v{k}, a{k})"
  } else {
    "EACH_LANE v{k}[l] = a{k}[{p}];"
  }
  switch(step$kind,
    load = c(declaration, fill_in(load, c(k = step$k, p = step$position))),
    view = view_lines(step),
    operation = c(declaration, operation_lines(step, steps, cpu))
  )
}

#' @param steps A list, from job_steps().
#' @param cpu A flag.
#' @return The function that the templates call. Lanes past the end repeat the last element.
#' @noRd
evaluator_lines <- function(steps, cpu) {
  parameters <- unlist(lapply(steps, step_parameters))
  c(
    paste("#define PARAMETERS", paste0(parameters, " ", names(parameters), ",", collapse = " ")),
    paste("#define ARGUMENTS", paste0(names(parameters), ",", collapse = " ")),
    # Oclgrind cannot run what inlining makes of `restrict`.
    "#define RESTRICT", "static inline __attribute__((always_inline)) void",
    "evaluate(PARAMETERS position_t first, position_t step, position_t length, value_t *values) {",
    paste0("  ", c(
      "position_t p0[LANES];", "EACH_LANE p0[l] = min(first + l * step, length - 1);",
      unlist(lapply(steps, step_lines, steps, cpu)),
      paste0("EACH_LANE values[l] = v", length(steps), "[l];")
    )),
    "}", "#undef RESTRICT", "#define RESTRICT restrict"
  )
}

#' @param job A list, from job_describe() in C.
#' @return A character vector: the whole source.
#' @noRd
job_source <- function(job) {
  settings <- job_settings(job)
  steps <- job_steps(job)
  applied <- Filter(function(step) step$kind == "operation", steps)
  macros <- settings$macros
  template <- if (settings$template == "map") {
    kernel_file("array", "map.cl")
  } else {
    macros[c("VALUE_BITS", "MERGING", toupper(paste0("reduce_", settings$reducer)))] <-
      c(real_bits[[settings$type]], settings$template == "merge", 1)
    file <- if (settings$template == "across") "across.cl" else "along.cl"
    c(kernel_file("array", "reducers.h"), kernel_file("array", file))
  }
  domains <- vapply(applied, `[[`, "", "domain")
  c(
    math_source(lapply(applied, `[[`, "operation"), domains, codegen_target(job$context)$fp64), "",
    paste("#define", names(macros), macros), kernel_file("array", "lanes.h"),
    paste0("typedef ", c_types[[settings$type]], " value_t;"), "",
    if (length(steps)) evaluator_lines(steps, macros[["CPU"]] == 1), "",
    template
  )
}

#' @param job A list, from job_describe(). C code calls this.
#' @noRd
build_job <- function(job) {
  name <- if (job_settings(job)$template == "map") "map" else "reduce"
  build_generated(job_source(job), name, job$context)
}
