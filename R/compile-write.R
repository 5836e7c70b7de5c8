# The last pass: writes the functions as C.
#
# Each gives 0, or the number of what went wrong. The messages stay on the host. All functions get
# pointers to the element's *state*, such as its steps and its random stream. There is no recursion,
# so that also has the arrays on the heap, which keep their room from one call to the next. In one
# struct, the state makes a loop of draws a third slower on NVIDIA's GPUs.
#
# Every variable is declared at the top. NVIDIA's compiler makes a slow loop of a block that has
# variables of its own and several ways out.

# A function with several calls and more instructions than this is not inlined.
max_inlined_instructions <- 2000

#' Make a name of the user's fit to start one in C. A suffix keeps it from any of OpenCL's.
#' @param name Character vector.
#' @noRd
c_stem <- function(name) {
  stem <- substr(gsub("[^A-Za-z0-9]+", "_", name, useBytes = TRUE), 1, 30)
  paste0(base::ifelse(grepl("^[A-Za-z]", stem), "", "r"), stem)
}

#' Write a constant
#' @param x One R number or flag.
#' @param type String: its variable's type.
#' @noRd
constant_code <- function(x, type) {
  if (is_pair(type)) {
    parts <- vapply(c(Re(x), Im(x)), constant_code, "", part_types[[type]])
    return(paste0("((", c_types[[type]], ")(", toString(parts), "))"))
  }
  text <- if (is.na(x) && !is.nan(x)) {
    paste0("NA_", if (is_real(type)) type else "int")
  } else if (is_real(type)) {
    real_literal(x, type)
  } else {
    sprintf("%.0f%s", as.double(x), if (type == "long") "L" else "")
  }
  if (startsWith(text, "-") || startsWith(text, "(")) paste0("(", text, ")") else text
}

#' Write a real constant
#' @param x Number.
#' @param type String: a real type.
#' @noRd
real_literal <- function(x, type) {
  x <- overflowed(x, type)
  if (!is.finite(x)) {
    return(paste0("(", type, ")", sub("INF", "INFINITY", toupper(x), fixed = TRUE)))
  }
  text <- sprintf("%.15g", x)
  # R's own reading of decimals is not exact, so only short ones are trusted.
  if (as.double(text) != x || nchar(text) > 12) text <- sprintf("%.17g", x)
  paste0(text, if (!grepl("[.e]", text)) ".0", if (type == "float") "f")
}

#' Give the types in C of some variables, or of their elements
#' @param ids Integer vector.
#' @noRd
c_types_of <- function(ids) {
  types <- c(c_types, long = "long", key = "uint4", running = paste0("r_running_t_", unit$real))
  unname(types[unit$types[ids]])
}

#' Name the variables that some functions use
#' @param ids Integer vector: those variables.
#' @return Character vector, by variable. A constant has its value.
#' @noRd
variable_names <- function(ids) {
  ids <- sort(ids)
  names <- character(unit$n_variables)
  stems <- unit$stems[ids]
  names[ids] <- base::ifelse(
    is.na(stems), paste0("t", seq_along(ids)), paste0(c_stem(stems), "_v", seq_along(ids))
  )
  given <- ids[!is.na(unit$names[ids])]
  names[given] <- unit$names[given]
  for (id in ids[unit$roles[ids] == "constant"]) {
    names[[id]] <- constant_code(unit$known[[id]], variable_type(id))
  }
  names
}

#' Write all functions of a unit
#' @param functions A list, from metered_function(). The last is the whole function.
#' @param head A function that gives the first lines of that one, given the types of the state.
#' @return A list of the `lines`, the `problems` that they may report, the files that they `need`,
#'   the state's `members`, and the `private_elements` of all arrays.
#' @noRd
written_functions <- function(functions, head) {
  instructions <- lapply(functions, function(fun) all_instructions(fun$code))
  ids <- Map(function(fun, own) {
    unique(placed_variables(
      fun, c(gathered(own, "out"), gathered(own, "args"), fun$parameters, fun$free, fun$results)
    ))
  }, functions, instructions)
  instructions <- unlist(instructions, recursive = FALSE)
  state <- state_types(
    unique(gathered(instructions, "code")), Inf %in% unit$capacities[unlist(ids)]
  )
  writer <- list2env(list(
    all_names = variable_names(unique(unlist(ids))), problems = list(), functions = functions,
    private_elements = 0, heap_arrays = character(), state = state
  ))
  bodies <- Map(function_lines, functions, ids, seq_along(functions), list(writer))
  arrays <- if ("vectors" %in% names(state)) {
    c(
      "typedef struct {", sprintf("  r_vector_t %s;", unique(writer$heap_arrays)),
      "} FUNCTION_vectors_t;", ""
    )
  }
  last <- length(bodies)
  list(
    lines = c(arrays, unlist(bodies[-last]), head(state), bodies[[last]]), members = names(state),
    problems = writer$problems, needs = unique(gathered(instructions, "needs")),
    private_elements = writer$private_elements
  )
}

