# Assignment, branches, loops and stopping.

statements[["{"]] <- function(call, frame, into) {
  if (length(call) == 1) deliver(nothing, frame$unit, into)
  for (k in seq_along(call)[-1]) {
    if (!frame$unit$has_ended) perform(call[[k]], frame, if (k == length(call)) into)
  }
}

handlers[["{"]] <- function(call, frame) {
  if (length(call) > 2) statements[["{"]](call[-length(call)], frame, NULL)
  if (frame$unit$has_ended) {
    literal(NA, frame$unit)
  } else {
    translate(if (length(call) > 1) call[[length(call)]], frame)
  }
}

handlers[["("]] <- function(call, frame) translate(call[[2]], frame)

handlers[["<-"]] <- handlers[["="]] <- function(call, frame) {
  value <- translate(call[[3]], frame)
  if (is.call(call[[2]])) {
    return(assign_part(call[[2]], value, frame))
  }
  name <- as.character(call[[2]])
  if (!frame$unit$has_ended) assign_name(name, value, frame)
  if (frame$unit$has_ended) value else read_name(name, frame)
}

handlers[["function"]] <- function(call, frame) {
  list(kind = "function", fun = eval(call[1:3], baseenv()), frame = frame)
}

handlers[["::"]] <- function(call, frame) {
  package <- as.character(call[[2]])
  if (!requireNamespace(package, quietly = TRUE)) refuse(frame$unit, "there is no such package.")
  capture(frame$unit, asNamespace(package), list(as.character(call[[3]])))
}

handlers[["missing"]] <- function(call, frame) {
  name <- as.character(call[[2]])
  if (!name %in% frame$formals) refuse(frame$unit, "`", name, "` is no argument.")
  literal(!name %in% frame$given, frame$unit)
}

set_handler("is.null", function(unit, x) literal(x$kind == "nothing", unit))

#' @param frame An environment.
#' @param code An expression, as for block_of().
#' @noRd
nested <- function(frame, code) {
  frame$depth <- frame$depth + 1
  on.exit(frame$depth <- frame$depth - 1)
  block_of(frame$unit, code)
}

#' @param x Any value.
#' @param unit An environment.
#' @return A logical scalar, with its `truth`.
#' @noRd
as_test <- function(x, unit) {
  x <- as_scalar(x, unit)
  if (x$type != "logical") x <- operate(unit, "as.logical", list(x))
  if (is.null(x$truth)) {
    if (x$na) x <- bound(x, unit)
    x$truth <- if (x$na) paste(x$code, "== 1") else x$code
  }
  x
}

#' Only a test that is not TRUE can be NA, so the usual path pays nothing for that check
#' @param test A scalar, from as_test().
#' @param unit An environment.
#' @noRd
emit_na_check <- function(test, unit) {
  if (test$na) {
    emit_failure(
      unit, na_test(test), "missing value where TRUE/FALSE needed, in ", shown_expression(unit)
    )
  }
}

#' @param frame An environment.
#' @param truth A string: C for the test.
#' @param yes,no Expressions that emit each branch.
#' @noRd
emit_branches <- function(frame, truth, yes, no) {
  unit <- frame$unit
  unit$has_branched <- TRUE
  blocks <- list(nested(frame, yes), nested(frame, no))
  has_else <- length(blocks[[2]]$lines) > 0
  emit_block(unit, paste0("if (", truth, ")"), blocks[[1]], if (!has_else) "}")
  if (has_else) emit_block(unit, "} else", blocks[[2]])
  going_on <- Filter(function(block) !block$has_ended, blocks)
  join_ways(unit, lapply(going_on, `[[`, "defined"))
}

statements[["if"]] <- function(call, frame, into, test = translate(call[[2]], frame)) {
  unit <- frame$unit
  test <- as_test(test, unit)
  otherwise <- if (length(call) == 4) call[[4]]
  if (is_literal(test) && !test$na) {
    return(perform(if (test$known()) call[[3]] else otherwise, frame, into))
  }
  emit_branches(frame, test$truth, perform(call[[3]], frame, into), {
    emit_na_check(test, unit)
    if (is.null(otherwise)) deliver(nothing, unit, into) else perform(otherwise, frame, into)
  })
}

