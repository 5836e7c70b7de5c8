# Branches, jumps and stopping.
#
# A *way* is how control comes to a point where others come too: its `site`, the `state` of the
# variables there, and its `value`. A *target* collects the ways that jump to it.

#' Give the variables that the current scope can change
#' @noRd
current_state <- function() {
  list(own = unit$scope$variables, shared = unit$shared)
}

#' Put the variables back to a state
#' @param state A list, from current_state().
#' @noRd
restore_state <- function(state) {
  scope <- unit$scope
  scope$variables <- state$own
  unit$shared <- state$shared
}

#' Make a target
#' @noRd
new_target <- function() {
  new.env(FALSE, emptyenv())
}

#' Emit a jump, and end the block
#' @param target An environment, from new_target().
#' @param value A value or a merge: what comes along.
#' @noRd
jump_to <- function(target, value = nothing) {
  force(value)
  target$ways <- c(
    target$ways, list(list(site = emit_site(), state = current_state(), value = value))
  )
  target$label <- target$label %||% new_variable("label")
  emit_instruction("jump", out = target$label)
  end_block()
}

#' Emit code that may jump to its end
#' @param target An environment, from new_target().
#' @param code Expression: steps of inference.
#' @return A value or a merge.
#' @noRd
labelled <- function(target, code) {
  block <- block_of(code)
  if (is.null(target$label)) {
    emit_instruction("site", body = block)
  } else {
    emit_instruction("region", args = target$label, body = block)
  }
  last <- if (!block$has_ended) {
    list(list(site = block, state = current_state(), value = block$value))
  }
  met(c(target$ways, last))
}

#' Emit a branch
#' @param test A logical scalar that is never NA.
#' @param yes,no Expressions: steps of inference, which give values or merges.
#' @param ... Further members of the instruction.
#' @noRd
branched <- function(test, yes, no, ...) {
  if (is_constant(test)) {
    return(if (known_now(test)) yes else no)
  }
  before <- current_state()
  body <- block_of(yes, is_nested = TRUE)
  restore_state(before)
  other <- block_of(no, is_nested = TRUE)
  emit_instruction("if", args = test$id, code = "{1}", body = body, other = other, ...)
  met(Filter(length, list(body$way, other$way)))
}

#' Take a value as the condition of a branch
#'
#' A uniform one is relied on in the prelude, and where the function cannot be compiled otherwise.
#' @param x A value.
#' @noRd
as_condition <- function(x) {
  test <- as_test(x)
  if (unit$scope$trust != "user" || unit$pins_branches) pinned(test$truth)
  test
}

#' Stop where a test that is not TRUE is NA. The usual path pays nothing for this.
#' @param test A scalar, from as_test().
#' @noRd
check_not_missing <- function(test) {
  if (test$may_be_na && unit$scope$trust != "trusted") {
    fail_if(na_test(test), "missing value where TRUE/FALSE needed, in ", the_call)
  }
}

set_form("if", function(node) {
  test <- as_condition(evaluate(node$args[[1]]))
  branched(test$truth, infer(node$args[[2]]), {
    check_not_missing(test)
    infer(node$args[3][[1]])
  })
})

set_form("switch", function(node) {
  if (length(node$args) == 0) refuse("`EXPR` is missing.")
  choices <- node$args[-1]
  is_empty <- gathered(choices, "kind") == "empty"
  chooser <- evaluate(node$args[[1]])
  if (chooser$kind == "text") {
    if (length(chooser$strings) != 1) refuse("`EXPR` must be one string.")
    names <- names(choices) %||% character(length(choices))
    first <- base::match(chooser$strings, names, base::match("", names, length(names) + 1L))
    return(infer(choices[base::which(!is_empty & seq_along(choices) >= first)[1]][[1]]))
  }
  if (any(is_empty)) refuse("an alternative is empty.")
  number <- operate("as.integer", as_scalar(chooser))
  choose_among <- function(k) {
    if (length(k) > 1) {
      is_low <- as_condition(unchecked(number <= k[[length(k) %/% 2]]))$truth
      low <- seq_len(length(k) %/% 2)
      branched(is_low, choose_among(k[low]), choose_among(k[-low]))
    } else {
      branched(as_condition(unchecked(number == k))$truth, infer(choices[[k]]), nothing)
    }
  }
  if (length(choices)) choose_among(seq_along(choices)) else nothing
})

