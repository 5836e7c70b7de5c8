# The C around a function's body: its parameters, and the operation or the kernel that calls it.

#' Give the parameters that an argument or a capture takes
#' @param input A list: its `type`, `form`, `rank` and `code`.
#' @return Character vector of C types, named by the parameters.
#' @noRd
input_parameters <- function(input) {
  type <- c_types[[input$type]]
  if (input$form == "scalar") {
    return(`names<-`(type, input$code))
  }
  suffixes <- c("", "_length", sprintf("_dim%d", seq_len(input$rank)))
  `names<-`(c(paste("global const", type, "*"), "long", rep("int", input$rank)), paste0(
    input$code, suffixes
  ))
}

#' Give the parameters that a function reads, as input_parameters() does
#' @param translation A list, from translate_function().
#' @param members Character vector: those of its state.
#' @noRd
read_parameters <- function(translation, members = translation$members) {
  key <- if ("source" %in% members) c(key_1 = "int", key_2 = "int", key_3 = "int")
  c(unlist(unname(lapply(c(translation$inputs, translation$captures), input_parameters))), key)
}

#' Tell whether a function's result is one number. That is stored through a private pointer, so that
#' it can be fused.
#' @param translation A list, from translate_function().
#' @noRd
has_one_value <- function(translation) {
  is.null(translation$result$members) && is.null(translation$result$size)
}

#' Write the first lines of the whole function, which set up its state
#' @param translation A list, as from translate_function(), that has no lines yet.
#' @param state Character vector, from state_types().
#' @noRd
whole_head <- function(translation, state) {
  space <- if (!has_one_value(translation) && !isTRUE(unit$has_private_results)) "global "
  results <- vapply(
    translation$leaves, function(leaf) paste0(space, c_types[[leaf$type]], " *", leaf$code), ""
  )
  own <- c(
    source = sprintf("r_source_%s((uint4)(key_1, key_2, key_3, 0), element)", translation$real),
    vectors = "{0}"
  )
  given <- state[setdiff(names(state), names(own))]
  own <- own[intersect(names(own), names(state))]
  parameters <- c(
    declared(read_parameters(translation, names(state))), "long element", "long count",
    sprintf("%s *%s", given, names(given)), results
  )
  c(
    "// Gives 0, or the number of what went wrong.", "static inline uint FUNCTION_body(",
    paste0("    ", parameters, c(rep(",", length(parameters) - 1), ") {")),
    sprintf("  %1$s own_%2$s = %3$s, *const %2$s = &own_%2$s;", state[names(own)], names(own), own)
  )
}

#' Write a function as an operation's source
#' @param translation A list, from translate_function(), that has one value and cannot fail.
#' @return Character vector: a function for function_operation().
#' @noRd
operation_source <- function(translation) {
  parameters <- c(read_parameters(translation), element = "long")
  type <- c_types[[translation$result$type]]
  c(
    translation$lines,
    paste0("static inline ", type, " FUNCTION(", toString(declared(parameters)), ") {"),
    paste0("  ", type, " value = 0;"),
    paste0("  FUNCTION_body(", toString(names(parameters)), ", 1, &value);"),
    "  return value;", "}", ""
  )
}

#' Give a function's lines with the names that they have outside an operation
#' @param translation A list, from translate_function().
#' @noRd
own_lines <- function(translation) {
  gsub("\\bFUNCTION_(vectors_t|[0-9]+)\\b", "compiled_\\1", gsub(
    "\\bFUNCTION_body\\b", "compiled", translation$lines
  ))
}

#' Give the number by which a function reports a failure, or 0 if it has none such
#' @param translation A list, from translate_function().
#' @param start String: how the message starts.
#' @noRd
number_of_problem <- function(translation, start) {
  c(base::which(startsWith(as.character(names(translation$problems)), start)), 0)[[1]]
}

#' Write the whole source of a kernel that stores a function's results
#' @param translation A list, from translate_function().
#' @param config A list: whether the device is a `cpu`, and has `fast_fp64`.
#' @noRd
kernel_source <- function(translation, config) {
  types <- read_parameters(translation)
  recycled <- names(types) %in% gathered(translation$inputs, "code")
  parameters <- declared(types)
  either <- "global const %1$s *%2$s, long %2$s_length, %1$s %2$s_value"
  parameters[recycled] <- sprintf(either, types, names(types))[recycled]
  arguments <- base::ifelse(
    recycled, sprintf("ARGUMENT(%1$s, %1$s_length, %1$s_value)", names(types)), names(types)
  )
  outputs <- gathered(translation$leaves, "code")
  output_types <- c_types[gathered(translation$leaves, "type")]
  parameters <- c(parameters[seq_along(types)], paste0("global ", output_types, " *", outputs))
  members <- setdiff(translation$members, c("source", "vectors"))
  further <- c(steps = "&own_steps", spare = "&spare", heap = "&heap", length = "&length")
  call <- function(targets) {
    paste0("compiled(", toString(c(arguments, "element", "count", further[members], targets)), ")")
  }
  steps <- if (has_one_value(translation)) {
    sprintf(
      "%1$s value = 0; problem = %2$s; %3$s[element] = value;", output_types, call("&value"),
      outputs
    )
  } else {
    paste0("problem = ", call(paste(outputs, "+ element")), ";")
  }
  state <- c(
    steps = paste(
      if (counter_type(translation$max_steps) == "long") "long" else "int", "own_steps = steps;"
    ),
    heap = "r_heap_t heap = r_heap(cells, n_cells, size);"
  )
  steps <- paste(c(state[intersect(names(state), members)], steps), collapse = " ")
  fp64 <- config$fast_fp64 || translation$real == "double" || any(grepl("double", types))
  has_heap <- "heap" %in% members
  c(
    math_source(translation$uses$rows, translation$uses$domains, fp64, config$cpu), "",
    paste("#define CPU", +config$cpu), if (has_heap) kernel_file("compile", "heap.h"),
    own_lines(translation),
    paste("#define PARAMETERS", paste0(parameters, ",", collapse = " ")),
    paste("#define CALL", steps),
    paste("#define N_PROBLEMS", length(translation$problems)),
    paste("#define OUT_OF_STEPS", number_of_problem(translation, "its loops took more than")),
    paste("#define OUT_OF_SPARE", number_of_problem(translation, out_of_spare$words)),
    paste("#define HAS_LOCAL_VECTORS", +(translation$private_elements > 0 || has_heap)),
    kernel_file("compile", "run.cl")
  )
}
