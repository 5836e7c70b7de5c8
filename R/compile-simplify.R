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
#' An instruction needs the variables that it reads, and the instruction that it stands in. A variable
#' needs all instructions that set it. A jump sets the label that its region reads.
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
  is_needed[reached(c(results, own[vapply(instructions, has_effect, NA)]), from[is_live], to[is_live])] <- TRUE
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
  is_set_once <- base::tabulate(as.integer(gathered(all_instructions(code), "out")), unit$n_variables) == 1L
  is_inside <- logical(unit$n_variables)
  lifted <- list()
  lift_from <- function(code, is_sure) {
    is_kept <- rep(TRUE, length(code))
    for (k in seq_along(code)) {
      one <- code[[k]]
      if (one$op == "compute") {
        is_cheap <- is_sure || !isTRUE(one$weight > max_speculated_weight)
        if (is_cheap && is_set_once[[one$out]] && !any(is_inside[one$args])) {
          is_kept[[k]] <- FALSE
          is_inside[[one$out]] <<- FALSE
          lifted[[length(lifted) + 1L]] <<- one
        }
      } else if (one$op == "if" || one$op == "region") {
        code[[k]]$body <- lift_from(one$body, is_sure && one$op == "region")
        if (one$op == "if") code[[k]]$other <- lift_from(one$other, FALSE)
      }
    }
    code[is_kept]
  }
  visit <- function(code) {
    as.list(unlist(recursive = FALSE, lapply(code, function(one) {
      if (!is.null(one$body)) one$body <- visit(one$body)
      if (!is.null(one$other)) one$other <- visit(one$other)
      if (one$op != "loop" && one$op != "each") {
        return(list(one))
      }
      set <- gathered(all_instructions(list(one)), "out")
      is_inside[set] <<- TRUE
      lifted <<- list()
      one$body <- lift_from(one$body, TRUE)
      is_inside[set] <<- FALSE
      c(lifted, list(one))
    })))
  }
  visit(code)
}

#' Move the computations that only one side of a branch reads into that side
#'
#' So the check for NA, which only a test that is not TRUE needs, costs the usual path nothing.
#' @param code A list of instructions.
#' @param results Integer vector: the variables that are read after it.
#' @noRd
sunk <- function(code, results) {
  instructions <- all_instructions(code)
  count <- function(ids) base::tabulate(as.integer(ids), unit$n_variables)
  reads <- count(c(gathered(instructions, "args"), gathered(instructions, "count"), results))
  is_set_once <- count(gathered(instructions, "out")) == 1L
  visit <- function(code) {
    is_kept <- rep(TRUE, length(code))
    for (k in seq_along(code)) {
      if (!is.null(code[[k]]$body)) code[[k]]$body <- visit(code[[k]]$body)
      if (is.null(code[[k]]$other)) next
      code[[k]]$other <- visit(code[[k]]$other)
      # Nothing between a computation and the branch may change its operands.
      first <- k
      while (first > 1 && code[[first - 1]]$op == "compute" && is_set_once[[code[[first - 1]]$out]]) {
        first <- first - 1L
      }
      for (side in c("body", "other")) {
        moved <- read_only_by(code, seq_len(k - first) + first - 1L, code[[k]][[side]], reads)
        code[[k]][[side]] <- c(code[moved], code[[k]][[side]])
        is_kept[moved] <- FALSE
      }
    }
    code[is_kept]
  }
  visit(code)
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
