#' Find the fastest work-group size and macros for a launch
#'
#' Times the kernel on the device's own clock for each candidate `.local`. Every run gets fresh
#' copies of the buffers that the kernel may write, so yours are not changed.
#'
#' The kernel must be correct for every candidate. An argument that depends on the work-group size,
#' such as local memory or one result for each group, can be given as a function of that size. With
#' a fixed `cl_local(n)`, no default candidate has more than `n` work-items. If the kernel declares
#' local arrays of its own, give `.candidates`.
#'
#' With `.defines`, the kernel is built again for each combination of those macros, which take the
#' place of its own `defines` of the same names. One that does not build, or that the device
#' refuses, is passed over. An argument that depends on them, such as `.global` or `.candidates`,
#' can be a function with an argument `defines`, which gets them as a list.
#'
#' @param kernel A function from [cl_kernel()].
#' @param ... The arguments of a call to it, without `.local`. `.queue` only picks the device.
#' @param .candidates A numeric vector of sizes, for one dimension; or a list of numeric vectors; or
#'   `NULL` for sizes that divide `.global`, about one for each power of two.
#' @param .times A whole number of timed runs for each candidate, after one that warms up.
#' @param .defines A named list with the values to try for each macro, or a data frame with a row
#'   for each combination. There may be up to 1000 of those. `NULL` tries the kernel as it is.
#' @return The best size, as a numeric vector for `.local`. Its attribute `timings` is a data frame
#'   of each candidate's `local` size and median `seconds`, which are `NA` where it was refused.
#'   With `.defines`, that has a column for each macro, and the attributes `defines` and `kernel`
#'   are the best list of macros and the function that was built with it.
#' @examplesIf cl_available()
#' twice <- cl_kernel("kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }")
#' x <- cl_buffer(runif(4096), "float")
#' best <- cl_tune(twice, x, .candidates = c(16, 64))
#' attr(best, "timings")
#' twice(x, .local = best)
#'
#' several <- cl_kernel(defines = list(N = 1), "kernel void several(global float *x) {
#'   for (int i = 0; i < N; i++) x[get_global_id(0) * N + i] *= 2;
#' }")
#' best <- cl_tune(
#'   several, x, .global = function(defines) 4096 / defines$N,
#'   .defines = list(N = c(1, 8)), .candidates = 64
#' )
#' attr(best, "timings")
#' @export
cl_tune <- function(kernel, ..., .candidates = NULL, .times = 5, .defines = NULL) {
  if (missing(kernel)) fail_missing("kernel")
  arguments <- list(...)
  # R takes a kernel's parameter `k` for the start of `kernel`, and leaves the kernel in `...`.
  written <- names(match.call(function(...) NULL, sys.call(), envir = parent.frame()))
  taken <- intersect(written, substring("kernel", 1, 1:5))
  first <- base::match("", names(arguments) %||% "")
  if (length(taken) && !"kernel" %in% written && isTRUE(first <= length(arguments))) {
    arguments[taken] <- list(kernel)
    kernel <- arguments[[first]]
    arguments <- arguments[-first]
  }
  times <- as_whole_number(.times, ".times", 1, 1e6)
  if (!is.function(kernel)) fail_argument("kernel", "a function from cl_kernel()", kernel)
  as_handle(kernel, "kernel", "kernel")
  if (is.null(.defines)) {
    tune(kernel, arguments, .candidates, times)
  } else {
    tune_defines(kernel, .defines, function(variant, defines) {
      tune(
        variant, lapply(arguments, for_defines, defines), for_defines(.candidates, defines), times
      )
    })
  }
}

#' Give an argument as it is for one combination of macros
#' @param x Any R value: an argument of the kernel.
#' @param defines A named list: the macros.
#' @noRd
for_defines <- function(x, defines) {
  if (!is.function(x) || !"defines" %in% names(formals(x))) {
    x
  } else if (length(formals(x)) == 1) {
    x(defines)
  } else {
    function(local) x(local, defines = defines)
  }
}

#' Check the `.defines` of cl_tune(), and give a data frame with a row for each combination
#' @param defines Any R value, given for that argument.
#' @param text String: the program's source, with all that it includes.
#' @noRd
define_grid <- function(defines, text) {
  is_listed <- is.list(defines) && length(names(defines)) > 0 && all(vapply(defines, is.atomic, NA))
  count <- if (is.data.frame(defines)) nrow(defines) else if (is_listed) prod(lengths(defines))
  if (!is_listed || !count %in% 1:1000) {
    fail_argument(".defines", "a named list of vectors that make 1 to 1000 combinations", defines)
  }
  unused <- setdiff(names(defines), strsplit(text, "\\W+", perl = TRUE)[[1]])
  if (length(unused)) {
    fail("argument", "`.defines` has ", quoted(unused), ", which the kernel's source does not use.")
  }
  if (is.data.frame(defines)) {
    defines
  } else {
    expand.grid(defines, stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE)
  }
}

