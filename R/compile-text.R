# Strings, names and factors. Strings are known when compiling, and R itself works on them. A factor
# is its integer codes, with `levels`.

# These give strings or levels, so their arguments must be known.
host_functions <- c(
  "paste", "paste0", "sprintf", "toupper", "tolower", "startsWith", "endsWith", "factor",
  "as.factor"
)

# These are worked out by R if their first argument is strings, and the others are known.
functions_of_text <- c(
  "c", "==", "!=", "[", "[[", "length", "%in%", "match", "rev", "rep", "identical", "seq_along",
  "unique", "setdiff", "union", "intersect", "is.na", "[<-", "[[<-"
)

#' Give the constants that a value is, or `NULL`. This relies on nothing.
#' @param x A scalar or a vector.
#' @noRd
constant_values <- function(x) {
  x <- as_vector(x)
  if (!x$is_known || !is_constant(x$length) || known_now(x$length) > max_short_length) {
    return(NULL)
  }
  values <- vector(sub("float", "double", x$type, fixed = TRUE), known_now(x$length))
  for (k in seq_along(values)) {
    item <- element_of(x, literal(k - 1L))
    if (!is_constant(item)) {
      return(NULL)
    }
    values[[k]] <- known_now(item)
  }
  values
}

#' Give the R value of strings, or of numbers that are constant or uniform, and rely on it
#' @param x A value.
#' @return An R vector, or `NULL`.
#' @noRd
value_on_host <- function(x) {
  if (!is_numbers(x)) {
    return(x$strings)
  }
  x <- as_vector(x)
  if (!x$is_known || !isTRUE(known_now(x$length) <= max_list_length)) {
    return(NULL)
  }
  items <- lapply(seq_len(pinned(x$length)) - 1L, function(k) element_of(x, literal(k)))
  if (all(lengths(lapply(items, known_now)) > 0)) {
    values <- c(logical(), unlist(lapply(items, pinned)))
    if (!is.null(x$levels)) {
      c(x$levels)[values]
    } else {
      `names<-`(values, if (is.character(x$names)) x$names)
    }
  }
}

#' Have R work out a call that takes or gives strings
#' @param name String: one of R's functions.
#' @param values A list: the values of its arguments.
#' @return A value, or `NULL` if it is no such call or its arguments are not known.
#' @noRd
text_result <- function(name, values) {
  takes_text <- length(values) > 0 && values[[1]]$kind == "text" && any(functions_of_text == name)
  if (!takes_text && !any(host_functions == name)) {
    return(NULL)
  }
  if (length(gathered(values, "levels")) > 0) {
    return(if (name == "as.factor") values[[1]])
  }
  arguments <- lapply(values, value_on_host)
  if (all(!vapply(arguments, is.null, NA) | gathered(values, "kind") == "nothing")) {
    embedded_value(tryCatch(do.call(get(name, baseenv()), arguments), error = function(error) {
      refuse(conditionMessage(error), ".")
    }))
  }
}

#' Refuse to make strings of numbers that are known only when running
#' @param ... Values.
#' @noRd
refuse_text <- function(...) {
  refuse("strings must be known when compiling, and so must a factor's levels. Make them outside.")
}

set_handler("is.character", function(x) literal(x$kind == "text"))

set_form("match.arg", function(node) {
  given <- arguments_for(c("arg", "choices"), node$args)
  default <- given$choices %||% unit$scope$tree$defaults[[given$arg$name %||% ""]]
  choices <- if (!is.null(default)) evaluate(default)$strings
  strings <- evaluate(given$arg)$strings
  place <- if (identical(strings, choices)) {
    1L
  } else if (length(strings) == 1) {
    pmatch(strings, choices)
  }
  if (length(choices) == 0 || !isTRUE(place > 0)) {
    refuse(quoted(deparse1(given$arg$expr)), " must be one of ", quoted(choices, "\""), ".")
  }
  embedded_value(choices[[place]])
})

#' Give names as a value
#' @param labels Character vector, `NULL`, or `NA` if they are not known.
#' @noRd
labels_value <- function(labels) {
  if (identical(labels, NA)) {
    refuse("the names are too many, or depend on the data. Use positions.")
  }
  embedded_value(labels)
}

