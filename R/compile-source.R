# Translates a whole function, and writes the C around its body.

#' @param fun A function.
#' @param inputs A list: for each argument that is given, as a capture has them, its `type` and
#'   `form`. A matrix with a `margin` stands for each of its rows or columns, and says whether
#'   each `is_empty`.
#' @param real A string.
#' @param max_steps A number.
#' @return A list: the function's `lines`, whose name is `FUNCTION`; what it `uses` of the maths
#'   files; its `inputs`, `captures` and `guards`; the `result` and its `leaves`; the `problems`
#'   that it may report; and among them its `budget_problem`, with `max_steps`; its
#'   `private_elements`; its `work`, from work_counter(); and whether it `draws`, `has_budget`,
#'   `has_spare`, `has_loops` and `may_spill`.
#' @noRd
translate_function <- function(fun, inputs, real, max_steps) {
  unit <- new_unit(real, max_steps)
  unit$has_empty_input <- any(vapply(inputs, function(input) isTRUE(input$is_empty), NA))
  for (k in seq_along(inputs)) inputs[[k]]$code <- paste0(c_stem(names(inputs)[[k]]), "_a", k)
  repeat {
    start_pass(unit)
    note_needs(unit, NULL, "integer")
    result <- list2env(list(is_result = TRUE, is_private = TRUE), new_variable(unit, "result"))
    arguments <- lapply(inputs, argument_value, unit)
    inline(list(kind = "function", fun = fun), arguments, unit, storer(result, unit))
    if (unit$is_settled) break
  }
  # A function that always stops has no result either, but is no mistake.
  has_result <- !is.null(result$has_form) || !is.null(result$members)
  if (!has_result && any(endsWith(unit$problems, "where a value is needed"))) {
    unit$expression <- body(fun)
    refuse(unit, "it gives no value. End it with a number, a vector or a list.")
  }
  translation <- c(
    mget(c("captures", "guards", "problems", "has_budget", "has_spare", "max_steps", "real"), unit),
    list(
      draws = unit$n_draws > 0, inputs = inputs, result = result_form(result, unit),
      private_elements = private_elements(unit), budget_problem = unit$budget_problem,
      work = work_counter(unit), has_loops = length(unit$loops) > 0,
      uses = list(rows = unname(unit$rows), domains = unit$domains)
    )
  )
  translation$may_spill <- translation$private_elements > max_unspilled_elements
  translation$leaves <- result_leaves(translation$result)
  c(translation, list(lines = function_lines(translation, unit)))
}

#' @param input A list.
#' @param unit An environment.
#' @noRd
argument_value <- function(input, unit) {
  if (is.null(input$margin)) {
    return(input_value(input, unit))
  }
  whole <- input_value(input, unit)
  rows <- whole$dim[[1]]$code
  template <- if (input$margin == 1) "(element + (long)%s * %s)" else "(%s + element * %s)"
  element <- function(at) whole$element(sprintf(template, at, rows))
  length <- if (input$is_empty) literal(0L, unit) else whole$dim[[3 - input$margin]]
  lazy_vector(whole$type, length, element, names = input$labels)
}

#' @param variable,unit Environments.
#' @return A list of its `code`, `type`, `size` and `names`; or of its `members`, which are such
#'   lists.
#' @noRd
result_form <- function(variable, unit) {
  if (!is.null(variable$members)) {
    return(list(members = lapply(variable$members, result_form, unit)))
  }
  type <- unit$facts[[variable$key]]$type %||% "logical"
  list(code = variable$code, type = type, size = variable$size, names = variable$names)
}

#' @param result A list, from result_form().
#' @return A list of those that are not lists.
#' @noRd
result_leaves <- function(result) {
  if (is.null(result$members)) {
    list(result)
  } else {
    do.call(c, unname(lapply(result$members, result_leaves)))
  }
}

#' @param translation A list, as from translate_function().
#' @return A character vector of C types, named by what the function reads.
#' @noRd
read_parameters <- function(translation) {
  key <- if (translation$draws) c(key_1 = "int", key_2 = "int", key_3 = "int")
  c(unlist(unname(lapply(c(translation$inputs, translation$captures), input_parameters))), key)
}

#' @param types A character vector of C types, named by parameters.
#' @noRd
declared <- function(types) {
  paste0(types, base::ifelse(endsWith(as.character(types), "*"), "", " "), names(types))
}

#' One result is stored through a private pointer, so that it can be fused
#' @param translation A list, as from translate_function().
#' @noRd
has_one_value <- function(translation) {
  is.null(translation$result$members) && is.null(translation$result$size)
}

