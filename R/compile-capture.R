# What a function takes from outside itself.
#
# Numbers are captures: each is a parameter, which is read at every call. A capture has the `env`
# and `path` that lead to it, its `code`, `type` and `form`, and its `names`.
#
# All else that the translation relied on has a guard: a function `read` whose `value` must stay the
# same, or the function is translated again.

#' @param unit An environment.
#' @param read A function with no arguments.
#' @return What it gives now.
#' @noRd
guarded <- function(unit, read) {
  value <- read()
  unit$guards[[length(unit$guards) + 1]] <- list(read = read, value = value)
  value
}

#' Rely on the answer to a question about known values, and not on those values themselves
#' @param unit An environment: see new_unit().
#' @param ask A function with no arguments, which may call the `known()` of scalars.
#' @return What it gives now.
#' @noRd
guarded_answer <- function(unit, ask) {
  guarded(unit, function() {
    guards <- unit$guards
    on.exit(unit$guards <- guards)
    ask()
  })
}

#' Every call checks every guard, so the functions of one environment share one
#' @param unit,env Environments.
#' @param name A string.
#' @param fun The function that it means there, or `NULL`.
#' @noRd
guard_function <- function(unit, env, name, fun) {
  k <- Position(function(guard) identical(guard$env, env), unit$guards, nomatch = 0)
  value <- if (k > 0) unit$guards[[k]]$value else list()
  value[name] <- list(fun)
  names <- names(value)
  read <- function() mget(names, env, "function", list(NULL), inherits = TRUE)
  unit$guards[[if (k > 0) k else length(unit$guards) + 1]] <- list(
    read = read, value = value, env = env
  )
}

#' @param translation A list, from translate_function().
#' @noRd
guards_hold <- function(translation) {
  for (guard in translation$guards) {
    if (!identical(guard$read(), guard$value)) {
      return(FALSE)
    }
  }
  TRUE
}

#' @param env An environment.
#' @param path A list: a name, and the names or numbers of members inside it. One that follows `$`
#'   has that for its own name.
#' @noRd
read_path <- function(env, path) {
  value <- get0(path[[1]], env)
  for (k in seq_along(path)[-1]) {
    step <- path[[k]]
    has_member <- is.environment(value) ||
      (is.list(value) && (is.character(step) || step <= length(value)))
    value <- if (has_member && is.object(value)) {
      # The class may have methods, which are looked up from where the code stands.
      eval(as.call(list(if (identical(names(path)[k], "$")) `$` else `[[`, value, step)), env)
    } else if (has_member) {
      value[[step]]
    }
  }
  value
}

#' @param x Any R value.
#' @param real A string: the real type of the translation.
#' @return A list of its `type` in a kernel, its `form`, its `names` and its `classes`. `NULL` if it
#'   is no numbers.
#' @noRd
capture_facts <- function(x, real) {
  is_plain <- is_host_numbers(x)
  if (!is_plain && !is_array(x)) {
    return(NULL)
  }
  classes <- if (is_plain && is.object(x)) list(list(class = class(x), tsp = attr(x, "tsp")))
  x <- without_class(x)
  type <- if (is_plain) sub("double", real, typeof(x), fixed = TRUE) else cl_type(x)
  form <- if (length(dim(x)) == 2) "matrix" else if (length(x) == 1) "scalar" else "vector"
  names <- if (form == "vector" && length(x) <= 64) names(x)
  list(type = type, form = form, names = names, classes = classes)
}

#' Tell whether a value is R's own numbers, with at most an S3 class
#' @param x Any R value.
#' @noRd
is_host_numbers <- function(x) {
  !is_array(x) && is.null(attr(oldClass(x), "package")) && !inherits(x, "integer64") &&
    (is.numeric(x) || is.logical(x))
}

#' Take the S3 class from numbers, so that no method decides their length or their values
#' @param x An R vector or an array.
#' @noRd
without_class <- function(x) {
  if (is.object(x) && !is_array(x)) unclass(x) else x
}