#' Make the form of an operator that may skip its second operand
#' @param name String: `"&"` or `"|"`.
#' @noRd
short_circuit <- function(name) {
  decisive <- name == "|"
  function(node) {
    first <- evaluate(node$args[[1]])
    first <- as_condition(first)
    if (unit$scope$trust != "user") pinned(first)
    if (is_literally(first, decisive)) {
      return(literal(decisive))
    }
    both <- function() junction(name, first, as_test(evaluate(node$args[[2]])))
    if (is_constant(first)) {
      return(both())
    }
    is_cheap <- function(block) all(gathered(block$code, "op") == "compute")
    skippable(both(), function() unchecked(first != decisive), literal(decisive), is_cheap)
  }
}

#' Emit code that R may skip. If running it always cannot be noticed, there is no branch.
#' @param code Expression: steps of inference.
#' @param runs A function that emits the test of whether R runs it, and gives that.
#' @param otherwise A value: what stands for it when it is skipped.
#' @param is_cheap A function of its block, which tells whether that is worth running always.
#' @noRd
skippable <- function(code, runs, otherwise, is_cheap) {
  before <- current_state()
  body <- block_of(code, is_nested = TRUE)
  if (!body$has_ended && is_cheap(body) && identical(before, current_state())) {
    emit_instruction("site", body = body)
    return(body$value)
  }
  restore_state(before)
  test <- runs()
  other <- block_of(otherwise, is_nested = TRUE)
  emit_instruction("if", args = test$id, code = "{1}", body = body, other = other)
  met(Filter(length, list(body$way, other$way)))
}

set_form("&&", short_circuit("&"))
set_form("||", short_circuit("|"))

set_form("return", function(node) {
  if (length(node$args) > 1) refuse("it takes one value. Use `c()` or `list()`.")
  jump_to(unit$scope$returns, infer(node$args[1][[1]]))
})

#' Write the message of `stop()` or `warning()`. Only an element's number comes back from the
#' device, so parts that are not constants are shown as code.
#' @param node A node: the call.
#' @noRd
message_words <- function(node) {
  parts <- as.list(node$expr)[-1]
  parts[names(parts) %in% c("call.", "domain", "immediate.")] <- NULL
  words <- vapply(parts, function(part) {
    if (is.atomic(part)) paste(part, collapse = "") else paste0("<", deparse1(part), ">")
  }, "")
  c(words, if (unit$scope$trust != "user") c(", in ", the_call))
}

set_form("stop", function(node) fail_always(message_words(node)))

set_form("warning", function(node) {
  fail_always("it gives a warning, and compiled code has none: ", message_words(node))
})

set_form(".refuse", function(node) refuse(paste(gathered(node$args, "expr"), collapse = "")))

set_form("stopifnot", function(node) {
  for (k in seq_along(node$args)) {
    test <- as_test(reduced("all", list(evaluate(node$args[[k]]))))
    given <- names(node$args)[k]
    message <- if (isTRUE(nzchar(given))) {
      given
    } else {
      paste(deparse1(node$args[[k]]$expr), "is not TRUE")
    }
    fail_if(unchecked(!test$truth), message)
  }
  nothing
})

# TRUE at first, with a lesson if the test turns out otherwise. Then it is FALSE for all elements.
set_handler(".is_usual", function(test, what) {
  literal(is_ruled_out(unchecked(!as_test(test)$truth), what$strings))
})
