# Takes a whole function through the passes, from its arguments to its results.

# The longest array in private memory, and the most elements of all those. A CPU's driver keeps them
# on its stack, and AMD's older GPUs allow 131,056 bytes for all of a work-item's variables.
max_private_length <- 256
max_private_elements <- 8192

#' Translate a function
#' @param fun A function.
#' @param inputs Named list: the `type` of each argument that is given, or its `strings`.
#' @param settings A list: the `real` type to compute in, `max_steps`, the `lessons` so far,
#'   whether the function `is_applied`, so that it may give any matrix, whether that
#'   `keeps_shape`, and whether it `has_private_results`.
#' @return A list that has none of the user's environments: see translation_of().
#' @noRd
translate_function <- function(fun, inputs, settings) {
  attempt <- function(pins_branches, private_length = max_private_length) {
    more <- list(pins_branches = pins_branches, max_private_length = private_length, places = list(
      environment(fun)
    ))
    translation <- with_unit(c(settings, more), translation_of(fun, inputs))
    if (translation$private_elements <= max_private_elements) {
      translation
    } else {
      attempt(pins_branches, private_length %/% 16)
    }
  }
  tryCatch(
    # What is refused may be in a branch that a variable from outside rules out.
    tryCatch(attempt(FALSE), ropencl_unsupported_error = function(error) attempt(TRUE)),
    stackOverflowError = function(error) {
      fail(
        "unsupported", "Cannot compile the function: its code is nested too deeply. ",
        "Split it into several statements, or use a loop."
      )
    }
  )
}

#' Run the passes
#' @param fun,inputs As for translate_function().
#' @return A list: the `lines` of C, in which names start with `FUNCTION`, and what they `use` of
#'   the maths files; the `inputs` and `captures`; the `result` and its `leaves`; the `problems`
#'   that it may report; the `members` of its state; its `private_elements`; whether it `has_loops`;
#'   the `summed` arguments; its `real` type and `max_steps`; and the `checks` of compile-guard.R.
#' @noRd
translation_of <- function(fun, inputs) {
  callee <- function_value(fun, function(fun) 1L)
  unit$scope <- new_scope(callee$tree, NULL, 1L, "user")
  unit$node <- callee$tree$body
  is_text <- lengths(lapply(inputs, `[[`, "type")) == 0
  options <- lapply(inputs[is_text], function(input) embedded_value(input$strings))
  inputs <- inputs[!is_text]
  for (k in seq_along(inputs)) {
    inputs[[k]][c("code", "form", "rank")] <- list(
      paste0(c_stem(names(inputs)[[k]]), "_a", k), "scalar", 0L
    )
  }
  block <- block_of({
    arguments <- c(Map(argument_value, inputs, names(inputs)), options)
    check_recursion(callee, arguments)
    value <- resolved(inlined(callee, arguments))
    if (!isTRUE(unit$is_applied)) check_labels_kept(value)
    emit_result(value, "result")
  })
  # A function that always stops has no result, but is no mistake.
  result <- block$value %||% result_leaf("result", "logical")
  number <- add_function(c(flattened(unit$prologue), flattened(block)), NULL, NULL)
  read <- unit$functions[[number]]$free
  unit$functions[[number]]$free <- NULL
  unit$metered <- list()
  number <- metered_function(number, 1, FALSE)
  finished_translation(inputs, result, read, unit$metered[[number]])
}

#' Write a unit's code, and gather what a call needs
#' @param inputs As for translate_function(), with the `code` of each.
#' @param result A list, from emit_result().
#' @param read Integer vector: the parameters that the code reads.
#' @param whole A list: the whole function, from metered_function().
#' @noRd
finished_translation <- function(inputs, result, read, whole) {
  is_read <- vapply(unit$captures, function(one) any(one$ids %in% read), NA)
  translation <- list(
    inputs = inputs, captures = unit$captures[is_read], result = result,
    leaves = result_leaves(result),
    real = unit$real, max_steps = unit$max_steps, has_loops = whole$tally$has_loops,
    summed = unit$summed_arguments, checks = checks_for(whole$work, is_read)
  )
  written <- written_functions(unit$metered, function(members) whole_head(translation, members))
  needs <- strsplit(c("integer", written$needs), " ", fixed = TRUE)
  uses <- list(rows = lapply(needs, function(one) {
    list(needs = one[-1])
  }), domains = vapply(needs, `[[`, "", 1))
  c(translation, written[c("lines", "problems", "members", "private_elements")], list(uses = uses))
}

#' Give a parameter of the whole function its variable
#' @param type String.
#' @param name String: its name in C.
#' @param capacity Number, as for new_variable().
#' @noRd
parameter_variable <- function(type, name, capacity = NA) {
  id <- new_variable(type, "input", capacity)
  unit$names[id] <- name
  id
}

#' Give the value of an argument
#' @param input A list: its `type` and `code`.
#' @param name String: its name in R.
#' @noRd
argument_value <- function(input, name) {
  value <- retyped(scalar(parameter_variable(input$type, input$code)), working_type(input$type))
  value$argument <- name
  value
}

