# The draws that R's samplers are made from. Their code is that of the table's rows.
#
# One draw takes the next bits of the element's own stream. A vector takes a key from that, and has
# a stream for each of its positions, so that it needs no memory and reads the same every time.

#' Give the number of draws that a sampler's `n` asks for
#' @param n A value.
#' @noRd
draw_size <- function(n) {
  n <- as_elements(n)
  if (is_never_single(n)) n$length else as_count(number_or_length(n))
}

#' Write the code of a draw, whose first field is a key and whose second is an offset
#' @param name String: a distribution, or `"integer"`.
#' @param count Number: its parameters, which are the further fields.
#' @param is_single Flag: whether it is from the element's stream, and has only those.
#' @noRd
draw_code <- function(name, count, is_single) {
  template <- if (is_single) {
    switch(name,
      integer = "r_below(r_next_words_{T}(source){parameters}) + 1",
      uniform = ,
      normal = "r_next_{name}_{T}(source)",
      "r_draw_{name}_{T}(&source->stream{parameters})"
    )
  } else {
    switch(name,
      integer = "r_below(r_bits_at({1}, {2}){parameters}) + 1",
      uniform = ,
      normal = "r_{name}_pair_{T}(r_bits_at({1}, {2})).x",
      "r_{name}_of_{T}(r_stream({1}, {2}){parameters})"
    )
  }
  parameters <- paste(sprintf(", {%d}", seq_len(count) + 2L * !is_single), collapse = "")
  fill_in(template, c(name = name, T = unit$real, parameters = parameters))
}

set_handler(".draw", function(name, n, ...) {
  name <- name$strings
  count <- draw_size(n)
  type <- if (name == "integer") "integer" else unit$real
  parameters <- lapply(list(...), function(x) resized(as_number(x), count))
  row <- operations[[if (name == "integer") "draw_below" else paste0(name, ".", type)]]
  needs <- paste(c(unit$real, "philox.h", "uniform.h", "source.h", row$needs), collapse = " ")
  is_single <- is_literally(count, 1)
  code <- draw_code(name, length(parameters), is_single)
  # The bound of `sample.int()`.
  limit <- if (name == "integer") ..1$count %||% ..1
  draw <- function(key, at) {
    ids <- vapply(parameters, function(x) retyped(element_of(x, at), type)$id, 0L)
    id <- new_variable(type)
    emit_instruction(
      if (is_single) "effect" else "compute", out = id, args = c(key, if (!is_single) at$id, ids),
      code = code, needs = needs, weight = row$weight, draw = name
    )
    scalar(
      id, !name %in% c("uniform", "normal", "integer"), is_positive = if (length(limit)) TRUE,
      up_to = limit
    )
  }
  if (is_single) {
    return(draw(NULL, literal(0L)))
  }
  key <- new_variable("key")
  emit_instruction(
    "effect", out = key, code = "r_next_bits(&source->stream)", needs = needs, draw = "key"
  )
  x <- lazy_vector(
    type, count, function(at) draw(key, at), parameters, is_positive = if (length(limit)) TRUE,
    up_to = limit
  )
  x$is_known <- FALSE
  x
})

# A parameter with one value for each draw, or one for all.
set_handler(".for_draws", function(x, n) {
  x <- shapeless(as_number(x))
  if (x$kind == "scalar") x else resized(x, draw_size(n))
})

set_handler(".single", function(x) only_element(x, "a count"))

# Whether a value is known to be 1, which is then relied on.
set_handler(".is_one", function(x) {
  x <- as_number(x)
  literal(x$kind == "scalar" && assured(unchecked(x == 1L)))
})

# R's counts are integers unless one is too large, but a type cannot depend on the data. They are
# reals if parameters that are known when compiling allow such a count. Unknown ones need a check.
set_handler(".counts", function(x, limit, mean) {
  is_known <- function(one) one$kind == "scalar" && !is.null(known_now(one))
  is_small <- !is_real(limit$type) || (is_known(limit) && assured(unchecked(limit <= 2147483647)))
  if (!is_small && is_known(mean)) {
    id <- folded(allows_large_count, mean$id, "logical", new_variable("logical"))
    if (pinned_variable(id)) {
      return(x)
    }
  } else if (!is_small) {
    problem <- new_problem(
      the_call, " drew a count that is too large for an integer. Make its parameters constants or ",
      "single numbers from outside the function"
    )
    checked <- function(items) {
      test <- unchecked(items[[1]] >= 2^31)
      emit_instruction("fail", args = test$id, code = "{1}", problem = problem)
      retyped(items[[1]], "integer")
    }
    return(if (x$kind == "scalar") checked(list(x)) else elementwise(list(x), "integer", checked))
  }
  operate("as.integer", x)
})

#' Tell whether a count may be too large for an integer. None is nine deviations above its mean.
#' @param mean Number.
#' @noRd
allows_large_count <- function(mean) {
  is.finite(mean) && mean + 9 * sqrt(abs(mean)) >= 2^31
}
