# Bounds the work of one element, so that a launch can be sized before any element has been timed.
#
# Work is counted in the weights of `operations`, and a line of C is 1 more. A unit has the `work`
# of the code so far that is outside loops, and its `loops`. Each of those has the same two for its
# body, and the scalar `rounds`. That is `NULL` if the loop pays for each round with a step.
#
# A long loop that a branch may skip would make that bound far too high. It pays its work out of
# `spare` when it is reached, and is left out.

# The message of an element that has too little `spare`. It is run again, so no user sees this.
out_of_spare <- "it needs a smaller slice"

#' Emit the body of a loop, and note its work
#' @param unit An environment: see new_unit().
#' @param rounds A scalar: how often the body runs at most. `NULL` if it pays for its rounds.
#' @param block An expression that emits the body, and gives what block_of() does.
#' @noRd
loop_body <- function(unit, rounds, block) {
  may_be_skipped <- unit$has_branched && !is.null(rounds)
  work <- unit$work
  loops <- unit$loops
  unit$work <- 0
  unit$loops <- list()
  force(block)
  loop <- list(rounds = rounds, work = unit$work + length(block$lines), loops = unit$loops)
  unit$work <- work
  unit$loops <- loops
  if (may_be_skipped && guarded_answer(unit, function() !isTRUE(rounds$known() <= 1024))) {
    # Rounding keeps small changes in the lengths of inner loops from changing the code.
    body <- guarded_answer(unit, function() 2^ceiling(log2(work_of(loop))))
    unit$has_spare <- TRUE
    test <- sprintf("(spare -= (float)(%s) * %.0f.0f) < 0", rounds$code, body[["fixed"]])
    emit_failure(unit, test, out_of_spare)
    loop <- list(rounds = NULL, work = body[["step"]], loops = list())
  }
  unit$loops <- c(unit$loops, list(loop))
  block
}

#' Make the function that bounds an element's work, for the lengths that its vectors have then
#' @param unit An environment, after its last pass.
#' @return A function with no arguments, which gives what work_of() does.
#' @noRd
work_counter <- function(unit) {
  whole <- list(work = unit$work + length(unit$lines), loops = unit$loops)
  function() {
    # Asking for a length would otherwise add a guard at every call.
    on.exit(unit$guards <- NULL)
    work_of(whole)
  }
}

#' Add up the work of some code
#' @param code A list of its `work` and its `loops`.
#' @return Two numbers: the work that is `fixed`, and the most that comes with a `step`.
#' @noRd
work_of <- function(code) {
  fixed <- code$work
  step <- 0
  for (loop in code$loops) {
    body <- work_of(loop)
    if (is.null(loop$rounds)) {
      step <- max(step, body)
    } else {
      rounds <- loop$rounds$known()
      fixed <- fixed + body[["fixed"]] * if (isTRUE(rounds >= 0)) rounds else max_local_elements
      step <- max(step, body[["step"]])
    }
  }
  c(fixed = min(fixed, 2^40), step = step)
}
