# Drivers report a parameter's type by name only. To learn more, the source is built again with
# probes appended, and the device's own compiler answers.

#' Find the source that defines a kernel
#' @param program A live program, made from source.
#' @param name A string: one of its kernels.
#' @return A list of the `context`, the kernel's `name`, the recipe of the `unit` that defines it,
#'   and those of the `others` that it is linked with. `NULL` if the unit cannot be told.
#' @noRd
probe_site <- function(program, name) {
  recipe <- held_by(program)[[2]]
  units <- recipe$units %||% list(recipe)
  found <- seq_along(units)
  for (pattern in c(paste0("\\b\\Q", name, "\\E\\s*\\([^;{]*\\)\\s*\\{"), "\\b(__)?kernel\\b")) {
    if (length(found) != 1) {
      found <- which(vapply(units, function(unit) grepl(pattern, code_of(unit), perl = TRUE), NA))
    }
  }
  if (length(found) == 1) {
    list(
      context = ancestor(program, "context"), name = name, unit = units[[found]],
      others = units[-found]
    )
  }
}

#' Give a unit's text without its comments
#' @param unit A list: a recipe of source.
#' @return One string, without comments.
#' @noRd
code_of <- function(unit) {
  paste(blank_comments(unit$lines), collapse = "\n")
}

#' Read one of the runtime's files of OpenCL C
#' @param name A string: its name.
#' @noRd
runtime_source <- function(name) {
  readLines(system.file("kernels", "runtime", name, package = "ropencl"))
}

#' Give the value of some code, or `NULL` if a program in it does not build
#' @param code An expression.
#' @noRd
unless_build_fails <- function(code) {
  tryCatch(code, ropencl_build_error = function(error) NULL)
}

#' Make the recipe of a probe
#' @param lines A character vector of source with no includes. A string may hold several lines.
#' @param flags A string: the options of the user's program.
#' @param kind A string: `"source"` or `"object"`.
#' @noRd
probe_recipe <- function(lines, flags, kind) {
  unit <- source_unit(split_lines(paste(lines, collapse = "\n")), "probe", NA)
  flags <- paste(gsub(" -Werror", "", flags, fixed = TRUE), "-w")
  c(assemble_source(unit, NULL, NULL), list(flags = flags, kind = kind))
}

#' Run the kernel `ropencl_probe` once
#' @param program A live program.
#' @param ... The kernel's arguments.
#' @return A named list of its results.
#' @noRd
run_probe <- function(program, ...) {
  kernel <- cl_kernel(program, "ropencl_probe")
  # The default queue may be busy.
  queue <- cl_queue(ancestor(program, "context"))
  on.exit(lapply(list(kernel, queue), cl_release))
  as.list(kernel(..., .global = 1, .queue = queue))
}

#' Build a unit's source with probes of some types
#'
#' Conditional directives cut the source into *segments*, and each that is compiled defines a macro.
#' So a struct's members can be probed before it is known which branch defines the struct.
#' @param site A list, from probe_site(), with the unit's `directives`.
#' @param pointers A character vector: for each type, a pointer to it in C.
#' @param paths A list for each type, from member_paths(). `NULL` measures nothing.
#' @return A program, or `NULL` if it does not build.
#' @noRd
build_type_probe <- function(site, pointers, paths) {
  lines <- site$unit$lines
  ends <- segment_ends(site$directives)
  lines[ends] <- paste0(lines[ends], "\n#define ROPENCL_SEGMENT_", seq_along(ends))
  ids <- seq_along(pointers)
  probes <- sprintf("ROPENCL_PROBE(ropencl_probe_%d, *(%s)0)", ids, pointers)
  if (!is.null(paths)) {
    probes <- c(
      probes, sprintf("ROPENCL_ELEMENT(%s, ropencl_type_%d)", pointers, ids),
      "kernel void ropencl_probe(global int *ropencl_out) {",
      measuring_statements(pointers, paths, length(ends)), "}"
    )
  }
  lines <- c(lines, "", paste("#undef", element_types), runtime_source("probe.cl"), probes)
  recipe <- probe_recipe(lines, site$unit$flags, site$unit$kind)
  unless_build_fails(if (recipe$kind == "source") {
    build_once(site$context, recipe)
  } else {
    do.call(cl_link, lapply(c(list(recipe), site$others), build_once, context = site$context))
  })
}

#' Write statements that give a flag for each segment, and then measure each type and its members
#' @param pointers,paths As for build_type_probe().
#' @param n_segments A number.
#' @noRd
measuring_statements <- function(pointers, paths, n_segments) {
  operands <- unlist(lapply(seq_along(pointers), function(i) {
    value <- sprintf("(*(ropencl_type_%d)0)", i)
    c(
      sprintf("0, (*(%s)0), %s", pointers[[i]], value),
      sprintf(
        "__builtin_offsetof(__typeof__(%1$s), %2$s), %1$s.%2$s, %1$s.%3$s",
        value, paths[[i]]$member, paths[[i]]$element
      )
    )
  }))
  needed <- unlist(lapply(paths, function(own) c(list(NULL), own$segments)), recursive = FALSE)
  conditions <- vapply(c(as.list(seq_len(n_segments)), needed), function(segments) {
    paste(c("#if 1", sprintf("defined(ROPENCL_SEGMENT_%d)", segments)), collapse = " && ")
  }, "")
  statements <- c(
    sprintf("ropencl_out[%d] = 1;", seq_len(n_segments) - 1L),
    sprintf("ROPENCL_MEASURE(%d, %s)", n_segments + 6L * (seq_along(operands) - 1L), operands)
  )
  paste(conditions, statements, "#endif", sep = "\n")
}

