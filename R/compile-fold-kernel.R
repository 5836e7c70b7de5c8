# Runs cl_reduce() and cl_scan(), through inst/kernels/compile/fold.cl.

#' Reduce or scan some arrays with a function that has been built
#' @param folder A list, from new_folder().
#' @param states A list, from as_states().
#' @param operands A list: the kernel's arguments for the function's variables from outside.
#' @param work Two numbers, from program_result().
#' @param scans A flag: whether the running totals are wanted, or only the last.
#' @return A list of arrays, or of R numbers.
#' @noRd
run_folder <- function(folder, states, operands, work, scans) {
  types <- folder$types
  problems <- folder$problems
  failure <- if (length(problems)) work_buffer(folder$context, "uint", length(problems) + 3, TRUE)
  init <- if (is.null(states$init)) folder$zeros else unname(Map(overflowed, states$init, types))
  job <- c(
    folder,
    list(
      operands = operands, last = c(init, list(failure)),
      work = work[["fixed"]] + 16 * work[["step"]] * folder$has_loops
    )
  )
  buffers <- lapply(
    seq_along(types), function(k) .Call(ffi_array_buffer, cast(states$arrays[[k]], types[[k]]))
  )
  totals <- fold_buffers(job, buffers, states$count, !is.null(states$init), scans)
  problem <- if (!is.null(failure)) first_problem(cl_read(failure), problems)
  if (!is.null(problem)) {
    if (isTRUE(problems[[problem]]$lesson)) {
      fail("lesson", problem, fields = list(problem = problem, value = TRUE))
    }
    fail("runtime", "`f` failed on two states, which may be totals of several elements: ", problem)
  }
  lapply(seq_along(types), function(k) {
    if (scans) {
      input_array(totals[[k]], NULL, types[[k]])
    } else {
      cl_read(totals[[k]], as = r_types[[types[[k]]]])
    }
  })
}

#' Build the kernel for a function
#' @param translation A list, from translate_function().
#' @param leaves,types A list from state_leaves(), and the type of each in the state.
#' @param context A context: where it runs.
#' @return A list of the `kernel` and what its launches need: the `items` of a work-group, the
#'   elements of its `tile`, the `groups` that fill the device, and the `budget` of work for one.
#' @noRd
new_folder <- function(translation, leaves, types, context) {
  config <- launch_config(context)
  # Padding may give each member the room of the widest.
  room <- 24576 / length(types) / max(
    base::pmax(real_bits[types], 32) / 8 * (1 + is_complex_type[types])
  )
  items <- min(config$group_items, 2^floor(log2(room / 2.2)))
  # An odd run keeps neighbouring work-items in different banks.
  run <- min((floor(room / items - 1.2) - 1) %/% 2 * 2 + 1, 15)
  source <- fold_source(translation, leaves, types, config, c(GROUP_ITEMS = items, RUN = run))
  list(
    kernel = cl_kernel(source, options = codegen_flags(context), context = context),
    context = context,
    problems = translation$problems, has_loops = translation$has_loops,
    types = types, zeros = unname(lapply(r_types[types], vector, 1)), items = items,
    tile = if (config$cpu) 4096 else items * run,
    groups = config$compute_units * if (config$cpu) 4 else 16,
    budget = config$compute_units * config[[paste0(translation$real, "_rate")]] / 5
  )
}

#' Write the source of that kernel
#' @param translation A list, from translate_function().
#' @param leaves,types As for new_folder().
#' @param config A list, from launch_config().
#' @param sizes Named numeric vector: further macros.
#' @noRd
fold_source <- function(translation, leaves, types, config, sizes) {
  k <- seq_along(types)
  captures <- unlist(unname(lapply(translation$captures, input_parameters)))
  listed <- function(...) paste0(..., ",", collapse = " ", recycle0 = TRUE)
  arrays <- function(name, qualifier) {
    paste0("global ", qualifier, c_types[types], " *restrict ", name, k)
  }
  state <- c(steps = "&steps", spare = "&spare", length = "&length")
  given <- c(
    paste0("a.m", k), paste0("b.m", k), names(captures), "0", "1",
    state[intersect(translation$members, names(state))],
    paste0("&", gathered(translation$leaves, "code"))
  )
  results <- unlist(Map(converted, gathered(leaves, "code"), gathered(leaves, "type"), types))
  fp64 <- config$fast_fp64 || translation$real == "double" ||
    any(real_bits[types] == 64, grepl("double", captures))
  macros <- c(
    CPU = +config$cpu, sizes, PARAMETERS = listed(declared(captures)),
    ARGUMENTS = listed(names(captures)),
    ARRAYS = listed(
      c(
        arrays("in", "const "), arrays("carries", "const "), arrays("out", ""),
        paste0(c_types[types], " init", k)
      )
    ),
    INIT = paste0("{", toString(paste0("init", k)), "}"),
    `LOAD(from, i)` = paste0("((state_t){", toString(paste0("from##", k, "[i]")), "})"),
    `STORE(to, i, state)` = toString(paste0("to##", k, "[i] = state.m", k)),
    CALL = paste(collapse = " ", c(
      paste0(
        if (counter_type(translation$max_steps) == "long") "long" else "int", " steps = ",
        format(translation$max_steps, scientific = FALSE), ";"
      ),
      "float spare = INFINITY; uint length = 0;",
      paste0(c_types[gathered(leaves, "type")], " ", gathered(leaves, "code"), " = 0;"),
      paste0("problem = compiled(", toString(given), ");"),
      paste0("joint.m", k, " = ", results, ";")
    ))
  )
  c(
    math_source(translation$uses$rows, translation$uses$domains, fp64, config$cpu),
    own_lines(translation),
    "typedef struct {", paste0("  ", c_types[types], " m", k, ";"), "} state_t;",
    paste("#define", names(macros), macros), kernel_file("compile", "fold.cl")
  )
}

#' Reduce or scan some buffers, by way of the totals of their chunks
#' @param job A list: what new_folder() gives, with the kernel's `operands`, the arguments that come
#'   `last` before its counts, and the `work` of one call of the function.
#' @param inputs A list of buffers.
#' @param count Number: the elements of each.
#' @param has_init,scans Flags, as in fold.cl.
#' @return A list of buffers.
#' @noRd
fold_buffers <- function(job, inputs, count, has_init, scans) {
  # Chunks are short enough for a launch to fill the device within its budget.
  longest <- job$budget / job$groups / (job$work + 8)
  chunk <- max(ceiling(min(count / job$groups, longest) / job$tile), 1) * job$tile
  n_groups <- ceiling(count / chunk)
  run <- function(carries, scans) {
    outputs <- lapply(
      job$types,
      function(type) work_buffer(job$context, c_types[[type]], if (scans) count else n_groups)
    )
    arguments <- c(job$operands, inputs, carries, outputs, job$last, count, chunk)
    for (k in seq_len(ceiling(n_groups / job$groups))) {
      if (k > 1) cl_wait(event)
      first <- (k - 1) * job$groups
      items <- min(job$groups, n_groups - first) * job$items
      event <- do.call(
        job$kernel, c(arguments, first, has_init, scans, .global = items, .local = job$items)
      )
    }
    outputs
  }
  none <- vector("list", length(inputs))
  if (n_groups <= 1) {
    return(run(none, scans))
  }
  joined <- fold_buffers(job, run(none, FALSE), n_groups, FALSE, scans)
  if (scans) run(joined, TRUE) else joined
}
