# Runs cl_reduce() and cl_scan(), through inst/kernels/compile/fold.cl.

#' Reduce some arrays to a list of R numbers, or scan them, with a function that has been built
#' @param folder An environment, from new_folder().
#' @param arrays,init Lists, as from as_states().
#' @param captures A list: the operands for the function's variables from outside.
#' @param work Two numbers, from program_result().
#' @param scans A flag: whether the running totals are wanted, or only the last.
#' @noRd
fold_primitive <- list(
  name = "fold",
  is_eager = TRUE,
  takes_complex = TRUE,
  result = function(folder, arrays, init, captures, work, scans) {
    if (scans) lapply(folder$types, function(type) result_spec(length(arrays[[1]]), type = type))
  },
  lower = function(folder, arrays, init, captures, work, scans) {
    types <- folder$types
    n_problems <- length(folder$problems)
    job <- list(
      operands = if (length(captures)) kernel_operands(folder$outside, captures, folder$context),
      init = if (is.null(init)) folder$zeros else unname(Map(overflowed, init, types)),
      failure = if (n_problems > 0) work_buffer(folder$context, "uint", n_problems + 3, TRUE),
      work = work[["fixed"]] + 16 * work[["step"]] * folder$has_loops
    )
    count <- .Call(ffi_array_length, arrays[[1]])
    buffers <- folder$none
    for (k in seq_along(types)) {
      buffers[[k]] <- .Call(ffi_array_buffer, cast(arrays[[k]], types[[k]]))
    }
    totals <- fold_buffers(folder, job, buffers, count, !is.null(init), scans)
    if (n_problems > 0) check_fold(cl_read(job$failure), folder$problems)
    if (scans) {
      return(`names<-`(totals, names(types)))
    }
    for (k in seq_along(types)) totals[[k]] <- cl_read(totals[[k]], as = r_types[[types[[k]]]])
    totals
  },
  derivative = NULL
)

#' Raise the error for a failure of the function, or for the lesson that it teaches
#' @param words,problems As for first_problem().
#' @noRd
check_fold <- function(words, problems) {
  problem <- first_problem(words, problems)
  if (!is.null(problem)) {
    if (isTRUE(problems[[problem]]$lesson)) fail_element(words, 0, problem, TRUE)
    fail("runtime", "`f` failed on two states, which may be totals of several elements: ", problem)
  }
}

#' Build the kernel for a function
#' @param translation A list, from translate_function().
#' @param leaves,types A list from state_leaves(), and the type of each in the state.
#' @param context A context: where it runs.
#' @return An environment: the `kernel` and what its launches need: the `items` of a work-group, the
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
  list2env(parent = emptyenv(), list(
    kernel = cl_kernel(source, options = codegen_flags(context), context = context),
    context = context, problems = translation$problems, has_loops = translation$has_loops,
    outside = translation["captures"], types = `names<-`(types, seq_along(types)),
    zeros = unname(lapply(r_types[types], vector, 1)), none = vector("list", length(types)),
    items = items,
    tile = if (config$cpu) 4096 else items * run,
    groups = 4 * config$compute_units,
    budget = config$compute_units * config[[paste0(translation$real, "_rate")]] / 5
  ))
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
#' @param folder An environment, from new_folder().
#' @param job A list: the kernel's `operands`, `init` and `failure`, and the `work` of one join.
#' @param inputs A list of buffers.
#' @param count Number: the elements of each.
#' @param has_init,scans Flags, as in fold.cl.
#' @return A list of buffers.
#' @noRd
fold_buffers <- function(folder, job, inputs, count, has_init, scans) {
  # Chunks are short enough for a launch to fill the device within its budget.
  longest <- folder$budget / folder$groups / (job$work + 8)
  chunk <- max(ceiling(min(count / folder$groups, longest) / folder$tile), 1) * folder$tile
  n_groups <- ceiling(count / chunk)
  run <- function(carries, scans) {
    outputs <- folder$none
    length <- if (scans) count else n_groups
    for (k in seq_along(outputs)) {
      outputs[[k]] <- work_buffer(folder$context, c_types[[folder$types[[k]]]], length)
    }
    arguments <- c(
      job$operands, inputs, carries, outputs, job$init, list(job$failure, count, chunk)
    )
    for (k in seq_len(ceiling(n_groups / folder$groups))) {
      if (k > 1) cl_wait(event)
      first <- (k - 1) * folder$groups
      items <- min(folder$groups, n_groups - first) * folder$items
      event <- do.call(
        folder$kernel, c(arguments, first, has_init, scans, .global = items, .local = folder$items)
      )
    }
    outputs
  }
  if (n_groups <= 1) {
    return(run(folder$none, scans))
  }
  totals <- run(folder$none, FALSE)
  joined <- fold_buffers(folder, job, totals, n_groups, FALSE, scans)
  if (scans) run(joined, TRUE) else joined
}