#' Take a value as the names of some elements
#' @param value A value: strings, known numbers, or NULL.
#' @param count An integer scalar: how many there are.
#' @noRd
labels_for <- function(value, count) {
  if (value$kind == "nothing") {
    return(NULL)
  }
  labels <- as.character(static_value(value, "a name"))
  fail_if(unchecked(count != length(labels)), "there must be a name for each element in ", the_call)
  labels
}

set_handler("names", function(x) {
  x <- if (x$kind == "optional") x$content else x
  labels_value(switch(x$kind, list = names_in(x), text = names(x$strings), x$names))
})

set_handler("names<-", function(x, value) {
  if (x$kind == "list") {
    x <- local_list(x)
    names(x$members) <- labels_for(value, literal(length(x$members)))
  } else {
    x <- as_elements(x)
    x$names <- labels_for(value, as_vector(x)$length)
  }
  x
})

set_handler("unname", function(obj) {
  if (obj$kind == "list") {
    return(new_list(unname(members_in(obj))))
  }
  obj$names <- obj$dimnames <- NULL
  obj
})

# The first value with the names of the second, even if those are not known.
set_handler(".named_like", function(x, like) {
  x <- as_elements(x)
  x$names <- like$names
  x
})

# A value whose names, if it has any, the data decide.
set_handler(".unknown_names", function(x, like) {
  x <- as_elements(x)
  x$names <- if (!is.null(like$names)) NA
  x
})

#' Make strings a factor that can only be compared, for positions that the data decide
#' @param strings Character vector.
#' @noRd
coded_strings <- function(strings) {
  x <- embedded_value(factor(unname(strings)))
  attr(x$levels, "is_text") <- TRUE
  x
}

#' Take the levels from a factor, and leave any other value
#' @param x A value.
#' @noRd
without_levels <- function(x) {
  if (isTRUE(attr(x$levels, "is_text")) && unit$scope$trust == "user") {
    refuse("strings that the data choose can only be compared. Use a factor.")
  }
  x$levels <- NULL
  x
}

#' Give the codes that strings or a factor have among some levels
#' @param x A value.
#' @param levels Character vector, or `NULL` to take `x` as numbers.
#' @param otherwise Integer: the code of a string that is no level.
#' @noRd
as_codes <- function(x, levels, otherwise = NA_integer_) {
  if (is.null(levels)) {
    return(if (is.null(x$levels)) x else refuse_value(x))
  }
  codes_of <- function(strings) replace(base::match(strings, levels, otherwise), is.na(strings), NA)
  if (identical(x$levels, levels)) {
    `[<-`(x, "levels", NULL)
  } else if (!is.null(x$levels)) {
    vector_part(as_vector(embedded_value(codes_of(x$levels))), `[<-`(x, "levels", NULL))
  } else {
    embedded_value(codes_of(as.character(static_value(x, "what a factor is compared with"))))
  }
}

#' Apply an elementwise function to operands of which one is a factor
#' @param name String: the function.
#' @param values A list: its operands.
#' @noRd
factor_operation <- function(name, values) {
  levels <- values[[1]]$levels %||% values[[2]]$levels
  if (name %in% c("as.integer", "is.na")) {
    operate(name, without_levels(values[[1]]))
  } else if (name %in% c("==", "!=")) {
    operate_on(name, lapply(values, as_codes, levels, 0L))
  } else if (name %in% c("<", "<=", ">", ">=") && attr(levels, "is_ordered")) {
    operate_on(name, lapply(values, as_codes, levels))
  }
}

set_handler("levels", function(x) embedded_value(c(x$levels)))

set_handler("nlevels", function(x) literal(length(x$levels)))

set_handler("is.factor", function(x) literal(!is.null(x$levels)))

# Whether two values have the same names and dimnames.
set_handler(".has_same_names", function(x, y) {
  labels <- function(one) {
    lapply(c(list(one$names), one$dimnames), function(one) labels_value(one)$strings)
  }
  literal(identical(labels(x), labels(y)))
})

# Numbers that are equal where the strings of the first value are, given that either is a factor.
set_handler(".comparable", function(x, other) {
  if (is.null(x$levels) && is.null(other$levels)) {
    return(as_number(x))
  }
  strings <- function(one) {
    one$levels %||% as.character(static_value(one, "what a factor is matched with"))
  }
  as_codes(x, sort(unique(c(strings(x), strings(other))), method = "radix"))
})

set_handler(".has_names", function(x) literal(!is.null(x$names)))
