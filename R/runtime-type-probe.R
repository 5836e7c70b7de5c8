# Drivers report a parameter's type by name only. To learn more, the source is built again with
# probes appended, and the device's own compiler answers.

type_probe_parameters <- c(ropencl_out = "global int *")

# The numbers that a probe gives for each type and each member.
measure_fields <- c("offset", "size", "alignment", "element_size", "type_code", "class")

#' Write the macros that give probe.cl the codes of types and the places of measures
#'
#' A type's code is its position in element_types().
#' @noRd
probe_constants <- function() {
  c(
    sprintf("#define ROPENCL_CODE_%s %d", element_types(), seq_along(element_types())),
    sprintf("#define ROPENCL_FIELD_%s %d", measure_fields, seq_along(measure_fields) - 1L)
  )
}

#' Build a unit's source with probes of some types
#'
#' Conditional directives cut the source into *segments*, and each that is compiled defines a macro.
#' So a struct's members can be probed before it is known which branch defines the struct.
#' @param target List: the kernel's source, from probe_target(), with the unit's `directives`.
#' @param pointers Character vector: for each type, a pointer to it in C.
#' @param paths List: the ways to each type's members, from member_paths(). `NULL` measures nothing.
#' @return A program, or `NULL` if it does not build.
#' @noRd
build_type_probe <- function(target, pointers, paths) {
  lines <- target$unit$lines
  ends <- segment_ends(target$directives)
  lines[ends] <- paste0(lines[ends], "\n#define ROPENCL_SEGMENT_", seq_along(ends))
  ids <- seq_along(pointers)
  probes <- sprintf("ROPENCL_PROBE(ropencl_probe_%d, *(%s)0)", ids, pointers)
  if (!is.null(paths)) {
    probes <- c(
      probes, sprintf("ROPENCL_ELEMENT(%s, ropencl_type_%d)", pointers, ids),
      probe_heading(type_probe_parameters), measuring_statements(pointers, paths, length(ends)), "}"
    )
  }
  macros <- c(paste("#undef", element_types()), probe_constants(), runtime_source("probe.cl"))
  lines <- c(lines, "", macros, probes)
  spec <- probe_spec(lines, target$unit$flags, target$unit$kind)
  unless_build_fails(if (spec$kind == "source") {
    build_once(target$context, spec)
  } else {
    do.call(cl_link, lapply(c(list(spec), target$others), build_once, context = target$context))
  })
}

#' Write statements that give a flag for each segment, and then measure each type and its members
#' @param pointers,paths As for build_type_probe().
#' @param n_segments Number: how many conditional directives the source has, each of which starts a
#'   segment.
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
  starts <- n_segments + length(measure_fields) * (seq_along(operands) - 1L)
  statements <- c(
    sprintf("ropencl_out[%d] = 1;", seq_len(n_segments) - 1L),
    sprintf("ROPENCL_MEASURE(%d, %s)", starts, operands)
  )
  paste(conditions, statements, "#endif", sep = "\n")
}

#' Run a probe of types
#' @param program Program: the probe, from build_type_probe().
#' @param target,paths As for build_type_probe().
#' @return A list of whether each segment `is_compiled`, and for each type a matrix of `measures`.
#'   Its first column is on the type, and the others are named by the members that are compiled.
#' @noRd
measure_types <- function(program, target, paths) {
  n_segments <- length(segment_ends(target$directives))
  counts <- vapply(paths, function(own) length(own$element) + 1, 0)
  n_fields <- length(measure_fields)
  output <- cl_output(n_segments + n_fields * sum(counts))
  numbers <- as.double(run_probe(program, type_probe_parameters, output)$ropencl_out)
  measures <- lapply(seq_along(paths), function(i) {
    at <- n_segments + n_fields * sum(counts[seq_len(i - 1)]) + seq_len(n_fields * counts[[i]])
    own <- matrix(numbers[at], n_fields, dimnames = list(measure_fields, c("", paths[[i]]$element)))
    own[, own["alignment", ] > 0, drop = FALSE]
  })
  list(is_compiled = numbers[seq_len(n_segments)] == 1, measures = measures)
}

#' Read what a probe's required work-group sizes tell, which needs no run
#' @param program Program: the probe, from build_type_probe().
#' @param count Number: how many types it probes.
#' @return A character vector: the element type that each is, or `NA`.
#' @noRd
probed_element_types <- function(program, count) {
  vapply(seq_len(count), function(i) {
    kernel <- .Call(ffi_kernel_new, program, paste0("ropencl_probe_", i))
    on.exit(cl_release(kernel))
    c(NA, element_types())[[unlist(cl_info(kernel, "compile_work_group_size"))[[1]]]]
  }, "")
}
