# Writes the C functions through which a kernel gets its fused operands, and applies its epilogue.

#' Write the functions that a variant's kernel calls
#' @param variant A list of the `steps`, of the one or two that are its `results`, and of whether it
#'   is for a `cpu`.
#' @param kernel Character vector: the lines of its kernel's file.
#' @param functions A list, as for operation_lines().
#' @noRd
evaluator_lines <- function(variant, kernel, functions) {
  steps <- numbered_steps(variant)
  is_placed <- any(grepl("evaluate_at(", kernel, fixed = TRUE))
  c(
    parameter_macros(steps),
    # Oclgrind cannot run what inlining makes of `restrict`.
    "#define RESTRICT",
    (if (is_placed) placed_lines else strided_lines)(variant, steps, functions),
    "#undef RESTRICT", "#define RESTRICT restrict"
  )
}

#' Write a function that works out some steps
#' @param name String: its name.
#' @param parameters Character vector: those of its own, before its outputs.
#' @param lines Character vector: its body, up to where it gives its outputs.
#' @param results A list of steps, named by the outputs that get their values.
#' @noRd
step_function <- function(name, parameters, lines, results) {
  types <- vapply(results, function(step) c_types[[step$type]], "")
  outputs <- paste0(types, " *", names(results))
  c(
    "static inline __attribute__((always_inline)) void",
    paste0(name, "(FUSED_PARAMETERS ", toString(c(parameters, outputs)), ") {"),
    paste0("  ", c(
      lines, paste0("EACH_LANE ", names(results), "[l] = v", vapply(results, `[[`, 0L, "k"), "[l];")
    )),
    "}"
  )
}

#' Write `evaluate()`, whose lanes are evenly spaced. Those past the end repeat the last element.
#' @param variant,functions As for evaluator_lines().
#' @param steps A list: its numbered steps.
#' @noRd
strided_lines <- function(variant, steps, functions) {
  lines <- c(
    "position_t p0[LANES];", "EACH_LANE p0[l] = min(first + l * step, length - 1);",
    unlist(lapply(steps, step_lines, steps, variant$cpu, functions))
  )
  results <- steps[variant$results]
  names(results) <- c("values", "others")[seq_along(results)]
  step_function("evaluate", paste("position_t", c("first", "step", "length")), lines, results)
}

#' Write `evaluate_at()`, which takes a position for each lane, and an epilogue's `finish_at()`
#'
#' That takes a single position, except on a CPU.
#' @param variant,steps,functions As for strided_lines().
#' @noRd
placed_lines <- function(variant, steps, functions) {
  steps <- lapply(steps, `[[<-`, "is_linear", FALSE)
  with_lanes <- function(count) c("#undef LANES", paste("#define LANES", count))
  write <- function(name, result, parameters) {
    own <- steps_behind(result, steps)
    weight <- sum(unlist(lapply(own, function(step) step$operation$weight)))
    lines <- unlist(lapply(own, step_lines, steps, variant$cpu, functions))
    c(
      # A kernel chooses by this whether to unroll its calls.
      paste0("#define ", toupper(name), "_WEIGHT ", weight),
      step_function(paste0(name, "_at"), c(
        "const position_t *p0", parameters
      ), lines, list(values = result))
    )
  }
  results <- steps[variant$results]
  given <- Find(function(step) step$kind == "given", steps)
  c(write("evaluate", results[[1]], NULL), if (!is.null(given)) c(
    paste("#define result_t", c_types[[results[[2]]$type]]),
    with_lanes(if (variant$cpu) variant$lanes else 1),
    write("finish", results[[2]], paste("const", c_types[[given$type]], "*given")),
    with_lanes(variant$lanes)
  ))
}

#' List a step and all that it needs, in order
#' @param last A list: that step.
#' @param steps A list: all the steps.
#' @noRd
steps_behind <- function(last, steps) {
  is_needed <- seq_along(steps) == last$k
  for (step in rev(steps)) {
    if (is_needed[[step$k]]) is_needed[c(step$operands, step$position)] <- TRUE
  }
  steps[is_needed]
}