#' Build and tune a kernel for each combination of macros, and give the best with all the timings
#' @param kernel Function: the kernel, from cl_kernel().
#' @param defines Any R value: the user's `.defines`, not yet checked.
#' @param tune_one A function of a kernel and its macros, which gives what tune() does.
#' @noRd
tune_defines <- function(kernel, defines, tune_one) {
  spec <- program_spec(ancestor(kernel, "program"))
  if (is.null(spec$given) || spec$kind != "source") {
    fail(
      "argument", "`.defines` needs a kernel that cl_kernel() or cl_program() built from source."
    )
  }
  grid <- define_grid(defines, spec$text)
  context <- ancestor(kernel, "context")
  given <- spec$given
  kept <- as.list(given$defines)[!names(given$defines) %in% names(grid)]
  outcomes <- lapply(seq_len(nrow(grid)), function(row) {
    own <- lapply(grid, function(values) as.vector(values[row]))
    tryCatch(ropencl_build_error = identity, ropencl_argument_error = identity, {
      program <- build_once(
        context, source_spec(given$main, context, given$options, c(kept, own), given$include)
      )
      variant <- cl_kernel(program, cl_info(kernel, "function_name"))
      structure(tune_one(variant, own), defines = own, kernel = variant)
    })
  })
  timings <- lapply(
    outcomes, function(one) attr(one, "timings") %||% data.frame(local = NA, seconds = NA)
  )
  seconds <- vapply(timings, function(one) min(one$seconds, Inf, na.rm = TRUE), 0)
  if (all(seconds == Inf)) stop(outcomes[[1]])
  rows <- rep(seq_along(timings), vapply(timings, nrow, 0))
  structure(
    outcomes[[which.min(seconds)]],
    timings = cbind(grid[rows, , drop = FALSE], do.call(rbind, timings), row.names = NULL)
  )
}

#' Time a launch at each candidate size, and give the best with all the timings
#' @param kernel Function: the kernel, from cl_kernel().
#' @param candidates Any R value: the user's `.candidates`, not yet checked.
#' @param arguments List: the call's arguments.
#' @param times Number: how many timed runs each candidate gets.
#' @noRd
tune <- function(kernel, arguments, candidates, times) {
  context <- ancestor(kernel, "context")
  arguments <- matched_arguments(kernel, arguments)
  given <- arguments$.queue %||% cl_info(context, "queue")
  if (!identical(ancestor(as_handle(given, "queue", ".queue"), "context"), context)) {
    fail("argument", "`.queue` is a queue of another context than the kernel's.")
  }
  arguments$.queue <- cl_queue(context, cl_info(given, "device"), profiling = TRUE)
  on.exit(cl_release(arguments$.queue))
  candidates <- if (is.null(candidates)) {
    default_candidates(kernel, arguments)
  } else {
    as_candidates(candidates)
  }
  outcomes <- lapply(candidates, function(local) {
    runs <- function() replicate(times + 1, time_launch(kernel, arguments, local))
    tryCatch(stats::median(runs()[-1]), ropencl_argument_error = identity)
  })
  seconds <- vapply(outcomes, function(outcome) if (is.list(outcome)) NA else outcome, 0)
  if (all(is.na(seconds))) stop(outcomes[[1]])
  timings <- data.frame(local = vapply(candidates, paste, "", collapse = " x "), seconds = seconds)
  structure(candidates[[which.min(seconds)]], timings = timings)
}

#' Name each argument of a kernel's call in full, as R would match it
#' @param kernel Function: the kernel, from cl_kernel().
#' @param arguments List: a call's arguments.
#' @noRd
matched_arguments <- function(kernel, arguments) {
  positions <- structure(as.list(seq_along(arguments)), names = names(arguments))
  call <- as.call(c(quote(kernel), positions))
  matched <- tryCatch(match.call(kernel, call), error = function(error) {
    meant <- intersect(paste0(".", names(arguments)), names(formals(cl_tune)))
    fail(
      "argument", "`...` does not fit the kernel, which takes ", quoted(names(formals(kernel))),
      ".", if (length(meant)) paste0(" Did you mean ", quoted(meant), "?")
    )
  })
  arguments <- lapply(as.list(matched)[-1], function(position) arguments[[position]])
  if (!is.null(arguments$.local)) fail("argument", "Give `.candidates` in place of `.local`.")
  arguments
}

#' Check the sizes to try, and give them as a list
#' @param candidates Any R value: the user's `.candidates`, not yet checked.
#' @noRd
as_candidates <- function(candidates) {
  sizes <- if (is.list(candidates) || is.atomic(candidates)) lapply(candidates, as_counts, 1)
  if (length(sizes) == 0 || !all(lengths(sizes) %in% 1:3)) {
    fail_argument(".candidates", "work-group sizes: whole numbers, or a list of them", candidates)
  }
  unname(sizes)
}

