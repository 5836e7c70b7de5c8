# Runs a compiled function at once, in slices that no watchdog minds and Ctrl-C need not wait for.
#
# A slice is sized to take a quarter of a second at the pace of the last one. Its elements may be
# far slower than those were, so it also has a limit of work, which gives each an *allowance* for
# its loops. The few that use theirs up are *deferred*, and run afterwards in slices of their own,
# where each gets more. If they are many, the slice is run again with fewer elements.

# A failure's place in its slice is a `uint`.
max_slice <- 2^30
max_deferred <- 2^20

#' Build a function's kernel, and find the limits of its slices
#' @param variant An environment, from variant_of(), with its `context`.
#' @param count A number: of its kernel's operands.
#' @return An environment: the `kernel`, the device's `config`, the size of a full `group`, the
#'   most `work` of a slice, the `cells` of an element's heap, and the `paces` for each depth of
#'   deferring.
#' @noRd
new_runner <- function(variant, count) {
  translation <- variant$translation
  config <- launch_config(variant$context)
  # On a CPU, the local vectors of a whole work-group share one stack.
  fitting <- 2^floor(log2(4 * max_private_elements / translation$private_elements))
  group <- if (config$cpu) min(16, fitting) else min(128, config$group_items)
  seconds <- if (config$has_watchdog) 0.2 else if (config$cpu) 0.5 else 1
  list2env(list(
    kernel = compiled_kernel(translation, variant$context, count), config = config, group = group,
    paces = list(), cells = if ("heap" %in% translation$members) 256 else 0,
    context = variant$context,
    work = config$compute_units * config[[paste0(translation$real, "_rate")]] * seconds
  ))
}

#' Start the record of how slices have gone
#' @param runner An environment, from new_runner().
#' @param work Two numbers, from program_result().
#' @param depth A number: 1, and one more for each time that the elements were deferred.
#' @return An environment: the next `size`, the `allowance` that elements have needed, and the
#'   `latency`, which is the seconds that the last slice of one element for each unit took.
#' @noRd
new_pace <- function(runner, work, depth) {
  usual <- if (depth == 1) 2 * runner$group * runner$config$compute_units else max_deferred
  list2env(list(size = min(usual, runner$work / work[["fixed"]] / 16), allowance = 1, latency = 0))
}

#' Choose the next slice
#' @param runner,pace Environments, from new_runner() and new_pace().
#' @param work Two numbers, from program_result().
#' @param rest A number: the most elements to take.
#' @return A list of its `size`, its `group`, each element's `allowance`, and whether the limit of
#'   work `has_cut` it.
#' @noRd
next_slice <- function(runner, pace, work, rest) {
  units <- runner$config$compute_units
  affordable <- runner$work / (work[["fixed"]] + pace$allowance)
  # Few slow elements are spread over all units. PoCL compiles anew for each size of group, so a CPU
  # has two sizes, and does not go by a timing that may have included that.
  group <- if (runner$config$cpu) {
    if (affordable < 16 * runner$group * units) 1 else runner$group
  } else {
    min(runner$group, 2^floor(log2(max(min(pace$size, affordable) / units, 1))))
  }
  size <- floor(min(max(min(pace$size, affordable), group * units), max_slice, rest))
  allowance <- max(runner$work / size - work[["fixed"]], pace$allowance)
  list(
    size = size, group = group,
    allowance = if (size > units) allowance else Inf, has_cut = affordable < min(pace$size, rest)
  )
}

#' Learn from a slice that has run to its end
#' @param pace An environment, from new_pace().
#' @param slice A list, from next_slice().
#' @param seconds A number: how long it took.
#' @param config A list: the device's `compute_units`, and whether it is a `cpu`.
#' @noRd
adapt_pace <- function(pace, slice, seconds, config) {
  # A GPU runs many slow elements in the time of one, so a shorter slice than that gains nothing.
  if (!config$cpu && slice$size <= config$compute_units) pace$latency <- seconds
  if (seconds < pace$latency) pace$latency <- seconds
  fitting <- slice$size / max(seconds, 1e-6) * max(0.25, 2 * pace$latency)
  if (slice$size >= floor(pace$size) || fitting < slice$size) {
    pace$size <- min(fitting, 32 * max(pace$size, slice$size))
  }
  # The elements that needed so much may be gone.
  if (slice$has_cut && seconds < 3e-3) pace$allowance <- max(pace$allowance / 4, 1)
}

#' Run a function for all its elements. The next call starts from what this one has learnt.
#' @param variant An environment, from variant_of(), with its `context`.
#' @param operands A list: the kernel's first arguments.
#' @param count A number of elements, above 0.
#' @param work As for `compiled_primitive`.
#' @noRd
run_slices <- function(variant, operands, count, work) {
  runner <- variant$runner <- variant$runner %||% new_runner(variant, length(operands))
  translation <- variant$translation
  # It is kept only after a run that is known to have left it at zero.
  n_words <- length(translation$problems) + 3
  failure <- runner$failure %||%
    cl_buffer(length = n_words, type = "uint", context = variant$context)
  runner$failure <- NULL
  job <- list(
    runner = runner, translation = translation, operands = operands, failure = failure,
    work = work, count = count, heap = new_heap(runner, count)
  )
  progress <- NULL
  on.exit({
    if (!is.null(job$heap$buffer)) cl_release(job$heap$buffer)
    if (!is.null(progress)) progress()
  })
  done <- 0
  while (done < count) {
    ran <- run_slice(job, done, NULL, 0, min(count - done, job$heap$items), 1)
    problem <- first_problem(ran$words, translation$problems)
    if (identical(problem, out_of_heap$words) && runner$cells < heap_room(runner, 1)) {
      cl_release(job$heap$buffer)
      job$heap <- NULL
      runner$cells <- min(4 * runner$cells, heap_room(runner, 1))
      job$heap <- new_heap(runner, count - done)
      cl_write(failure, numeric(n_words))
      next
    }
    if (!is.null(problem)) {
      fail_element(ran$words, done, problem, translation$problems[[problem]]$lesson)
    }
    done <- done + ran$size
    if (done < count) progress <- progress %||% new_progress("Running", count)
    if (!is.null(progress)) progress(done, "")
  }
  runner$failure <- failure
}

