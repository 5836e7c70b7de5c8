# A unit is the state of one translation: the C that has been written, and what has been learnt.

#' @param real A string: the one real type that it computes in.
#' @param max_steps A number.
#' @return An environment. `facts` has what earlier passes found out about variables; `captures` and
#'   `guards` are described in compile-capture.R.
#' @noRd
new_unit <- function(real, max_steps) {
  list2env(
    list(real = real, max_steps = max_steps, facts = new.env(), captures = list(), guards = list())
  )
}

#' @param unit An environment.
#' @noRd
start_pass <- function(unit) {
  list2env(envir = unit, list(
    callees = new.env(), lines = character(), indent = "  ", n_names = 0, n_frames = 0,
    n_effects = 0, variables = list(), temporaries = character(),
    # The variables that are sure to have a value here, and whether this point can be reached.
    defined = character(), has_ended = FALSE,
    # How often this point can run, if only loops of constant length are around it.
    repeats = 1, has_budget = FALSE, problems = character(), n_draws = 0, rows = list(),
    domains = character(), active = list(), expression = NULL, is_settled = TRUE,
    has_tags = FALSE, has_classes = FALSE, work = 0, loops = list(), has_branched = FALSE,
    has_spare = FALSE
  ))
}

#' @param unit An environment.
#' @param ... Strings: a line of C.
#' @noRd
emit_line <- function(unit, ...) {
  unit$lines[[length(unit$lines) + 1]] <- paste0(unit$indent, ...)
}

#' All is declared at the top. NVIDIA's compiler makes a slow loop of a block that has variables of
#' its own and several ways out.
#' @param unit An environment.
#' @param c_type,name Strings.
#' @param code A string: C for its first value, or `NULL`.
#' @noRd
emit_temporary <- function(unit, c_type, name, code = NULL) {
  unit$temporaries[[name]] <- c_type
  if (!is.null(code)) emit_line(unit, name, " = ", code, ";")
}

#' A line that must run just when R would run it
#' @param unit,... As for emit_line().
#' @noRd
emit_effect <- function(unit, ...) {
  unit$n_effects <- unit$n_effects + 1
  emit_line(unit, ...)
}

#' @param unit An environment.
#' @param code An expression that emits lines, which are held back and indented.
#' @return A list of those `lines`, its `value`, whether it `has_effects`, and what is `defined` and
#'   whether the code `has_ended` after it. The unit's own go back to what they were.
#' @noRd
block_of <- function(unit, code) {
  saved <- mget(c("lines", "indent", "defined", "has_ended"), unit)
  effects <- unit$n_effects
  unit$lines <- character()
  unit$indent <- paste0(unit$indent, "  ")
  value <- code
  block <- mget(c("lines", "defined", "has_ended"), unit)
  list2env(saved, unit)
  c(block, list(value = value, has_effects = unit$n_effects > effects))
}

#' @param unit An environment.
#' @param head A string: C that opens a block.
#' @param block A list, from block_of().
#' @param tail A string, or `NULL` if more of the statement follows.
#' @noRd
emit_block <- function(unit, head, block, tail = "}") {
  emit_effect(unit, head, " {")
  unit$lines <- c(unit$lines, block$lines, paste0(unit$indent, tail, recycle0 = TRUE))
}

#' No name of the user's can meet one of OpenCL's, or another of these
#' @param unit An environment.
#' @param name A string.
#' @noRd
fresh_name <- function(unit, name) {
  unit$n_names <- unit$n_names + 1
  if (name == "t") paste0("t", unit$n_names) else paste0(c_stem(name), "_v", unit$n_names)
}

#' @param name A string.
#' @noRd
c_stem <- function(name) {
  stem <- substr(gsub("[^A-Za-z0-9]+", "_", name, useBytes = TRUE), 1, 30)
  if (grepl("^[A-Za-z]", stem)) stem else paste0("r", stem)
}

#' Stops the element where R would stop. The message stays on the host.
#' @param unit An environment.
#' @param test A string of C, or `NULL` for always.
#' @param ... Strings: the message.
#' @noRd
emit_failure <- function(unit, test, ...) {
  message <- paste0(...)
  unit$problems <- union(unit$problems, message)
  shown <- if (!is.null(test)) paste0("if (", test, ") ")
  emit_effect(unit, shown, "return ", base::match(message, unit$problems), ";")
  if (is.null(test)) unit$has_ended <- TRUE
}

#' @param unit An environment.
#' @return The C type that can count its steps.
#' @noRd
counter_type <- function(unit) {
  if (unit$max_steps < 2^31 - 2) "int" else "long"
}

#' @param unit An environment.
#' @param count A string: C for the steps that are about to be taken.
#' @noRd
emit_charge <- function(unit, count) {
  emit_out_of_steps(unit, if (count == "1") {
    "--steps < 0"
  } else {
    paste0(count, " > steps || (steps -= ", count, ") < 0")
  })
}

#' Stop the element if it has used up its steps
#' @param unit An environment: see new_unit().
#' @param test String: C that tells whether it has.
#' @noRd
emit_out_of_steps <- function(unit, test) {
  unit$has_budget <- TRUE
  unit$budget_problem <- unit$budget_problem %||% paste(
    "its loops took more than", format(unit$max_steps, big.mark = ",", scientific = FALSE),
    "steps. If they do end, raise `max_steps`"
  )
  emit_failure(unit, test, unit$budget_problem)
}

#' @param unit An environment.
#' @return The user's expression that is being translated, for a message.
#' @noRd
shown_expression <- function(unit) {
  text <- valid_text(paste(trimws(deparse(unit$expression, nlines = 3)), collapse = " "))
  quoted(if (nchar(text) > 70) paste0(substr(text, 1, 67), "...") else text)
}

#' @param unit An environment.
#' @param ... Strings: why, and what to do.
#' @noRd
refuse <- function(unit, ...) {
  fail(
    "unsupported", "Cannot compile ", shown_expression(unit), ": ", ...,
    fields = list(expression = unit$expression)
  )
}

#' @param unit An environment.
#' @param needs A character vector: files of inst/kernels/math.
#' @param domain A string.
#' @noRd
note_needs <- function(unit, needs, domain) {
  key <- paste(c(domain, needs), collapse = " ")
  if (is.null(unit$rows[[key]])) {
    unit$rows[[key]] <- list(needs = needs)
    unit$domains <- c(unit$domains, domain)
  }
}