#' @param unit,env Environments.
#' @param path A list, as for read_path().
#' @return A value.
#' @noRd
capture <- function(unit, env, path) {
  read <- function() read_path(env, path)
  known <- Find(function(one) identical(one$env, env) && identical(one$path, path), unit$captures)
  if (is.null(known)) {
    x <- read()
    real <- unit$real
    facts <- guarded(unit, function() capture_facts(read(), real))
    if (is.null(facts)) {
      return(capture_other(unit, env, path, x))
    }
    code <- paste0(c_stem(path[[length(path)]]), "_c", length(unit$captures) + 1)
    numbers <- if (is.null(facts$classes)) read else function() without_class(read())
    known <- c(facts, list(env = env, path = path, code = code, read = numbers))
    unit$captures[[length(unit$captures) + 1]] <- known
  }
  value <- input_value(known, unit)
  if (!is.null(known$classes)) {
    unit$has_classes <- TRUE
    value$classes <- known$classes
  }
  value
}

#' @param unit,env,path As for capture().
#' @param x Any R value that is not numbers.
#' @noRd
capture_other <- function(unit, env, path, x) {
  name <- quoted(paste(path, collapse = "$"))
  if (is.function(x)) {
    list(kind = "function", fun = guarded(unit, function() read_path(env, path)))
  } else if (is.list(x) || is.environment(x)) {
    list(kind = "list", env = env, path = path)
  } else if (is.null(x) && length(path) == 1 && !exists(path[[1]], env)) {
    refuse(unit, "object ", name, " is not found.")
  } else if (is.null(x)) {
    guarded(unit, function() is.null(read_path(env, path)))
    nothing
  } else {
    refuse(unit, name, " is ", describe(x), ". Compiled code has only numbers and logicals.")
  }
}

#' @param input A list: a capture, or an argument that has the same members.
#' @param unit An environment.
#' @return A value.
#' @noRd
input_value <- function(input, unit) {
  pinned <- function(look) {
    function() if (!is.null(input$read)) guarded(unit, function() look(input$read()))
  }
  type <- if (real_bits[[input$type]] > 0) unit$real else input$type
  if (input$form == "scalar") {
    value <- scalar(input$code, input$type, known = pinned(as.vector), is_fixed = TRUE)
    return(retyped(value, type, unit))
  }
  count <- function(suffix, look) {
    scalar(
      paste0(input$code, suffix), "integer", FALSE, pinned(look), c_type = "long", is_fixed = TRUE
    )
  }
  element <- function(at) retyped(scalar(paste0(input$code, "[", at, "]"), input$type), type, unit)
  size <- c(count("_length", length), is_not_one = input$form == "vector")
  value <- lazy_vector(type, size, element, names = input$names)
  if (input$form == "matrix") value$dim <- list(count("_rows", nrow), count("_columns", ncol))
  value
}

#' @param input A list, as for input_value().
#' @return A character vector of C types, named by the parameters that it takes.
#' @noRd
input_parameters <- function(input) {
  type <- c_types[[input$type]]
  types <- switch(input$form,
    scalar = c(type),
    vector = c(paste("global const", type, "*"), `_length` = "long"),
    matrix = c(
      paste("global const", type, "*"), `_length` = "long", `_rows` = "int", `_columns` = "int"
    )
  )
  structure(types, names = paste0(input$code, names(types)))
}

#' @param input A list, as for input_value().
#' @param context A context.
#' @param cache An environment that keeps the last upload of each capture.
#' @return A list: one R number; or an array, and the dimensions of a matrix.
#' @noRd
input_operands <- function(input, context, cache) {
  x <- input$read()
  if (input$form == "scalar") {
    return(list(as.vector(x)))
  }
  kept <- cache[[input$code]]
  key <- list(x, input$type, context)
  if (!is_array(x) && !identical(kept$key, key, num.eq = FALSE)) {
    array <- upload_as(as_values(x, "A variable"), input$type, context)
    kept <- cache[[input$code]] <- list(key = key, array = array)
  }
  c(list(if (is_array(x)) x else kept$array), if (input$form == "matrix") as.list(unname(dim(x))))
}
