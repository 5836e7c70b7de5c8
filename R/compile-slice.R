# Runs a compiled function at once, in slices that no watchdog minds and Ctrl-C need not wait for.
#
# A slice is sized to take a quarter of a second at the pace of the last one. Its elements may be
# far slower than those were, so it also has a limit of work, which gives each an allowance of
# steps. If one uses that up, the slice is run again with fewer elements, and more steps for each.

# A failure's place in its slice is a `uint`.
most_slice <- 2^30

#' Build a function's kernel, and choose its first slice
#' @param variant An environment, from variant_of(), with its `context`.
#' @param count A number: of its kernel's operands.
#' @return An environment: the `kernel`; the size of its `group`; the `least`, next and `most`
#'   elements of a `slice`; the `work` that one may have; and the `steps` that elements have needed.
#' @noRd
new_runner <- function(variant, count) {
  translation <- variant$translation
  style <- .Call(ffi_array_style, variant$context)
  # On a CPU, the local vectors of a whole work-group share one stack.
  fitting <- 2^floor(log2(most_private_elements / translation$private_elements))
  group <- if (style$cpu) min(16, fitting) else min(128, style$group_items)
  spill_length <- if (spills(translation, style)) translation$private_elements else 0
  room <- min(2^30, style$max_buffer_bytes / 4, cl_memory(variant$context)$limit / 8) / 8
  most <- max(min(most_slice, room %/% (spill_length * group) * group, na.rm = TRUE), group)
  list2env(list(
    kernel = compiled_kernel(translation, variant$context, count), group = group,
    least = min(style$compute_units * if (style$cpu) 1 else group, most), most = most,
    slice = min(2 * group * style$compute_units, most), spill_length = spill_length, steps = 1,
    work = style$compute_units * style[[paste0(translation$real, "_rate")]] / 2
  ))
}

#' Choose the next slice
#' @param runner An environment, from new_runner().
#' @param work Two numbers, from work_of().
#' @param rest A number: the elements that are left.
#' @param max_steps A number.
#' @return A list of its `size`, its `group`, the `steps` for each element, and whether the limit of
#'   work `has_cut` it.
#' @noRd
next_slice <- function(runner, work, rest, max_steps) {
  affordable <- floor(runner$work / (work[["fixed"]] + work[["step"]] * runner$steps))
  size <- min(runner$slice, max(affordable, runner$least), rest)
  # Only a CPU's slices can be smaller than a group for each core.
  group <- if (affordable < runner$group * runner$least && runner$least < runner$group) 1
  steps <- if (size > runner$least) floor((runner$work / size - work[["fixed"]]) / work[["step"]])
  list(
    size = size, group = group %||% runner$group, has_cut = size < min(runner$slice, rest),
    steps = min(max(steps %||% Inf, runner$steps), max_steps, na.rm = TRUE)
  )
}

#' Learn from a slice that has run to its end
#' @param runner An environment, from new_runner().
#' @param slice A list, from next_slice().
#' @param seconds A number: how long it took.
#' @noRd
adapt_slices <- function(runner, slice, seconds) {
  fitting <- floor(slice$size / max(seconds, 1e-6) / 4)
  if (slice$size == runner$slice || fitting < slice$size) {
    runner$slice <- max(runner$least, min(fitting, 32 * runner$slice, runner$most))
  }
  # The elements that needed so many steps may be gone.
  if (slice$has_cut && seconds < 3e-3) runner$steps <- ceiling(runner$steps / 4)
}

#' Run a function for all its elements. The next call starts from what this one has learnt.
#' @param variant An environment, from variant_of(), with its `context`.
#' @param operands A list: the kernel's first arguments.
#' @param count A number of elements, above 0.
#' @noRd
run_slices <- function(variant, operands, count) {
  runner <- variant$runner <- variant$runner %||% new_runner(variant, length(operands))
  translation <- variant$translation
  problems <- translation$problems
  # It is kept only after a run that is known to have left it at zero.
  failure <- runner$failure %||%
    cl_buffer(length = 1 + length(problems), type = "uint", context = variant$context)
  runner$failure <- NULL
  if (runner$spill_length > 0) {
    spill <- scratch(variant$context, "long", runner$spill_length * min(count, runner$most))
    operands <- c(operands, list(spill))
  }
  work <- translation$work()
  progress <- NULL
  on.exit(if (!is.null(progress)) progress())
  done <- 0
  while (done < count) {
    slice <- next_slice(runner, work, count - done, translation$max_steps)
    if (slice$size < count) progress <- progress %||% new_progress("Running", count)
    launch <- list(
      failure, slice$steps, done, done + slice$size, count,
      .global = ceiling(slice$size / slice$group) * slice$group, .local = slice$group
    )
    began <- clock()
    do.call(runner$kernel, c(operands, launch))
    words <- cl_read(failure)
    if (slice$steps < translation$max_steps &&
      any(words[-1][problems == translation$budget_problem] != 0)) {
      runner$steps <- 2 * slice$steps
      cl_fill(failure, 0)
      next
    }
    check_failure(words, done, problems)
    adapt_slices(runner, slice, clock() - began)
    done <- done + slice$size
    if (!is.null(progress)) progress(done, "")
  }
  runner$failure <- failure
}

#' @param translation A list, from translate_function().
#' @param context A context.
#' @param count A number: of its operands.
#' @noRd
compiled_kernel <- function(translation, context, count) {
  # Every device takes 1024 bytes of arguments.
  if (count > 120) {
    fail(
      "unsupported",
      "The function has too many arguments, variables from outside and results for one kernel. ",
      "Put some of them in a vector."
    )
  }
  source <- kernel_source(translation, .Call(ffi_array_style, context))
  cl_kernel(source, options = codegen_target(context)$flags, context = context)
}

#' @param words A numeric vector: what the kernel left in `failure`.
#' @param before A number: the elements before the slice.
#' @param problems A character vector.
#' @noRd
check_failure <- function(words, before, problems) {
  if (words[[1]] != 0) {
    element <- whole_or_double(before + 2^32 - words[[1]])
    problem <- problems[[match(words[[1]], words[-1])]]
    message <- paste0("Element ", format(element, scientific = FALSE), " failed: ", problem)
    fail("runtime", message, fields = list(element = element))
  }
}