#' Run a probe of types
#' @param program A program, from build_type_probe().
#' @param site,paths As they were given to that.
#' @return A list of whether each segment `is_compiled`, and for each type a matrix of `measures`.
#'   Its first column is on the type, and the others are named by the members that are compiled.
#' @noRd
measure_types <- function(program, site, paths) {
  n_segments <- length(segment_ends(site$directives))
  counts <- vapply(paths, function(own) length(own$element) + 1, 0)
  numbers <- as.double(run_probe(program, cl_output(n_segments + 6 * sum(counts)))$ropencl_out)
  rows <- c("offset", "size", "alignment", "element_size", "position", "class")
  measures <- lapply(seq_along(paths), function(i) {
    at <- n_segments + 6 * sum(counts[seq_len(i - 1)]) + seq_len(6 * counts[[i]])
    own <- matrix(numbers[at], 6, dimnames = list(rows, c("", paths[[i]]$element)))
    own[, own["alignment", ] > 0, drop = FALSE]
  })
  list(is_compiled = numbers[seq_len(n_segments)] == 1, measures = measures)
}

#' Read what a probe's required work-group sizes tell, which needs no run
#' @param program A program, from build_type_probe().
#' @param count A number: how many types it probes.
#' @return A character vector: the element type that each is, or `NA`.
#' @noRd
probed_element_types <- function(program, count) {
  vapply(seq_len(count), function(i) {
    kernel <- .Call(ffi_kernel_new, program, paste0("ropencl_probe_", i))
    on.exit(cl_release(kernel))
    c(NA, element_types)[[unlist(cl_info(kernel, "compile_work_group_size"))[[1]]]]
  }, "")
}

#' Learn about types from one probe
#' @param pointers A character vector: for each type, a pointer to it in C.
#' @param site A list, as for build_type_probe().
#' @param paths A list for each type, from member_paths(), or `NULL`.
#' @return A list for each type, as from resolve_types(). `NULL` if the probe does not build.
#' @noRd
probe_types <- function(pointers, site, paths) {
  program <- build_type_probe(site, pointers, paths)
  if (is.null(program)) {
    return(NULL)
  }
  types <- probed_element_types(program, length(pointers))
  if (is.null(paths) || !anyNA(types)) {
    return(lapply(types, function(type) list(type = type, row_length = 1)))
  }
  found <- measure_types(program, site, paths)
  index <- index_types(site$directives, found$is_compiled)
  Map(function(pointer, measures) {
    own <- as.list(measures[, 1])
    list(
      type = c(NA_character_, element_types)[[max(own$position, 0) + 1]],
      row_length = own$size / max(own$element_size, 1),
      # Clang's classes for a struct and a union.
      layout = if (own$class %in% 12:13) struct_layout(pointer, measures, index, site)
    )
  }, pointers, found$measures, USE.NAMES = FALSE)
}

#' Learn what typedefs and structs stand for
#'
#' One probe serves all the types. Only where that does not build, as for a struct that is never
#' defined, is each asked less and less.
#' @param pointers A character vector: for each type, a pointer to it in C.
#' @param site A list, from probe_site(), or `NULL`.
#' @return A list for each: its element `type` or `NA`, its `row_length`, which is 1 unless it is an
#'   array, and the `layout` if its elements are structs.
#' @noRd
resolve_types <- function(pointers, site) {
  unknown <- list(type = NA_character_, row_length = 1)
  distinct <- sort(unique(pointers[grepl("^[A-Za-z0-9_ *]+$", pointers)]), method = "radix")
  if (length(distinct) == 0 || is.null(site)) {
    return(rep(list(unknown), length(pointers)))
  }
  site$directives <- find_directives(site$unit$lines)
  index <- index_types(site$directives)
  paths <- lapply(distinct, function(pointer) member_paths(members_of_type(pointer, index)))
  alone <- function(pointer, own) {
    tries <- c(if (length(distinct) > 1) list(list(own)), list(list(member_paths(NULL)), NULL))
    for (asked in unique(tries)) {
      found <- probe_types(pointer, site, asked)
      if (!is.null(found)) {
        return(found[[1]])
      }
    }
    unknown
  }
  found <- probe_types(distinct, site, paths) %||% Map(alone, distinct, paths, USE.NAMES = FALSE)
  c(found, list(unknown))[match(pointers, distinct, length(distinct) + 1)]
}
