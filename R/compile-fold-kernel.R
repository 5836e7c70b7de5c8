# Runs cl_reduce() and cl_scan(), through inst/kernels/compile/fold.cl.

#' Reduce or scan some arrays with a compiled function
#' @param variant An environment, from variant_of().
#' @param labels Character vector: the names of the state's members, or `NULL` for one number.
#' @param arrays A list with an array for each member, in the type that the function takes.
#' @param captures A list: the function's further operands.
#' @param init A list of R numbers, or `NULL`.
#' @param scans A flag: whether the running totals are wanted, or only the last.
#' @param work Two numbers, from program_result().
#' @noRd
fold_primitive <- list(
  name = "fold",
  is_eager = TRUE,
  takes_complex = TRUE,
  result = function(variant, labels, arrays, captures, init, scans, work) {
    specs <- lapply(arrays, function(x) result_spec(if (scans) length(x) else 1, type = cl_type(x)))
    `names<-`(specs, seq_along(specs))
  },
  lower = function(variant, labels, arrays, captures, init, scans, work) {
    context <- context_of(arrays[[1]])
    translation <- variant$translation
    if (!identical(variant$folder$context, context)) {
      variant$folder <- new_folder(translation, labels, context)
    }
    types <- variant$folder$types
    failure <- if (length(translation$problems)) {
      work_buffer(context, "uint", length(translation$problems) + 3, zeroed = TRUE)
    }
    job <- c(variant$folder, list(
      captures = kernel_operands(translation["captures"], captures, context), failure = failure,
      init = unname(Map(overflowed, init %||% lapply(r_types[types], vector, 1), types)),
      work = work[["fixed"]] + 16 * work[["step"]] * translation$has_loops
    ))
    buffers <- lapply(arrays, function(x) .Call(ffi_array_buffer, x))
    results <- fold_buffers(job, buffers, length(arrays[[1]]), !is.null(init), scans)
    problem <- if (!is.null(failure)) first_problem(cl_read(failure), translation$problems)
    if (!is.null(problem)) {
      if (isTRUE(translation$problems[[problem]]$lesson)) {
        fail("lesson", problem, fields = list(problem = problem, value = TRUE))
      }
      fail(
        "runtime", "`f` failed on two states, which may be totals of several elements: ", problem
      )
    }
    `names<-`(results, seq_along(results))
  },
  derivative = NULL
)

#' Build the kernel for a function
#' @param translation A list, from translate_function().
#' @param labels,context As for `fold_primitive`, and where it runs.
#' @return A list of the `kernel`, its `context`, the state's `types`, the `items` of a work-group,
#'   the elements of its `tile`, the `groups` that fill the device, and the `budget` of work for a
#'   launch.
#' @noRd
new_folder <- function(translation, labels, context) {
  config <- launch_config(context)
  leaves <- state_leaves(translation, labels)
  types <- gathered(translation$inputs, "type")[seq_along(leaves)]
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
    types = types, items = items, tile = if (config$cpu) 4096 else items * run,
    groups = config$compute_units * if (config$cpu) 4 else 16,
    budget = config$compute_units * config[[paste0(translation$real, "_rate")]] / 5
  )
}

#' Write the source of that kernel
#' @param translation A list, from translate_function().
#' @param leaves,types A list from state_leaves(), and the type of each in the state.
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
#' @param job A list: what new_folder() gives, with the kernel's `captures`, `init` and `failure`,
#'   and the `work` of one call of the function.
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
      c_types[job$types], work_buffer, context = job$context,
      length = if (scans) count else n_groups
    )
    arguments <- c(
      job$captures, inputs, carries %||% vector("list", length(inputs)), unname(outputs), job$init,
      list(job$failure, count, chunk)
    )
    for (first in job$groups * (seq_len(ceiling(n_groups / job$groups)) - 1)) {
      if (first > 0) cl_wait(event)
      items <- min(job$groups, n_groups - first) * job$items
      event <- do.call(
        job$kernel, c(arguments, first, has_init, scans, .global = items, .local = job$items)
      )
    }
    unname(outputs)
  }
  if (n_groups <= 1) {
    return(run(NULL, scans))
  }
  totals <- run(NULL, FALSE)
  joined <- fold_buffers(job, totals, n_groups, FALSE, scans)
  if (scans) run(joined, TRUE) else joined
}
