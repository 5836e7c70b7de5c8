# Writes a sweep's steps into inst/kernels/array/sweep.cl, whose macros they use.
#
# A step that depends on a *member* is worked out in each loop that needs it, and any other once for
# its line. A step's *stage* counts the loops that must end before it.

writing_kinds <- c("store", "reduce", "merge", "accumulate")

#' Give each step its `inputs`, its `stage`, and the member whose `loop` it is in, if any
#' @param steps A list of numbered steps.
#' @noRd
staged_steps <- function(steps) {
  for (k in seq_along(steps)) {
    step <- steps[[k]]
    step$inputs <- unique(c(step$operands, step$position, step$member))
    inputs <- steps[step$inputs]
    step$stage <- max(0, vapply(inputs, `[[`, 0, "stage")) + (step$member > 0)
    if (!step$kind %in% writing_kinds) {
      step$loop <- if (step$kind == "member") k else unlist(lapply(inputs, `[[`, "loop"))[1]
    }
    steps[[k]] <- step
  }
  steps
}

#' Write a copy of reducers.h for one method, with a number after each of its names
#' @param step A list of the `method`, the `domain` and `type`, and whether each term `is_positive`.
#' @param number Number: the method's place among those of the kernel.
#' @noRd
reducer_source <- function(step, number) {
  method <- step$method
  lines <- c(
    paste0("#define REDUCER_", reducer_names, " ", as.integer(reducer_names == method$reducer)),
    paste("#define", c("SKIPS_NA", "WIDE_TOTALS", "IS_WHOLE", "REPORTS"), as.integer(
      method[c("skips_na", "is_wide", "is_whole", "reports")]
    )),
    paste("#define IS_POSITIVE", as.integer(step$is_positive)),
    paste("#define value_t", c_types[[step$domain]]),
    paste("#define VALUE_BITS", real_bits[[step$domain]]),
    paste("#define result_t", if (method$reports) "report_t" else c_types[[step$type]]),
    kernel_file("array", "reducers.h")
  )
  defining <- "^(#define |typedef \\w+ |\\} |static inline \\w+ |(?=merge_items))\\K\\w+(?=[ (;])"
  defined <- unique(
    c("absorb", "absorb_lanes", regmatches(lines, regexpr(defining, lines, perl = TRUE)))
  )
  gsub(
    paste0("\\b(", paste(defined, collapse = "|"), ")\\b"), paste0("\\1_", number), lines,
    perl = TRUE
  )
}

reducer_names <- c("sum", "mean", "dot", "min", "max", "product", "extremes", "argmin")

# The lines of each kind of step that writes: at the kernel's `start`, `before` its loop, `within`
# that, `after` it, and at the kernel's `end`. {n} is the number of its method, {m} its member, {x}
# and {y} its operands, {has} the test that a lane counts, and {extent} its elements for each
# result.
writing_lines <- local({
  line_start <- "lanes_t_{n} w{k}; start_lanes_{n}(&w{k});"
  line_end <- function(out) {
    c(
      "result_t_{n} v{k}[LANES];",
      "EACH_LANE v{k}[l] = finish_{n}(LINE_STATE({n}, s{k}), {extent});",
      paste0(
        "EACH_LANE if (OWNS_LINE(l){is_first}) ((global result_t_{n} *)", out, ")[p0[l]] = v{k}[l];"
      )
    )
  }
  list(
    store = list(within = "EACH_LANE if ({has}) a{k}[{p}[l]] = {x}[l];"),
    vector_store = list(within = c(
      "if (IS_RUN({p}) && {has_last}) vstore8(VECTOR({x}), 0, a{k} + {p}[0]);",
      "else EACH_LANE if ({has}) a{k}[{p}[l]] = {x}[l];"
    )),
    reduce = list(
      before = line_start,
      within = "TAKE_IN({n}, w{k}, STATES, {x}, {y}, HAS_MEMBER(l, a{m}))",
      after = c("DECLARE_STATES({n}, s{k}, STATES, lane_state_{n}(&w{k}, i))", line_end("a{k}"))
    ),
    merge = list(
      before = "DECLARE_STATES({n}, s{k}, STATES, EMPTY_STATE_{n})", after = line_end("a{k}_1"),
      within = c(
        "state_t_{n} part{k}[LANES];",
        "EACH_LANE part{k}[l] = ((global const state_t_{n} *)a{k})[{part}];",
        "EACH_LANE if (HAS_MEMBER(l, a{m})) merge_{n}(s{k} + l % STATES, part{k}[l]);"
      )
    ),
    accumulate = list(
      start = line_start, end = "WRITE_TOTAL({n}, a{k}, w{k}, {extent})",
      within = "TAKE_IN({n}, w{k}, STATES, {x}, {y}, {has})"
    ),
    spread = list(
      start = "lanes_t_{n} w{k}[ROUNDS]; EACH_OWN_ROUND(a{m}) start_lanes_{n}(w{k} + round);",
      within = "TAKE_IN({n}, w{k}[round], OWN_STATES, {x}, {y}, HAS_LINE(l))",
      end = "WRITE_OWN_TOTALS({n}, a{k}, w{k}, a{m}, {extent})"
    )
  )
})