#' Give the most cells that the heaps of a slice may have together
#' @param runner An environment, from new_runner().
#' @param items Number: how many elements would use them. More may take more memory on a GPU.
#' @noRd
heap_room <- function(runner, items) {
  usual <- if (runner$config$cpu && items > 1) 2^28 else 2^33
  floor(min(usual, runner$config$max_buffer_bytes, cl_memory(runner$context)$limit / 4) / 8)
}

#' Allocate the heaps of a slice: see heap.h
#' @param runner An environment, from new_runner().
#' @param count Number: the elements that are left.
#' @return A list of the `buffer`, if the function has a heap, and of the `items` that it serves.
#' @noRd
new_heap <- function(runner, count) {
  if (runner$cells == 0) {
    return(list(items = Inf))
  }
  # A device runs only so many at once.
  busy <- 32 * runner$group * runner$config$compute_units * if (runner$config$cpu) 32 else 1
  items <- max(min(32 * ceiling(count / 32), busy, heap_room(runner, count) %/% runner$cells), 1)
  if (items > 32) items <- items - items %% 32
  list(buffer = work_buffer(runner$context, "long", items * runner$cells), items = items)
}

#' Run one slice, and then the elements that it defers
#' @param job A list, from run_slices().
#' @param first,places,done As in run.cl: two numbers, and a buffer or `NULL`.
#' @param rest A number: the most elements to take.
#' @param depth A number, as for new_pace().
#' @return A list of the `size` that it has run, which may be 0, and the `words` of `failure`.
#' @noRd
run_slice <- function(job, first, places, done, rest, depth) {
  runner <- job$runner
  if (depth > length(runner$paces)) runner$paces[[depth]] <- new_pace(runner, job$work, depth)
  pace <- runner$paces[[depth]]
  slice <- next_slice(runner, pace, job$work, rest)
  max_steps <- job$translation$max_steps
  steps <- min(ceiling(slice$allowance / job$work[["step"]]), max_steps)
  defers <- slice$allowance < Inf && ("spare" %in% job$translation$members || steps < max_steps)
  room <- if (defers) min(slice$size %/% 16, max_deferred) else -1
  deferred <- if (room > 0) work_buffer(runner$context, "uint", room)
  on.exit(if (room > 0) cl_release(deferred))
  launch <- list(
    job$failure, places, deferred, room, steps, slice$allowance, first, done, slice$size, job$count,
    job$heap$buffer, runner$cells,
    .global = ceiling(slice$size / slice$group) * slice$group, .local = slice$group
  )
  began <- clock()
  do.call(runner$kernel, c(job$operands, launch))
  words <- cl_read(job$failure)
  seconds <- clock() - began
  n_deferred <- words[[length(words) - 1]]
  is_too_many <- n_deferred > max(room, 0)
  if (n_deferred > 0) {
    # A failure past the end of a smaller slice must wait for its turn.
    reasons <- words[-c(1, length(words) - 0:1)] * !(is_too_many && depth == 1)
    cl_write(job$failure, c(max(reasons), reasons, 0, words[[length(words)]]))
  }
  if (is_too_many) {
    pace$allowance <- 2 * slice$allowance
    return(list(size = 0, words = 0))
  }
  adapt_pace(pace, slice, seconds, runner$config)
  taken <- 0
  while (taken < n_deferred) {
    ran <- run_slice(job, first, deferred, taken, n_deferred - taken, depth + 1)
    taken <- taken + ran$size
    words <- ran$words
  }
  list(size = slice$size, words = words)
}

#' Build a function's kernel
#' @param translation A list, from translate_function().
#' @param context A context.
#' @param count A number: of its operands.
#' @noRd
compiled_kernel <- function(translation, context, count) {
  # Every device takes 1024 bytes of arguments.
  if (count > 116) {
    fail(
      "unsupported",
      "The function has too many arguments, variables from outside and results for one kernel. ",
      "Put some of them in a vector."
    )
  }
  source <- kernel_source(translation, launch_config(context))
  cl_kernel(source, options = codegen_flags(context), context = context)
}

#' Give the message of the first element that has failed, or `NULL`
#' @param words Numeric vector: what the kernel left in `failure`.
#' @param problems A list, named by the messages.
#' @noRd
first_problem <- function(words, problems) {
  if (words[[1]] != 0) names(problems)[[base::match(words[[1]], words[-1])]]
}

#' Raise the error for an element that has failed, or for the lesson that it teaches
#' @param words As for first_problem().
#' @param before Number: the elements before the slice.
#' @param problem String: the message.
#' @param lesson As for new_problem().
#' @noRd
fail_element <- function(words, before, problem, lesson) {
  element <- integer_if_fits(before + 2^32 - words[[1]])
  value <- if (isTRUE(lesson)) {
    TRUE
  } else if (!is.null(lesson) && element == 1) {
    words[[length(words)]]
  }
  if (!is.null(value)) fail("lesson", problem, fields = list(problem = problem, value = value))
  message <- paste0("Element ", format(element, scientific = FALSE), " failed: ", problem)
  fail("runtime", message, fields = list(element = element))
}
