# Turns the plan of a graph, from src/array/plan.c, into a kernel. Step k's values are the array
# `vk`, or `pk` if they are positions, and its arguments start with `ak`.

step_kinds <- c("load", "constant", "view", "operation", "gather", "table")

#' @param job A list, from job_describe() in C.
#' @noRd
job_steps <- function(job) {
  fields <- matrix(as.integer(job$steps), 6 + most_operands)
  lapply(seq_len(ncol(fields)), function(k) {
    step <- list(
      k = k, kind = step_kinds[[fields[1, k] + 1]], type = array_types[[fields[2, k] + 1]],
      position = paste0("p", fields[3, k], "[l]"), code = fields[4, k],
      domain = array_types[[fields[5, k] + 1]], operands = fields[5 + 1:most_operands, k]
    )
    if (step$kind == "operation") {
      step$operation <- operation_at(step$code + 256 * fields[6 + most_operands, k] + 1)
    }
    step
  })
}

#' @param step A list, from job_steps().
#' @return A character vector of C types, named by the step's arguments.
#' @noRd
step_parameters <- function(step) {
  types <- switch(step$kind,
    load = paste("global const", c_types[[step$type]], "*RESTRICT"),
    table = c(paste("global const", c_types[[step$type]], "*RESTRICT"), "position_t"),
    gather = "position_t",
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
  operands <- as.character(Map(operand_code, sources, operand_types(operation, step$domain)))
  fields <- c(i = step$position, n = paste0("a", step$k))
  assign <- function(fields, code = NULL) {
    each <- if (operation$weight > 8 && is.null(code)) "EACH_LANE_SLOWLY" else "EACH_LANE"
    value <- operation_code(operation, step$domain, step$type, operands, fields, code)
    paste0(each, " v", step$k, "[l] = ", value, ";")
  }
  lines <- if (operation$paired) {
    pair_lines(step, operands)
  } else if (cpu && !is.null(operation$builtin)) {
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

#' @param step A list, from job_steps().
#' @param type A string: the type that it is wanted in.
#' @return C for its value in lane `l`.
#' @noRd
operand_code <- function(step, type) {
  code <- switch(step$kind,
    constant = "a{k}",
    table = "a{k}, a{k}_1",
    "v{k}[l]"
  )
  converted(fill_in(code, c(k = step$k)), step$type, type)
}

#' Elements 2j and 2j + 1 are the halves of pair j, which neighbouring lanes work out once
#' @param step A list, from job_steps().
#' @param operands A character vector: C for each operand, which are constants.
#' @noRd
pair_lines <- function(step, operands) {
  pair <- operation_code(step$operation, step$domain, step$type, operands, c(i = "{p}[l] / 2"))
  fill_in(c(
    paste0(c_types[[step$type]], "2 pair{k};"),
    "EACH_LANE {",
    paste0("  if (l % 2 == 0 || {p}[l] / 2 != {p}[l & ~1] / 2) pair{k} = ", pair, ";"),
    "  v{k}[l] = {p}[l] % 2 ? pair{k}.y : pair{k}.x;",
    "}"
  ), c(k = step$k, p = sub("[l]", "", step$position, fixed = TRUE)))
}

#' @param step A list, from job_steps().
#' @param index A list: the step that gives its positions, from 1.
#' @noRd
gather_lines <- function(step, index) {
  test <- if (index$type == "double") "{v} >= 1 && {v} <= a{k}" else "{v} >= 1 && (uint){v} <= a{k}"
  fill_in(
    c("position_t p{k}[LANES];", paste("EACH_LANE p{k}[l] =", test, "? (position_t){v} - 1 : 0;")),
    c(k = step$k, v = operand_code(index, index$type))
  )
}

#' PoCL's maths functions are several times as fast on vectors, but it makes none by itself
#' @param step A list, from job_steps().
#' @param operands A character vector: C for each operand in lane `l`.
#' @noRd
vector_call_lines <- function(step, operands) {
  operands <- builtin_inputs(step$operation, operands)
  inputs <- paste0("x", step$k, "_", seq_along(operands))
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
    gather = gather_lines(step, steps[[step$operands[[1]]]]),
    operation = c(declaration, operation_lines(step, steps, cpu))
  )
}

#' @param steps A list, from job_steps().
#' @param results A numeric vector: the one or two steps whose values are wanted.
#' @param cpu A flag.
#' @return The function that the templates call. Lanes past the end repeat the last element.
#' @noRd
evaluator_lines <- function(steps, results, cpu) {
  outputs <- c("values", "others")[seq_along(results)]
  types <- vapply(steps[results], function(step) c_types[[step$type]], "")
  parameters <- unlist(lapply(steps, step_parameters))
  c(
    paste("#define PARAMETERS", paste0(parameters, " ", names(parameters), ",", collapse = " ")),
    paste("#define ARGUMENTS", paste0(names(parameters), ",", collapse = " ")),
    # Oclgrind cannot run what inlining makes of `restrict`.
    "#define RESTRICT", "static inline __attribute__((always_inline)) void",
    "evaluate(PARAMETERS position_t first, position_t step, position_t length,",
    paste0("         ", toString(paste0(types, " *", outputs)), ") {"),
    paste0("  ", c(
      "position_t p0[LANES];", "EACH_LANE p0[l] = min(first + l * step, length - 1);",
      unlist(lapply(steps, step_lines, steps, cpu)),
      paste0("EACH_LANE ", outputs, "[l] = v", results, "[l];")
    )),
    "}", "#undef RESTRICT", "#define RESTRICT restrict"
  )
}

#' @param job A list, from job_describe() in C.
#' @return A character vector: the whole source.
#' @noRd
job_source <- function(job) {
  words <- strsplit(job$template, " ", fixed = TRUE)[[1]]
  steps <- job_steps(job)
  type <- array_types[[job$settings[[6]] + 1]]
  results <- job$settings[7:8][job$settings[7:8] > 0]
  wide_totals <- job$settings[[10]] == 1
  macros <- c(
    paste("WIDE_TOTALS", +wide_totals),
    paste(c("WIDE", "CPU", "LANES", "ADJACENT", "GROUP_ITEMS"), job$settings[1:5]),
    paste("value_t", c_types[[type]]), paste("VALUE_BITS", real_bits[[type]]),
    sub("=", " ", sub("^(\\w+)$", "\\1=1", words[-(1:2)]))
  )
  applied <- Filter(function(step) step$kind == "operation", steps)
  rows <- lapply(applied, `[[`, "operation")
  inner <- function(name) do.call(c, lapply(rows, function(row) row$uses[[name]]))
  domains <- c(vapply(applied, `[[`, "", "domain"), inner("domains"))
  c(
    math_source(c(rows, inner("rows")), domains, wide_totals || "double" %in% domains), "",
    unlist(unique(lapply(rows, `[[`, "source"))),
    paste("#define", macros), kernel_file("array", "lanes.h"), "",
    if (length(steps)) evaluator_lines(steps, results, job$settings[[2]] == 1), "",
    kernel_file(
      sub(".", "array", dirname(words[[1]]), fixed = TRUE), paste0(basename(words[[1]]), ".cl")
    )
  )
}

#' @param job A list, from job_describe(). C code calls this.
#' @return A kernel's handle, or `FALSE` for one that is OPTIONAL and does not build.
#' @noRd
build_job <- function(job) {
  words <- strsplit(job$template, " ", fixed = TRUE)[[1]]
  tryCatch(
    build_generated(job_source(job), words[[2]], job$context),
    ropencl_build_error = function(error) if ("OPTIONAL" %in% words) FALSE else stop(error)
  )
}
