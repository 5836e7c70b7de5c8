# Refusals, which come when compiling, and failures, which stop an element when it runs.
#
# Some failures are *lessons*. The first translation takes the usual case for granted, such as an
# assignment that does not lengthen its vector. If an element meets the other case, the function is
# translated again with the general code at that call, and run again.

# Among the words of a message, this stands for the user's call that is being translated.
the_call <- NA_character_

#' Raise the error for code that cannot be compiled
#' @param ... Strings: why, and what to write in its place.
#' @noRd
refuse <- function(...) {
  node <- unit$node
  line <- line_of(node)
  fail(
    "unsupported", "Cannot compile ", shown_code(node$expr), ", at line ", line, ": ", ...,
    fields = list(expression = node$expr, line = line)
  )
}

#' Describe a failure at the current call
#' @param ... Strings, and `the_call`: its message.
#' @param lesson What to learn from it: `TRUE`, `"length"` for a result's length, or `NULL`.
#' @noRd
new_problem <- function(..., lesson = NULL) {
  list(words = c(...), node = unit$node, lesson = lesson)
}

#' Write the message of a failure
#' @param problem A list, from new_problem().
#' @noRd
problem_text <- function(problem) {
  words <- problem$words
  if (anyNA(words)) words[is.na(words)] <- shown_code(problem$node$expr)
  paste(words, collapse = "")
}

#' Stop the element where a test holds. The message stays on the host.
#' @param test A logical scalar that is never NA.
#' @param ... As for new_problem().
#' @noRd
fail_if <- function(test, ...) {
  holds <- pinned(test)
  if (!isFALSE(holds)) {
    emit_instruction("fail", args = test$id, code = "{1}", problem = new_problem(...))
  }
  if (isTRUE(holds)) end_block()
}

#' Stop the element here
#' @param ... As for new_problem().
#' @noRd
fail_always <- function(...) {
  fail_if(literal(TRUE), ...)
}

#' Take for granted that a test is false, unless a run has shown that it need not be
#' @param test A logical scalar that is never NA.
#' @param what String: the case that it tests for.
#' @return A flag: whether the code that follows may rely on that.
#' @noRd
is_ruled_out <- function(test, what) {
  holds <- pinned(test)
  if (!is.null(holds)) {
    return(!holds)
  }
  problem <- new_problem(what, " in ", the_call, lesson = TRUE)
  if (length(unit$lessons) && !is.null(unit$lessons[[problem_text(problem)]])) {
    return(FALSE)
  }
  emit_instruction("fail", args = test$id, code = "{1}", problem = problem)
  TRUE
}