#' Give the parts of the state that some code uses
#' @param code Character vector: that of its instructions.
#' @param has_heap Flag: whether it has arrays on the heap.
#' @return Character vector of C types, named by the parts.
#' @noRd
state_types <- function(code, has_heap) {
  types <- c(
    steps = if (counter_type() == "long") "long" else "int", spare = "float", length = "uint",
    source = paste0("r_source_t_", unit$real), heap = "r_heap_t", vectors = "FUNCTION_vectors_t"
  )
  has <- function(mark) any(grepl(mark, code, fixed = TRUE))
  types[c(has("*steps"), has("*spare"), has("*length"), has("source"), has_heap, has_heap)]
}

#' Write declarations
#' @param types Character vector of C types, named by what they declare.
#' @noRd
declared <- function(types) {
  paste0(types, base::ifelse(endsWith(as.character(types), "*"), "", " "), names(types))
}

#' Write one function. The whole function has no first lines yet.
#' @param fun A list, from metered_function().
#' @param ids Integer vector: the places of its variables.
#' @param number Number: its own among the functions.
#' @param writer An environment: what all functions share.
#' @noRd
function_lines <- function(fun, ids, number, writer) {
  is_whole <- number == length(writer$functions)
  names <- writer$all_names
  passed <- passed_variables(fun)
  own <- setdiff(ids, c(passed, fun$results))
  own <- own[unit$roles[own] != "constant" & unit$types[own] != "label" & is.na(unit$names[own])]
  capacities <- unit$capacities[own]
  on_heap <- own[base::which(capacities == Inf)]
  if (any(unit$types[on_heap] %in% pair_types)) {
    fail(
      "unsupported",
      "Cannot compile the function: it stores a vector of complex numbers that may have more than ",
      max_private_length, ". Keep the real and the imaginary parts in two vectors."
    )
  }
  writer$heap_arrays <- c(writer$heap_arrays, names[on_heap])
  writer$private_elements <- writer$private_elements + sum(capacities[is.finite(capacities)])
  head <- if (!is_whole) function_head(fun, number, names, writer$state)
  declarations <- declaration_lines(setdiff(own, on_heap), names)
  names[on_heap] <- paste0("vectors->", names[on_heap])
  by_pointer <- fun$results[!is.finite(unit$capacities[fun$results])]
  names[by_pointer] <- paste0("(*", names[by_pointer], ")")
  writer$names <- names[placed_variables(fun, seq_along(names))]
  writer$has_calls <- FALSE
  lines <- code_lines(fun$code, "  ", writer)
  c(head, if (writer$has_calls) "  uint problem;", declarations, lines, "  return 0;", "}", "")
}

#' List the variables that the callers of a function pass
#' @param fun A list, from add_function().
#' @param args Integer vector: what a call has for those. A variable that is constant by now is left
#'   out.
#' @noRd
passed_variables <- function(fun, args = c(fun$parameters, fun$free)) {
  args[unit$roles[c(fun$parameters, fun$free)] != "constant"]
}

#' Write the first line of a function that others call
#' @param fun,number As for function_lines().
#' @param names Character vector, from variable_names().
#' @param state Character vector, from state_types().
#' @noRd
function_head <- function(fun, number, names, state) {
  passed <- passed_variables(fun)
  # A scalar, a private array, one from outside, or one on the heap.
  kind <- function(ids) base::match(unit$capacities[ids], c(NA, -1, 0, Inf), nomatch = 2L)
  write <- function(forms, ids) {
    types <- Map(
      function(form, type) sub("T", type, form, fixed = TRUE), forms[kind(ids)], c_types_of(ids)
    )
    paste0(unlist(types), names[ids], recycle0 = TRUE)
  }
  parameters <- c(
    sprintf("%s *%s", state, names(state)),
    write(c("T ", "const T *", "global const T *", "r_vector_t "), passed),
    write(c("T *", "T *", "", "r_vector_t *"), fun$results)
  )
  is_inlined <- fun$calls == 1 || fun$tally$size <= max_inlined_instructions
  attribute <- if (is_inlined) {
    "inline __attribute__((always_inline))"
  } else {
    "__attribute__((noinline))"
  }
  c(paste("static", attribute), paste0(
    "uint FUNCTION_", number, "(", toString(if (length(parameters)) parameters else "void"), ") {"
  ))
}

