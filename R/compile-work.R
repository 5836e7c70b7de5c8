# The fourth pass: makes loops pay for their rounds, and bounds the work of one element, so that a
# launch can be sized before any element has been timed.
#
# Work is counted in the weights of `operations`, and an instruction is 1/2 more. A loop whose
# rounds are known, and not too many, is *free*: its work is `fixed`. Any other pays for each round
# with a step from `max_steps`, at once if it cannot stop early, and its work comes with a `step`.
#
# A long free loop that a branch may skip would make that bound far too high. It pays its work out
# of `spare` when it is reached, and is left out.

# No user sees these: the element is run again.
out_of_spare <- list(words = "it needs a smaller slice")
out_of_heap <- list(words = "its local vectors need more memory than the device has for them")

# A short loop over small arrays is unrolled if it then has at most this many instructions.
max_unrolled_size <- 3000

#' Describe the failure of an element that has used up its steps
#' @noRd
out_of_steps <- function() {
  count <- format(unit$max_steps, big.mark = ",", scientific = FALSE)
  list(words = c("its loops took more than ", count, " steps. If they do end, raise `max_steps`"))
}

#' Make a number that only the host works out
#' @param fold A function of R numbers.
#' @param ... Numbers: variables that are constant or uniform.
#' @noRd
host_number <- function(fold, ...) {
  folded(fold, c(...), "double", new_variable("double"))
}

#' Start to add up the work of some code
#' @return An environment: its `own` work; variables for the `fixed` work and the work of a `step`
#'   of the loops inside; its `size` in instructions, unrolled; whether it `has_loops`, `draws` and
#'   `has_short_arrays`; and the `exits` by which it may be left early.
#' @noRd
new_tally <- function() {
  list2env(list(own = 0, size = 0, has_loops = FALSE, draws = FALSE, has_short_arrays = FALSE))
}

#' Give the variables of a tally's `fixed` work and of its work in a `step`
#' @param tally An environment, from new_tally().
#' @noRd
total_work <- function(tally) {
  list(
    fixed = host_number(sum, constant_variable(tally$own, "double"), tally$fixed),
    step = host_number(max, constant_variable(0, "double"), tally$step)
  )
}

#' Meter a function for one kind of call, and add it to `unit$metered`
#' @param number Number: its place in `unit$functions`.
#' @param repeats Number: how often the call may run, or `Inf` in a loop that pays.
#' @param may_be_skipped Flag: whether a branch may skip it.
#' @return Its place there. It also has its `tally`, its `work`, and its number of `calls`.
#' @noRd
metered_function <- function(number, repeats, may_be_skipped) {
  repeats <- 16^ceiling(log(repeats, 16))
  key <- paste(number, repeats, may_be_skipped)
  if (is.null(unit$metered[[key]])) {
    fun <- unit$functions[[number]]
    if (is.null(fun$places)) {
      fun <- coalesced(fun)
      fun$code <- sunk(hoisted(fun$code), fun$results)
      unit$functions[[number]] <- fun
    }
    fun$tally <- new_tally()
    fun$code <- metered(fun$code, fun$tally, repeats, may_be_skipped)
    fun[c("work", "calls")] <- list(total_work(fun$tally), 0)
    unit$metered[[key]] <- fun
  }
  unit$metered[[key]]$calls <- unit$metered[[key]]$calls + 1
  base::match(key, names(unit$metered))
}

#' Meter some code
#' @param code A list of instructions.
#' @param tally An environment, from new_tally(), which takes its work.
#' @param repeats,may_be_skipped As for metered_function().
#' @noRd
metered <- function(code, tally, repeats, may_be_skipped) {
  tally$own <- tally$own + length(code) / 2 + sum(gathered(code, "weight"))
  tally$size <- tally$size + length(code)
  tally$draws <- tally$draws || length(gathered(code, "draw")) > 0
  as.list(unlist(recursive = FALSE, lapply(code, function(one) {
    is_skippable <- may_be_skipped || length(tally$exits) > 0
    switch(one$op,
      each = , loop = return(metered_loop(one, tally, repeats, is_skippable)),
      `if` = {
        exits <- tally$exits
        one$body <- metered(one$body, tally, repeats, is_skippable || !isTRUE(one$is_test))
        one$other <- metered(one$other, tally, repeats, TRUE)
        if (isTRUE(one$is_test)) tally$exits <- exits
      },
      region = {
        one$body <- metered(one$body, tally, repeats, is_skippable)
        tally$exits <- setdiff(tally$exits, one$args)
      },
      jump = tally$exits <- c(tally$exits, one$out),
      load = , store = {
        capacity <- unit$capacities[[if (one$op == "load") one$args[[1]] else one$out]]
        tally$has_short_arrays <- tally$has_short_arrays ||
          (capacity > 0 && capacity <= max_short_length)
      },
      call = {
        one$callee <- metered_function(one$callee, repeats, is_skippable)
        callee <- unit$metered[[one$callee]]
        add_inner(
          tally, callee$tally, callee$work$fixed, callee$work$step, min(callee$tally$size, 2^20)
        )
      }
    )
    list(one)
  })))
}