# A constant test leaves its branch's value as it is, which may be a vector of any length.
handlers[["if"]] <- function(call, frame) {
  test <- translate(call[[2]], frame)
  if (is_literal(test) && !test$na) {
    return(translate(if (test$known()) call[[3]] else if (length(call) == 4) call[[4]], frame))
  }
  value_by(function(into) statements[["if"]](call, frame, into, test), frame$unit)
}

statements[["switch"]] <- function(call, frame, into) {
  unit <- frame$unit
  choices <- as.list(call)[-(1:2)]
  if (length(call) < 2) refuse(unit, "`EXPR` is missing.")
  number <- bound(
    operate(unit, "as.integer", list(as_scalar(translate(call[[2]], frame), unit))), unit, TRUE
  )
  choose_from <- function(k) {
    if (k > length(choices)) {
      return(deliver(nothing, unit, into))
    }
    if (is_empty_argument(choices[k])) refuse(unit, "an alternative is empty.")
    emit_branches(
      frame, paste(number$code, "==", k), perform(choices[[k]], frame, into), choose_from(k + 1)
    )
  }
  choose_from(1)
}

#' @param name A string: `"&"` or `"|"`.
#' @return The handler of the operator that skips its second operand.
#' @noRd
short_circuit <- function(name) {
  decisive <- as.integer(name == "|")
  function(call, frame) {
    unit <- frame$unit
    first <- as_test(translate(call[[2]], frame), unit)
    if (is_literally(first, decisive)) {
      return(first)
    }
    second <- nested(frame, as_test(translate(call[[3]], frame), unit))
    if (!second$has_effects) {
      unit$lines <- c(unit$lines, substring(second$lines, 3))
      return(operate(unit, name, list(first, second$value)))
    }
    result <- scalar(fresh_name(unit, "t"), "logical", first$na || second$value$na, is_fixed = TRUE)
    emit_temporary(unit, "int", result$code, first$code)
    both <- operate(unit, name, list(result, second$value))
    second$lines <- c(second$lines, paste0(unit$indent, "  ", result$code, " = ", both$code, ";"))
    emit_block(unit, paste0("if (", result$code, " != ", decisive, ")"), second)
    result
  }
}

handlers[["&&"]] <- short_circuit("&")
handlers[["||"]] <- short_circuit("|")

#' @param frame An environment.
#' @param head A string: C that opens the loop.
#' @param repeats A number: how often the body can run, or `Inf`.
#' @param body An expression that emits it.
#' @return A list: for each `break`, and for each way to the `next` round, what is defined there.
#' @param count A scalar: its own rounds, if `repeats` is finite.
#' @noRd
emit_loop <- function(frame, head, repeats, body, count = NULL) {
  unit <- frame$unit
  saved <- list(unit$repeats, frame$exits)
  on.exit({
    frame$loops <- frame$loops - 1
    unit$repeats <- saved[[1]]
    frame$exits <- saved[[2]]
  })
  unit$repeats <- repeats
  frame$loops <- frame$loops + 1
  frame$exits <- list(`break` = list(), `next` = list())
  draws <- unit$n_draws
  block <- loop_body(unit, if (repeats < Inf) count, nested(frame, body))
  # Draws come in pairs, and a loop with no count pays much for its exits. Two rounds at a time are
  # up to 1.4 times as fast on a GPU. Short loops are left for the driver to unroll whole.
  pays <- head == "for (;;)" || (unit$n_draws > draws && repeats >= 32 * saved[[1]])
  if (pays && length(block$lines) <= 40 && !any(grepl("for (", block$lines, fixed = TRUE))) {
    emit_line(unit, "#pragma unroll 2")
  }
  emit_block(unit, head, block)
  exits <- frame$exits
  if (!block$has_ended) exits$`next` <- c(exits$`next`, list(block$defined))
  exits
}

#' A name that stands for a value, with no variable, is good only inside its block
#' @param unit An environment.
#' @param ways A list: what is defined on each way that leads here.
#' @noRd
join_ways <- function(unit, ways) {
  unit$has_ended <- length(ways) == 0
  unit$defined <- union(unit$defined, grep("^\\d+/", Reduce(intersect, ways), value = TRUE))
}