#' Work out the global size that a kernel's call would have
#' @param kernel Function: the kernel, from cl_kernel().
#' @param arguments Named list: the call's arguments.
#' @noRd
global_size_of <- function(kernel, arguments) {
  signature <- kernel_signature(kernel)
  given <- names(Filter(Negate(is.null), arguments))
  first <- base::match(TRUE, signature$writable & signature$name %in% given)
  value <- if (!is.na(first)) arguments[[signature$name[[first]]]]
  if (is.null(arguments$.global) && is.function(value)) {
    fail("argument", "Give `.global`: the argument that would set it is a function.")
  }
  row_length <- if (!is.na(first)) attr(signature$detail[[first]], "row_length") %||% 1
  global <- arguments$.global %||% if (inherits(value, "cl_output")) {
    prod(value$dim) / row_length
  } else if (!is.null(value)) {
    extent_of(value, signature$type[[first]], signature$record_bytes[[first]]) / row_length
  }
  sizes <- as_counts(global, 1)
  if (!length(sizes) %in% 1:3) fail_argument(".global", "1 to 3 whole numbers, at least 1", global)
  sizes
}

#' Give the length or the dimensions that an argument suggests for the global size
#' @param value Any R value: a writable argument.
#' @param type String: its parameter's element type.
#' @param record_bytes Number: the size of its parameter's struct, or 0.
#' @noRd
extent_of <- function(value, type, record_bytes) {
  if (handle_kind(value) == "image") {
    cl_info(value, "dim")
  } else if (!is.null(struct_of(value))) {
    length(value)
  } else if (is.list(value)) {
    as_columns(value, "A struct argument")$n
  } else if (handle_kind(value) == "buffer" || is.complex(value) || is.raw(value)) {
    length(value) / max(record_bytes, if (is.raw(value)) type_width(type) else 1)
  } else if (is.atomic(value) || isS4(value)) {
    length(value) / type_width(type)
  }
}

#' List work-group sizes that divide the global size, and that the device allows
#' @param kernel Function: the kernel, from cl_kernel().
#' @param arguments Named list: the call's arguments, with a `.queue`.
#' @noRd
default_candidates <- function(kernel, arguments) {
  global <- global_size_of(kernel, arguments)
  required <- unlist(cl_info(kernel, "compile_work_group_size"))[seq_along(global)]
  if (required[[1]] > 0) {
    return(list(required))
  }
  device <- cl_info(arguments$.queue, "device")
  scratch <- unlist(lapply(Filter(function(x) inherits(x, "cl_local"), arguments), `[[`, "n"))
  max_items <- min(cl_info(device, "max_work_group_size"), scratch)
  extents <- base::pmin(cl_info(device, "max_work_item_sizes")[seq_along(global)], max_items)
  # Three dimensions have too many combinations to try every power of two.
  base <- if (length(global) == 3) 4 else 2
  grid <- expand.grid(Map(function(size, extent) {
    divisors <- which(size %% seq_len(extent) == 0)
    unique(divisors[findInterval(base^(0:ceiling(log(extent, base))), divisors)])
  }, global, extents))
  items <- apply(grid, 1, prod)
  fits <- items <= max_items
  min_items <- min(cl_info(kernel, "preferred_work_group_size_multiple"), max(items[fits]) / 4)
  lapply(which(fits & items >= min_items, useNames = FALSE), function(i) as.double(grid[i, ]))
}

#' Time one launch in seconds, on copies of the memory that it may write
#' @param kernel Function: the kernel, from cl_kernel().
#' @param arguments Named list: the call's arguments, with a `.queue` that profiles.
#' @param local Numeric vector: the work-group size to try.
#' @noRd
time_launch <- function(kernel, arguments, local) {
  arguments <- lapply(arguments, function(x) {
    if (is.function(x) && length(formals(x)) == 0) {
      fail("argument", "A function in `...` must take one argument: the work-group size.")
    }
    if (is.function(x)) x(local) else x
  })
  signature <- kernel_signature(kernel)
  made <- list()
  on.exit(lapply(made, cl_release))
  originals <- arguments
  for (name in intersect(signature$name[signature$writable], names(arguments))) {
    buffer <- originals[[name]]
    if (handle_kind(buffer) %in% c("buffer", "image") && identical(buffer, arguments[[name]])) {
      make <- if (handle_kind(buffer) == "image") cl_image else cl_buffer
      copy <- make(buffer, access = cl_info(buffer, "access"))
      made <- c(made, copy)
      # A buffer that is passed twice stays one buffer.
      arguments[among(originals, list(buffer))] <- list(copy)
    }
  }
  event <- do.call(kernel, c(arguments, list(.local = local)), quote = TRUE)
  made <- c(made, event)
  cl_profile(event)[["elapsed"]]
}
