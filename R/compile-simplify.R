# The third pass: drops the instructions that nothing needs, and moves others out of loops and into
# branches.

# Heavier work stays inside a branch, which may be there to skip it.
max_speculated_weight <- 16

#' List the nodes of a graph that can be reached from some
#' @param start Integer vector.
#' @param from,to Integer vectors: the edges.
#' @noRd
reached <- function(start, from, to) {
  count <- max(start, from, to, 0L)
  to <- to[base::order(from)]
  ends <- cumsum(base::tabulate(as.integer(from), count))
  begins <- c(0L, ends)
  is_seen <- logical(count)
  front <- unique(start)
  while (length(front) > 0) {
    is_seen[front] <- TRUE
    front <- to[sequence(ends[front] - begins[front], begins[front] + 1L)]
    front <- unique(front[!is_seen[front]])
  }
  base::which(is_seen)
}

#' Tell whether an instruction must run even if nothing reads what it sets
#' @param instruction A list.
#' @noRd
has_effect <- function(instruction) {
  switch(instruction$op,
    effect = , fail = TRUE,
    call = unit$functions[[instruction$callee]]$has_effects,
    loop = is.null(instruction$count) && isTRUE(instruction$is_users),
    FALSE
  )
}

#' Drop the instructions on which no effect and no result depends
#'
#' An instruction needs the variables that it reads, and the instruction that it stands in. A
#' variable needs all instructions that set it. A jump sets the label that its region reads.
#' @param code A list of instructions, from flattened().
#' @param results Integer vector: the variables that are read after it.
#' @noRd
pruned <- function(code, results = NULL) {
  instructions <- all_instructions(code)
  parents <- integer(length(instructions))
  # Instructions are numbered after the variables, in that order.
  k <- base <- unit$n_variables
  number <- function(code, parent) {
    force(parent)
    for (instruction in code) {
      k <<- k + 1L
      parents[[k - base]] <<- parent
      if (!is.null(instruction$body)) number(c(instruction$body, instruction$other), k)
    }
  }
  number(code, 0L)
  own <- base + seq_along(instructions)
  args <- lapply(instructions, function(one) c(one$args, one$count))
  outs <- lapply(instructions, `[[`, "out")
  from <- c(rep(own, lengths(args)), own[parents > 0], unlist(outs))
  to <- c(unlist(args), parents[parents > 0], rep(own, lengths(outs)))
  is_live <- c(unit$roles[seq_len(base)] != "constant", rep(TRUE, length(own)))[from]
  is_needed <- logical(base + length(own))
  is_needed[reached(
    c(results, own[vapply(instructions, has_effect, NA)]), from[is_live], to[is_live]
  )] <- TRUE
  k <- base
  keep <- function(code) {
    is_kept <- logical(length(code))
    for (i in seq_along(code)) {
      k <<- k + 1L
      is_kept[[i]] <- is_needed[[k]]
      if (!is.null(code[[i]]$body)) code[[i]]$body <- keep(code[[i]]$body)
      if (!is.null(code[[i]]$other)) code[[i]]$other <- keep(code[[i]]$other)
    }
    code[is_kept]
  }
  keep(code)
}

#' Lift the computations that are the same in each round out of their loops
#'
#' Drivers do that only for simple instructions, and not for a function with branches or loops.
#' @param code A list of instructions.
#' @noRd
hoisted <- function(code) {
  is_set_once <- variable_counts(gathered(all_instructions(code), "out")) == 1L
  rewritten(code, function(one) {
    if (one$op != "loop" && one$op != "each") {
      return(list(one))
    }
    set <- gathered(all_instructions(list(one)), "out")
    loop <- list2env(list(set = set, is_set_once = is_set_once, lifted = list()))
    one$body <- without_invariants(one$body, loop, TRUE)
    c(loop$lifted, list(one))
  })
}