statements[["while"]] <- function(call, frame, into) {
  unit <- frame$unit
  is_endless <- FALSE
  exits <- emit_loop(frame, "for (;;)", Inf, {
    test <- as_test(translate(call[[2]], frame), unit)
    is_endless <- is_literally(test, 1)
    if (is_endless) {
      emit_charge(unit, "1")
    } else {
      # One way out for the test and the budget makes a short loop 7% faster on a GPU than two.
      head <- paste0("if (!((--steps >= 0) & !!(", test$truth, ")))")
      emit_block(unit, head, block_of(unit, {
        emit_out_of_steps(unit, test$truth)
        emit_na_check(test, unit)
        emit_line(unit, "steps++;")
        emit_line(unit, "break;")
      }))
    }
    perform(call[[3]], frame)
  })
  if (is_endless) join_ways(unit, exits$`break`)
  deliver(nothing, unit, into)
}

statements[["repeat"]] <- function(call, frame, into) {
  statements[["while"]](call("while", TRUE, call[[2]]), frame, into)
}

statements[["for"]] <- function(call, frame, into) {
  unit <- frame$unit
  items <- frozen(as_vector(translate(call[[3]], frame), unit), unit)
  count <- items$length
  repeats <- if (is_literal(count)) unit$repeats * max(count$known(), 1) else Inf
  # Loops of constant length that fit the budget cannot fail. Others pay first, unless they may stop
  # early. So does a long one that may: its length says little about its work.
  may_stop <- any(c("break", "return", "stop") %in% all.names(call[[4]]))
  if (repeats > unit$max_steps || (may_stop && repeats > 256 * unit$repeats)) repeats <- Inf
  if (repeats == Inf && !may_stop) emit_charge(unit, count$code)
  at <- fresh_name(unit, "at")
  counter <- counter_type(unit)
  limit <- if (may_stop) count$code else paste0("(", counter, ")", count$code)
  head <- counting_head(unit, counter, at, limit)
  exits <- emit_loop(frame, head, repeats, count = count, {
    if (repeats == Inf && may_stop) emit_charge(unit, "1")
    store_in(variable_of(frame, as.character(call[[2]])), items$element(at), unit)
    perform(call[[4]], frame)
  })
  if (is_never_empty(items)) join_ways(unit, do.call(c, exits))
  deliver(nothing, unit, into)
}

statements[["break"]] <- statements[["next"]] <- function(call, frame, into) {
  if (frame$loops == 0) refuse(frame$unit, "it is not inside a loop.")
  kind <- if (identical(call[[1]], quote(`break`))) "break" else "next"
  frame$exits[[kind]] <- c(frame$exits[[kind]], list(frame$unit$defined))
  emit_effect(frame$unit, if (kind == "break") "break;" else "continue;")
  frame$unit$has_ended <- TRUE
}

statements[["return"]] <- function(call, frame, into) {
  if (length(call) > 2) refuse(frame$unit, "it takes one value. Use `c()` or `list()`.")
  perform(if (length(call) == 2) call[[2]], frame, frame$into)
  if (!frame$unit$has_ended) {
    emit_effect(frame$unit, "goto ", frame$label, ";")
    frame$has_jumped <- frame$unit$has_ended <- TRUE
  }
}

statements[["stop"]] <- function(call, frame, into) {
  parts <- as.list(call)[-1]
  parts[names(parts) %in% c("call.", "domain")] <- NULL
  # Only the element's number comes back from the device, so other parts are shown as code.
  text <- vapply(parts, function(part) {
    if (is.atomic(part)) paste(part, collapse = "") else paste0("<", deparse1(part), ">")
  }, "")
  emit_failure(frame$unit, NULL, paste(text, collapse = ""))
}

statements[["stopifnot"]] <- function(call, frame, into) {
  unit <- frame$unit
  tests <- as.list(call)[-1]
  for (k in seq_along(tests)) {
    test <- as_test(reduced(unit, "all", list(translate(tests[[k]], frame))), unit)
    given <- names(tests)[k]
    message <- if (isTRUE(nzchar(given))) given else paste(deparse1(tests[[k]]), "is not TRUE")
    emit_failure(unit, paste0("!(", test$truth, ")"), message)
  }
  deliver(nothing, unit, into)
}