#' @param translation A list, as from translate_function(), without its `lines`.
#' @param unit An environment.
#' @noRd
function_lines <- function(translation, unit) {
  leaves <- translation$leaves
  space <- if (!has_one_value(translation)) "global "
  results <- vapply(leaves, function(leaf) paste0(space, c_types[[leaf$type]], " *", leaf$code), "")
  parameters <- c(
    declared(read_parameters(translation)), "long element", "long count",
    if (unit$has_budget) paste(counter_type(unit), "steps"), if (unit$has_spare) "float spare",
    if (translation$may_spill) "global long *spill", results
  )
  real <- unit$real
  c(
    "// Gives 0, or the number of what went wrong.",
    "static inline uint FUNCTION_body(",
    paste0("    ", parameters, c(rep(",", length(parameters) - 1), ") {")),
    if (translation$draws) {
      sprintf(
        "  r_source_t_%1$s source = r_source_%1$s((uint4)(key_1, key_2, key_3, 0), element);", real
      )
    },
    declarations(unit, translation$may_spill), unit$lines, "  return 0;", "}"
  )
}

#' @param translation A list, from translate_function(), that has one value and cannot fail.
#' @return A character vector: a function for function_operation().
#' @noRd
operation_source <- function(translation) {
  parameters <- c(read_parameters(translation), element = "long")
  type <- c_types[[translation$result$type]]
  c(
    translation$lines, "",
    paste0("static inline ", type, " FUNCTION(", toString(declared(parameters)), ") {"),
    paste0("  ", type, " value = 0;"),
    paste0("  FUNCTION_body(", toString(names(parameters)), ", 1, &value);"),
    "  return value;", "}", ""
  )
}

#' @param translation A list, from translate_function().
#' @param config A list: whether the device is a `cpu` or from `nvidia`, and has `fast_fp64`.
#' @return A character vector: the whole source of a kernel that stores its results.
#' @noRd
kernel_source <- function(translation, config) {
  types <- read_parameters(translation)
  codes <- vapply(translation$inputs, `[[`, "", "code")
  forms <- vapply(translation$inputs, `[[`, "", "form")
  recycled <- names(types) %in% codes[forms == "scalar"]
  parameters <- declared(types)
  either <- "global const %1$s *%2$s, long %2$s_length, %1$s %2$s_value"
  parameters[recycled] <- sprintf(either, types, names(types))[recycled]
  arguments <- base::ifelse(
    recycled, sprintf("ARGUMENT(%1$s, %1$s_length, %1$s_value)", names(types)), names(types)
  )
  leaves <- translation$leaves
  outputs <- vapply(leaves, `[[`, "", "code")
  parameters <- c(
    parameters, paste0("global ", c_types[vapply(leaves, `[[`, "", "type")], " *", outputs)
  )
  further <- c(
    "element", "count", if (translation$has_budget) "steps", if (translation$has_spare) "spare",
    if (translation$may_spill) "0"
  )
  if (spills(translation, config)) {
    parameters <- c(parameters, "global long *spill")
    stride <- sprintf("%.0fL", translation$private_elements)
    further[[length(further)]] <- paste("spill + get_global_id(0) *", stride)
  }
  call <- function(targets) {
    paste0("FUNCTION_body(", toString(c(arguments, further, targets)), ")")
  }
  steps <- if (has_one_value(translation)) {
    sprintf(
      "%1$s value = 0; problem = %2$s; %3$s[element] = value;", c_types[[leaves[[1]]$type]],
      call("&value"), outputs
    )
  } else {
    paste0("problem = ", call(paste(outputs, "+ element")), ";")
  }
  number_of <- function(problem) c(which(translation$problems == problem), 0)[[1]]
  lines <- c(
    if (translation$may_spill) {
      c(paste("#define SPILLS", +spills(translation, config)), kernel_file("compile", "spill.h"))
    },
    translation$lines, "", paste("#define PARAMETERS", paste0(parameters, ",", collapse = " ")),
    paste("#define CALL", steps), paste("#define N_PROBLEMS", length(translation$problems)),
    paste("#define OUT_OF_STEPS", number_of(translation$budget_problem)),
    paste("#define OUT_OF_SPARE", number_of(out_of_spare)),
    paste("#define HAS_LOCAL_VECTORS", +(translation$private_elements > 0)),
    paste("#define CPU", +config$cpu), kernel_file("compile", "run.cl")
  )
  fp64 <- config$fast_fp64 || translation$real == "double" || any(grepl("double", types))
  c(
    math_source(translation$uses$rows, translation$uses$domains, fp64, config$cpu), "",
    gsub("\\bFUNCTION_body", "compiled", lines)
  )
}

#' Tell whether a function's local vectors must lie in device memory
#'
#' CPUs and NVIDIA's GPUs have room for them, and reach them faster, in private memory.
#' @param translation,config As for kernel_source().
#' @noRd
spills <- function(translation, config) {
  translation$may_spill && !config$cpu && !config$nvidia
}