#' Count how often each variable is among some
#' @param ids Integer vector.
#' @noRd
variable_counts <- function(ids) {
  base::tabulate(as.integer(ids), unit$n_variables)
}

#' Take the computations that are the same in each round out of a loop's code
#' @param code A list of instructions.
#' @param loop An environment: the variables that the loop has `set`, whether each variable
#'   `is_set_once`, and the instructions that have been `lifted`.
#' @param is_sure Flag: whether the code is outside the loop's branches.
#' @noRd
without_invariants <- function(code, loop, is_sure) {
  is_kept <- rep(TRUE, length(code))
  for (k in seq_along(code)) {
    one <- code[[k]]
    if (one$op == "compute" && is_invariant(one, loop, is_sure)) {
      is_kept[[k]] <- FALSE
      loop$set <- loop$set[loop$set != one$out]
      loop$lifted <- c(loop$lifted, list(one))
    } else if (one$op == "region") {
      code[[k]]$body <- without_invariants(one$body, loop, is_sure)
    } else if (one$op == "if") {
      code[[k]][c("body", "other")] <- lapply(
        one[c("body", "other")], without_invariants, loop, FALSE
      )
    }
  }
  code[is_kept]
}

#' Tell whether a computation should be lifted out of a loop
#' @param one A list: the instruction.
#' @param loop,is_sure As for without_invariants().
#' @noRd
is_invariant <- function(one, loop, is_sure) {
  loop$is_set_once[[one$out]] && (is_sure || !isTRUE(one$weight > max_speculated_weight)) &&
    all(is.na(base::match(loop$set, one$args)))
}

#' Move the computations that only one side of a branch reads into that side
#'
#' So the check for NA, which only a test that is not TRUE needs, costs the usual path nothing.
#' @param code A list of instructions.
#' @param results Integer vector: the variables that are read after it.
#' @noRd
sunk <- function(code, results) {
  instructions <- all_instructions(code)
  reads <- variable_counts(
    c(gathered(instructions, "args"), gathered(instructions, "count"), results)
  )
  is_set_once <- variable_counts(gathered(instructions, "out")) == 1L
  visit <- function(code) {
    is_kept <- rep(TRUE, length(code))
    for (k in seq_along(code)) {
      if (!is.null(code[[k]]$body)) code[[k]]$body <- visit(code[[k]]$body)
      if (is.null(code[[k]]$other)) next
      code[[k]]$other <- visit(code[[k]]$other)
      movable <- computations_before(code, k, is_set_once)
      for (side in c("body", "other")) {
        moved <- read_only_by(code, movable, code[[k]][[side]], reads)
        code[[k]][[side]] <- c(code[moved], code[[k]][[side]])
        is_kept[moved] <- FALSE
      }
    }
    code[is_kept]
  }
  visit(code)
}

#' List the computations just before an instruction. None of them changes another's operands.
#' @param code A list of instructions.
#' @param k Number: the place of that one.
#' @param is_set_once Logical vector, by variable.
#' @noRd
computations_before <- function(code, k, is_set_once) {
  first <- k
  while (first > 1 && code[[first - 1]]$op == "compute" && is_set_once[[code[[first - 1]]$out]]) {
    first <- first - 1L
  }
  seq_len(k - first) + first - 1L
}

#' List the computations whose results only some other code needs
#' @param code A list of instructions.
#' @param places Integer vector: those of the computations in it, in order.
#' @param inner A list of instructions: that other code.
#' @param reads Integer vector: how often each variable is read in the whole function.
#' @noRd
read_only_by <- function(code, places, inner, reads) {
  read <- gathered(inner, "args")
  moved <- integer()
  for (k in rev(places)) {
    if (sum(read == code[[k]]$out) == reads[[code[[k]]$out]] && reads[[code[[k]]$out]] > 0) {
      read <- c(read, code[[k]]$args)
      moved <- c(k, moved)
    }
  }
  moved
}
