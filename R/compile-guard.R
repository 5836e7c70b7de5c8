# Checks, at each call, that what a translation has relied on still holds, and reads its captures.
# compile-capture.R says what guards and places are.

#' Gather what a call must check
#' @param work A list of two variables, from total_work().
#' @param is_read Logical vector: whether the code reads each capture.
#' @return A list: the `guards`, the `fixed_places`, the `standard` functions of each place, the
#'   `fixed` values of captures, and the `program` that works out the uniform variables.
#' @noRd
checks_for <- function(work, is_read) {
  formulas <- unit$formulas
  args <- lapply(formulas, `[[`, "args")
  wanted <- c(unit$pins, work$fixed, work$step)
  ids <- reached(wanted, rep(seq_along(args), lengths(args)), as.integer(unlist(args)))
  place_of <- function(id) base::match(id, ids)
  sources <- place_of(vapply(unit$captures, function(one) one$ids[[1]], 0L))
  steps <- lapply(ids[ids <= length(args) & lengths(args[ids]) > 0], function(id) {
    list(
      out = place_of(id), fold = formulas[[id]]$fold, args = place_of(args[[id]]),
      type = variable_type(id)
    )
  })
  known <- unit$known[ids]
  pins <- place_of(unit$pins)
  program <- list(
    steps = steps, sources = sources, pins = pins, pinned = known[pins],
    work = place_of(c(work$fixed, work$step)),
    known = replace(known, sources[!is.na(sources)], list(NULL)),
    last = new.env(parent = emptyenv()),
    reads_elements = any(vapply(steps, function(step) identical(step$fold, element_or_na), NA))
  )
  list(
    guards = unit$guards, fixed_places = unit$fixed_places, standard = unit$standard,
    fixed = lapply(unit$captures, `[[`, "value"), is_read = is_read, program = program
  )
}

#' Check a translation's guards for a function, and read what it takes from outside
#' @param checks A list, from checks_for().
#' @param fun A function with the code that was translated.
#' @return A list of the `captures` that the code reads, and its `work`. `NULL` if a check fails.
#' @noRd
checked_outside <- function(checks, fun) {
  places <- replace(checks$fixed_places, 1, list(environment(fun)))
  values <- checks$fixed
  for (guard in checks$guards) {
    x <- read_path(places[[guard$place]], guard$path)
    if (!identical(do.call(guard$look, c(list(x), guard$with), quote = TRUE), guard$value)) {
      return(NULL)
    }
    if (!is.null(guard$capture)) values[[guard$capture]] <- without_class(x)
    if (!is.null(guard$opens)) {
      env <- environment(bare_function(x))
      if (!identical(places[guard$opens][[1]] %||% env, env)) {
        return(NULL)
      }
      places[guard$opens] <- list(env)
    }
  }
  work <- if (has_standard_functions(checks$standard, places)) {
    program_result(checks$program, values)
  }
  if (!is.null(work)) list(captures = values[checks$is_read], work = work)
}

#' Tell whether some names still mean the same ones of R's functions
#' @param standard A list, named by place, of named lists of those.
#' @param places A list of environments.
#' @noRd
has_standard_functions <- function(standard, places) {
  for (place in names(standard)) {
    funs <- standard[[place]]
    found <- mget(names(funs), places[[as.integer(place)]], "function", list(NULL), inherits = TRUE)
    if (!identical(found, funs)) {
      return(FALSE)
    }
  }
  TRUE
}

#' Work out the uniform variables, unless they depend only on what is as in the last call
#' @param program A list, from checks_for().
#' @param values A list: those of all captures.
#' @return Two numbers: the work that is `fixed`, and the most that comes with a `step`. `NULL` if a
#'   variable that was pinned has another value.
#' @noRd
program_result <- function(program, values) {
  is_used <- !is.na(program$sources)
  values <- lapply(values[is_used], function(x) {
    if (length(x) == 1 && is.null(dim(x))) as.vector(x) else x
  })
  key <- lapply(values, function(x) {
    if (length(x) == 1 && !is_array(x)) x else list(length(x), dim(x))
  })
  last <- program$last
  if (program$reads_elements || !identical(key, last$key)) {
    known <- replace(program$known, program$sources[is_used], values)
    for (step in program$steps) {
      known[[step$out]] <- as_known(do.call(step$fold, known[step$args]), step$type)
    }
    work <- unlist(known[program$work])
    holds <- identical(known[program$pins], program$pinned, num.eq = FALSE)
    last$work <- if (holds) c(fixed = min(work[[1]], 2^40), step = work[[2]])
    last$key <- key
  }
  last$work
}