#' Write one part of the lines of some steps that write
#' @param writers A list of those steps, each with the `number` of its method.
#' @param part String: a name in `writing_lines`.
#' @param is_vector A flag: whether the lanes there are a CPU's vector.
#' @noRd
writer_lines <- function(writers, part, is_vector = FALSE) {
  unlist(lapply(writers, function(step) {
    kind <- if (step$is_spread && step$kind == "accumulate") "spread" else step$kind
    is_shared <- kind == "merge" && !step$is_spread
    if (kind == "store" && is_vector && !is_complex_type[[step$type]]) kind <- "vector_store"
    has <- if (step$member > 0) {
      paste0("HAS_CELL(", c("l", "7"), ", a", step$member, ")")
    } else {
      c("OWNS_LINE(l)", "OWNS_LINE(7)")
    }
    last <- paste0("a", step$k, "_", 1:2 + (step$kind == "merge"))
    values <- paste0("v", rep_len(step$operands, 2))
    fill_in(writing_lines[[kind]][[part]], c(
      part = if (is_shared) "p{m}[l]" else "p0[l] + p{m}[l] * length",
      is_first = if (is_shared) " && p0[l] == 0" else "",
      k = step$k, n = step$number, m = step$member, p = paste0("p", step$position),
      x = values[[1]], y = values[[2]], has = has[[1]], has_last = has[[2]],
      extent = paste0("((long)", last[[1]], " << 31) + ", last[[2]])
    ))
  }))
}

#' Write the lines that say how many lanes the lines after them have
#' @param name String: a constant of sweep.cl.
#' @noRd
lanes_lines <- function(name) {
  c("#undef LANES", paste("#define LANES", name))
}

#' Write the lines that give all lanes of a loop the values that their line has
#' @param steps A list: steps outside the loop, which it reads. `NULL` stands for step 0.
#' @return A list of those `before` the loop and those `within` it.
#' @noRd
broadcast_lines <- function(steps) {
  arrays <- c(p0 = "position_t", unlist(lapply(steps, function(step) {
    if (step$kind %in% c("load", "operation", "select", "reduce", "merge")) {
      structure(c_types[[step$type]], names = paste0("v", step$k))
    } else if (!step$kind %in% c("constant", "table")) {
      types <- c(p = "position_t", `in` = if (step$kind == "slice") "int")
      structure(types, names = paste0(names(types), step$k))
    }
  })))
  name <- names(arrays)
  list(
    before = paste0("const ", arrays, " line_", name, " = ", name, "[0];"),
    within = paste0(arrays, " ", name, "[LANES]; EACH_LANE ", name, "[l] = line_", name, ";")
  )
}

#' Write the lines that ask for what a loop's loads will read in the next batch of lines
#'
#' A batch that goes on to a second loop would leave the memory idle meanwhile.
#' @param inside A list of the steps in the loop.
#' @param steps A list: all the steps.
#' @noRd
prefetch_lines <- function(inside, steps) {
  loads <- Filter(function(step) step$kind == "load" && step$position > 0, inside)
  unlist(lapply(loads, function(step) {
    position <- steps[[step$position]]
    term <- if (position$kind == "position") which(position$operands == 0)
    sprintf("PREFETCH_NEXT(a%d, p%d, a%d_%d)", step$k, position$k, position$k, term)
  }))
}