#' Add the work of a loop or a call to a tally
#' @param tally,inner Environments, from new_tally(): that one, and the loop's or the function's
#'   own.
#' @param fixed,step Numbers: variables, or `NULL`.
#' @param size Number: its instructions.
#' @noRd
add_inner <- function(tally, inner, fixed, step, size) {
  tally$fixed <- c(tally$fixed, fixed)
  tally$step <- c(tally$step, step)
  tally$size <- tally$size + size
  tally$exits <- c(tally$exits, inner$exits)
  for (flag in c("has_loops", "draws", "has_short_arrays")) {
    tally[[flag]] <- tally[[flag]] || inner[[flag]]
  }
}

#' Tell whether a loop is free
#' @param loop A list: the instruction, whose `limit` is a known bound of its rounds, or `NULL`.
#' @param count Number: the variable of its rounds, or `NULL`.
#' @param repeats As for metered_function().
#' @noRd
is_free_loop <- function(loop, count, repeats) {
  if (is.null(loop$limit)) {
    return(FALSE)
  }
  limit <- scalar(loop$limit, FALSE)
  rounds <- known_now(limit)
  if (isTRUE(loop$is_users)) {
    # The length of a long loop that may stop early says little about its work.
    is_constant(limit) && repeats * rounds <= unit$max_steps &&
      !(isTRUE(loop$may_stop) && rounds > 256)
  } else if (repeats == Inf || loop$limit != count) {
    assured(unchecked(limit <= 256L))
  } else {
    assured(unchecked(limit <= literal_count(2^floor(log2(max(unit$max_steps, 2^31) / repeats)))))
  }
}

#' Meter a loop
#' @param loop A list: the instruction.
#' @param tally,repeats,may_be_skipped As for metered().
#' @return A list of instructions.
#' @noRd
metered_loop <- function(loop, tally, repeats, may_be_skipped) {
  count <- if (loop$op == "each") loop$args else loop$count
  is_free <- is_free_loop(loop, count, repeats)
  inner <- new_tally()
  rounds <- if (is_free) max(unit$known[[loop$limit]], 1) else Inf
  loop$body <- metered(loop$body, inner, repeats * rounds, may_be_skipped)
  work <- total_work(inner)
  loop$unrolling <- unrolling_of(loop, count, inner)
  size <- inner$size * (loop$unrolling %||% 1)
  inner$has_loops <- TRUE
  if (!is_free) {
    add_inner(tally, inner, NULL, c(work$fixed, work$step), size)
    return(paying_loop(loop, count))
  }
  if (!may_be_skipped || assured(unchecked(scalar(loop$limit, FALSE) <= 1024L))) {
    add_inner(tally, inner, host_number(prod, loop$limit, work$fixed), work$step, size)
    return(list(loop))
  }
  add_inner(tally, inner, NULL, work$step, size)
  # Rounding keeps small changes in the lengths of inner loops from changing the code.
  round <- pinned_variable(host_number(next_power_of_two, work$fixed))
  code <- sprintf("(*spare -= (float){1} * %.0f.0f) < 0", round)
  list(list(op = "fail", args = count, code = code, problem = out_of_spare), loop)
}

#' Round some work up to a power of two
#' @param x Number.
#' @noRd
next_power_of_two <- function(x) {
  2^min(ceiling(log2(x)), 40)
}

#' Choose how many of a loop's rounds to unroll, or give `NULL`
#' @param loop,count As for is_free_loop().
#' @param inner An environment: the tally of its body.
#' @noRd
unrolling_of <- function(loop, count, inner) {
  rounds <- if (identical(unit$roles[loop$limit], "constant")) unit$known[[loop$limit]] else Inf
  # An array stays in registers only if all its offsets are constants. A loop that is only bounded
  # is left to the driver, which knows its count once the loops around it are unrolled.
  if (inner$has_short_arrays &&
    rounds <= min(max_unrolled_extent, max_unrolled_size / inner$size)) {
    return(if (loop$limit == count) max(rounds, 1))
  }
  # Draws come in pairs, and a loop with no count pays much for its exits. Two rounds at a time are
  # up to 1.4 times as fast on a GPU.
  pays <- is.null(count) || (inner$draws && rounds >= 32)
  if (all(pays, inner$size <= 80, !inner$has_loops)) 2
}

#' Make a loop pay for its rounds
#' @param loop,count As for is_free_loop().
#' @return A list of instructions.
#' @noRd
paying_loop <- function(loop, count) {
  charge <- function(code, args = NULL) {
    list(op = "fail", args = args, code = code, problem = out_of_steps())
  }
  if (!is.null(count) && !isTRUE(loop$may_stop)) {
    return(list(charge("{1} > *steps || (*steps -= {1}) < 0", count), loop))
  }
  k <- if (is.null(count)) {
    Position(function(one) isTRUE(one$is_test), loop$body, nomatch = 0)
  } else {
    0
  }
  if (k == 0) {
    loop$body <- c(list(charge("--*steps < 0")), loop$body)
    return(list(loop))
  }
  # One way out for the test and the budget makes a short loop 7% faster on a GPU than two.
  test <- loop$body[[k]]
  test$code <- "(--*steps >= 0) & {1}"
  test$other <- c(
    list(charge("{1}", test$args), list(op = "effect", code = "++*steps")), test$other
  )
  loop$body[[k]] <- test
  list(loop)
}