#' Write the declarations of a function's own variables
#' @param ids Integer vector: those.
#' @param names Character vector, from variable_names().
#' @noRd
declaration_lines <- function(ids, names) {
  capacities <- unit$capacities[ids]
  declarators <- base::ifelse(
    is.na(capacities), names[ids], sprintf("%s[%.0f]", names[ids], capacities)
  )
  by_type <- split(as.character(declarators), c_types_of(ids))
  unlist(lapply(names(by_type), function(type) {
    lines <- split(by_type[[type]], (seq_along(by_type[[type]]) - 1) %/% 10)
    paste0("  ", type, " ", vapply(lines, toString, ""), ";")
  }))
}

#' Fill in the fields of an instruction's code
#' @param code String.
#' @param names Character vector: its arguments.
#' @noRd
filled_code <- function(code, names) {
  parts <- translated[[code]]
  if (is.null(parts)) {
    texts <- strsplit(paste0(code, "{0}"), "\\{[0-9]+\\}")[[1]]
    parts <- translated[[code]] <- list(texts = texts, fields = field_numbers(code))
  }
  paste0(parts$texts, c(names[parts$fields], ""), collapse = "")
}

#' Write instructions
#' @param code A list of them.
#' @param indent String.
#' @param writer An environment, with the `names` of the variables in this function.
#' @noRd
code_lines <- function(code, indent, writer) {
  names <- writer$names
  unlist(lapply(code, function(one) {
    args <- names[one$args]
    out <- names[one$out]
    if (!is.null(one$body)) {
      return(block_lines(one, args, out, indent, writer))
    }
    paste0(indent, switch(one$op,
      compute = ,
      effect = paste0(if (length(out)) paste0(out, " = "), filled_code(one$code, args), ";"),
      load = paste0(out, " = ", element_code(one$args[[1]], args[[1]], args[[2]]), ";"),
      store = paste0(element_code(one$out, out, args[[1]], args[[2]]), ";"),
      fail = paste0(
        "if (", filled_code(one$code, args), ") return ", problem_number(one$problem, writer), ";"
      ),
      jump = paste0("goto ", out, ";"),
      call = call_line(one, writer)
    ))
  }))
}

#' Write an instruction that has others inside it
#' @param one A list: the instruction.
#' @param args,out Character vectors: its variables.
#' @param indent,writer As for code_lines().
#' @noRd
block_lines <- function(one, args, out, indent, writer) {
  if (one$op == "region") {
    return(c(code_lines(one$body, indent, writer), paste0(indent, args, ":;")))
  }
  body <- code_lines(one$body, paste0(indent, "  "), writer)
  other <- code_lines(one$other, paste0(indent, "  "), writer)
  head <- switch(one$op,
    each = sprintf("for (%1$s = 0; %1$s < %2$s; %1$s++)", out, args),
    loop = "for (;;)",
    sprintf(if (is.null(body)) "if (!(%s))" else "if (%s)", filled_code(one$code, args))
  )
  has_else <- !is.null(body) && !is.null(other)
  c(
    if (!is.null(one$unrolling)) paste0(indent, "#pragma unroll ", one$unrolling),
    paste0(indent, head, " {"),
    body, if (has_else) paste0(indent, "} else {"), other, paste0(indent, "}")
  )
}

#' Write the read or the assignment of an array's element
#' @param array Number: its variable.
#' @param name,at Strings: C for it and for the offset.
#' @param value String: C for what is assigned, or `NULL`.
#' @noRd
element_code <- function(array, name, at, value = NULL) {
  if (unit$capacities[[array]] < Inf) {
    return(paste0(name, "[", at, "]", if (!is.null(value)) paste0(" = ", value)))
  }
  cell <- sprintf("CELL(%s, %s)", name, at)
  type <- toupper(c_types_of(array))
  if (is.null(value)) {
    sprintf("%s_OF_CELL(%s)", type, cell)
  } else {
    sprintf("%s = CELL_OF_%s(%s)", cell, type, value)
  }
}

#' Write a call
#' @param one A list: the instruction.
#' @param writer As for code_lines().
#' @noRd
call_line <- function(one, writer) {
  names <- writer$names
  outs <- paste0(base::ifelse(is.finite(unit$capacities[one$out]), "", "&"), names[one$out])
  args <- c(
    names(writer$state), names[passed_variables(writer$functions[[one$callee]], one$args)], outs
  )
  writer$has_calls <- TRUE
  sprintf("if ((problem = FUNCTION_%d(%s)) != 0) return problem;", one$callee, toString(args))
}

#' Give the number by which the device reports a failure
#' @param problem A list, from new_problem().
#' @param writer As for code_lines(). Its `problems` are named by their messages.
#' @noRd
problem_number <- function(problem, writer) {
  text <- problem_text(problem)
  number <- base::match(text, names(writer$problems))
  if (is.na(number)) {
    writer$problems <- c(writer$problems, `names<-`(list(list(lesson = problem$lesson)), text))
  }
  if (is.na(number)) length(writer$problems) else number
}