#' Give the row or column of a matrix that belongs to an element. Only compiled code calls this.
#' @param x A matrix from outside.
#' @param margin Number: 1 for a row, and 2 for a column.
#' @param labels Character vector: its names, or `NULL`.
#' @noRd
line_of_element <- function(x, margin, labels) {
  fail("state", "Only cl_apply() can take the line of an element.")
}

set_handler("line_of_element", function(x, margin, labels) {
  element <- scalar(parameter_variable("long", "element"), FALSE)
  rows <- x$dims[[1]]
  is_row <- pinned(margin) == 1
  line <- rearranged(x, x$dims[[1 + is_row]], function(at) {
    if (is_row) {
      unchecked(element + truncated(at, "long") * rows)
    } else {
      unchecked(at + element * rows)
    }
  }, element)
  line$names <- labels$strings
  line
})

#' Describe a part of the result that is numbers
#' @param code String: its name in C.
#' @param type String.
#' @param size Number: its length, or `NULL` for one number.
#' @param names Character vector, or `NULL`.
#' @noRd
result_leaf <- function(code, type, size = NULL, names = NULL) {
  list(code = code, type = type, size = size, names = names)
}

#' Refuse a result whose row and column names would be lost in making it a vector
#'
#' One with the dimensions of a matrix from outside is let through, since its user knows their
#' order.
#' @param x A value.
#' @noRd
check_labels_kept <- function(x) {
  is_table <- length(x$dims) > 1 && sum(lengths(x$dimnames) > 0) == length(x$dims)
  if (is_table && !list(gathered(x$dims, "id")) %in% unit$outside_dims) {
    refuse(
      "its value is a matrix with row and column names, and a result has neither. ",
      "Use `c()` for its elements by column, or take the parts that you need."
    )
  }
}

#' Emit the code that stores the function's value
#' @param x A value.
#' @param code String: a name in C for it.
#' @return A list, from result_leaf(), with any `dim` and `dimnames` that are kept. Or a list of its
#'   `members`, which are such lists or `NULL`.
#' @noRd
emit_result <- function(x, code) {
  x <- present(x)
  if (x$kind == "nothing") refuse("it gives no value. End it with a number, a vector or a list.")
  if (x$kind == "list") {
    members <- members_in(x)
    if (!all(nzchar(names(members) %||% "")) || anyDuplicated(names(members))) {
      refuse("each member of a result needs a name of its own. Name them, or use `c()`.")
    }
    codes <- paste0(code, "_", seq_along(members))
    if (all(gathered(members, "kind") == "nothing")) emit_result(nothing, code)
    return(list(members = Map(
      function(one, code) if (one$kind != "nothing") emit_result(one, code), members, codes
    )))
  }
  shape <- if (isTRUE(unit$keeps_shape)) kept_shape(x, code)
  x <- as_vector(as_number(x))
  size <- result_length(x$length, code)
  x$length <- literal_count(size)
  output <- parameter_variable(x$type, code, 0)
  each_element(x, function(item, at) {
    store <- if (is_literally(at, 0)) "{1}[0] = {3}" else "{1}[{2} * count] = {3}"
    emit_instruction("effect", args = c(output, at$id, item$id), code = store)
  })
  names <- if (is.character(x$names)) x$names
  c(result_leaf(code, x$type, if (size != 1) as.double(size), names), shape)
}

#' Give the `dim` and `dimnames` of a part of the result, or `NULL` if it is a vector
#' @param x A value.
#' @param code String: the part's name in C.
#' @noRd
kept_shape <- function(x, code) {
  if (length(x$dims) > 1) {
    list(
      dim = unlist(Map(result_length, x$dims, code, seq_along(x$dims))),
      dimnames = lapply(x$dimnames, function(one) if (is.character(one)) one)
    )
  }
}

#' Give the length of a part of the result, which all elements must share
#'
#' If the data decide it, the first element tells it in a lesson.
#' @param length An integer scalar.
#' @param code String: the part's name in C.
#' @param dimension Number: the dimension whose length it is, or `NULL` for the whole.
#' @noRd
result_length <- function(length, code, dimension = NULL) {
  if (!is.null(length$options)) {
    refuse(
      "its value has length ", length$options[[1]], " in one case, and ", length$options[[2]],
      " in another. Fill the shorter one with NA."
    )
  }
  size <- pinned(length)
  if (!is.null(size)) {
    return(size)
  }
  problem <- new_problem(
    "its result",
    if (code != "result") c(", in member ", gsub("_", " of ", substring(code, 8)), ","),
    if (!is.null(dimension)) c(" in dimension ", dimension),
    " does not have the length that it has for the first element. ",
    "Give it one length, as with `x[1:n]`",
    lesson = "length"
  )
  size <- unit$lessons[[problem_text(problem)]] %||% 1
  test <- "(*length = {1}) != {2}"
  emit_instruction(
    "fail", args = c(length$id, literal_count(size)$id), code = test, problem = problem
  )
  size
}

#' List the parts of a result that are numbers
#' @param result A list, from emit_result().
#' @noRd
result_leaves <- function(result) {
  if (is.null(result$members)) {
    if (!is.null(result)) list(result)
  } else {
    do.call(c, unname(lapply(result$members, result_leaves)))
  }
}