#' Write one loop over a line's members
#' @param writers A list of the steps that it is for, which have one member and one stage.
#' @param steps A list: all the steps.
#' @param variant A list: the variant.
#' @param functions A list, as for operation_lines().
#' @noRd
loop_lines <- function(writers, steps, variant, functions) {
  is_needed <- seq_along(steps) %in% unlist(lapply(writers, `[[`, "inputs"))
  is_inside <- !vapply(lapply(steps, `[[`, "loop"), is.null, NA)
  for (k in rev(which(is_inside))) if (is_needed[[k]]) is_needed[steps[[k]]$inputs] <- TRUE
  shared <- if (!variant$options[["ALONG_LINES"]]) broadcast_lines(steps[is_needed & !is_inside])
  is_own <- variant$options[["TILED"]] ||
    any(vapply(writers, function(step) step$is_spread && step$kind == "accumulate", NA))
  extent <- paste0("a", writers[[1]]$member)
  inside <- steps[is_needed & is_inside]
  is_followed <- writers[[1]]$stage == 1 && any(vapply(steps, function(step) {
    step$kind == "accumulate" && step$stage > 1
  }, NA))
  body <- c(
    shared$within, unlist(lapply(inside, step_lines, steps, variant$cpu, functions)),
    if (is_followed && !variant$cpu) prefetch_lines(inside, steps),
    writer_lines(writers, "within", variant$cpu)
  )
  if (variant$options[["PEELS"]]) {
    body <- c(
      paste0("if (IS_FULL(", extent, ")) {"),
      paste0("  ", c("const bool is_full = true;", body)), "} else {", paste0("  ", body), "}"
    )
  }
  c(
    writer_lines(writers, "before"), "{", shared$before, lanes_lines("CELL_LANES"),
    paste0(if (is_own) "EACH_OWN_ROUND(" else "EACH_ROUND(", extent, ") {"),
    paste0("  ", body), "}", lanes_lines("LINE_LANES"), "}", writer_lines(writers, "after")
  )
}

#' Write the steps for one batch of lines, stage by stage
#' @param steps A list, from staged_steps().
#' @param variant,functions As for loop_lines().
#' @noRd
batch_lines <- function(steps, variant, functions) {
  is_vector <- variant$cpu && variant$options[["ALONG_LINES"]]
  stages <- vapply(steps, `[[`, 0, "stage")
  members <- vapply(steps, `[[`, 0L, "member")
  is_of_line <- members == 0 & vapply(lapply(steps, `[[`, "loop"), is.null, NA)
  own_lines <- function(step) {
    if (step$kind %in% writing_kinds) {
      writer_lines(list(step), "within", is_vector)
    } else {
      step_lines(step, steps, is_vector, functions)
    }
  }
  c(lanes_lines("LINE_LANES"), unlist(lapply(0:max(stages), function(stage) {
    is_looped <- stages == stage & members > 0
    c(
      lapply(unique(members[is_looped]), function(member) {
        loop_lines(steps[is_looped & members == member], steps, variant, functions)
      }),
      lapply(steps[stages == stage & is_of_line], own_lines)
    )
  }), use.names = FALSE))
}

#' Write a sweep's kernel, with the reducers that it uses
#' @param variant A list: the variant.
#' @param template Character vector: the lines of sweep.cl.
#' @param functions A list, as for operation_lines().
#' @noRd
sweep_source <- function(variant, template, functions) {
  steps <- staged_steps(numbered_steps(variant))
  reduces <- !vapply(lapply(steps, `[[`, "method"), is.null, NA)
  methods <- lapply(steps[reduces], function(step) {
    names <- vapply(steps[step$operands], function(term) term$operation$name %||% "", "")
    c(
      step[c("method", "domain", "type")],
      is_positive = isTRUE(names %in% c("exp", "square", "abs"))
    )
  })
  distinct <- unique(methods)
  for (i in seq_along(methods)) {
    steps[reduces][[i]]$number <- Position(function(one) identical(one, methods[[i]]), distinct)
  }
  parts <- list(
    FUSED_START = writer_lines(steps[reduces], "start"),
    FUSED_STEPS = batch_lines(steps, variant, functions),
    FUSED_END = writer_lines(steps[reduces], "end")
  )
  lines <- as.list(template)
  lines[base::match(paste0(names(parts), ";"), trimws(template))] <- lapply(parts, function(part) {
    paste0("    ", part, recycle0 = TRUE)
  })
  c(
    unlist(Map(reducer_source, distinct, seq_along(distinct))), parameter_macros(steps),
    "#define RESTRICT restrict", unlist(lines)
  )
}
