# Drivers report a parameter's type by name only. To learn more, the source is built again with
# probes appended, and the device's own compiler answers.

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

#' @param unit A list: a recipe of source.
#' @return One string, without comments.
#' @noRd
code_of <- function(unit) {
  paste(blank_comments(unit$lines), collapse = "\n")
}

#' @param site A list, from probe_site().
#' @param probes A character vector: lines that may use the macros of probe.cl.
#' @param source A character vector to stand for the unit's source.
#' @noRd
build_probe <- function(site, probes, source = site$unit$text) {
  header <- readLines(system.file("kernels", "runtime", "probe.cl", package = "ropencl"))
  lines <- c(source, paste("#undef", element_types), header, probes)
  recipe <- c(assemble_source(source_unit(lines, "probe", NA), NULL, NULL), list(
    flags = paste(gsub(" -Werror", "", site$unit$flags, fixed = TRUE), "-w"), kind = site$unit$kind
  ))
  if (recipe$kind == "source") {
    return(build_once(site$context, recipe))
  }
  do.call(cl_link, lapply(c(list(recipe), site$others), build_once, context = site$context))
}

#' @param site A list, from probe_site().
#' @param statements A character vector of OpenCL C, which writes through `ropencl_out`.
#' @param count A number: how many `int`s it writes.
#' @param ... Further arguments of build_probe().
#' @noRd
run_probe <- function(site, statements, count, ...) {
  probes <- c("kernel void ropencl_probe(global int *ropencl_out) {", statements, "}")
  kernel <- cl_kernel(build_probe(site, probes, ...), "ropencl_probe")
  # The default queue may be busy.
  queue <- cl_queue(site$context)
  on.exit(lapply(list(kernel, queue), cl_release))
  kernel(cl_output(count), .global = 1, .queue = queue)$ropencl_out
}

#' A probe's required work-group size is a constant expression that tells the type, so none runs
#' @param values A character vector of C expressions.
#' @param site A list, from probe_site(), or `NULL`.
#' @return The element type of each, or `NA`.
#' @noRd
resolve_typedefs <- function(values, site) {
  distinct <- unique(values[is_probeable(values)])
  if (length(distinct) == 0 || is.null(site)) {
    return(rep(NA_character_, length(values)))
  }
  names <- paste0("ropencl_probe_", seq_along(distinct))
  probe <- build_probe(site, paste0("ROPENCL_PROBE(", names, ", ", distinct, ")"))
  found <- vapply(names, function(name) {
    kernel <- .Call(ffi_kernel_new, probe, name)
    on.exit(cl_release(kernel))
    c(NA, element_types)[[unlist(cl_info(kernel, "compile_work_group_size"))[[1]]]]
  }, "")
  unname(found[match(values, distinct)])
}

#' @param values A character vector of C expressions, made from a driver's names for types.
#' @noRd
is_probeable <- function(values) {
  grepl("^[*(A-Za-z0-9_ )]+$", values)
}

#' @param site A list, from probe_site().
#' @return One string: the unit's source, without comments and the branches of #if that are skipped.
#' @noRd
compiled_code <- function(site) {
  lines <- blank_comments(splice_directives(site$unit$lines))
  directives <- find_directives(lines)
  branches <- directives$line[!directives$word %in% c("include", "define", "pragma")]
  if (length(branches)) {
    macros <- paste0("ROPENCL_BRANCH_", seq_along(branches))
    marked <- replace(lines, branches, paste0(lines[branches], "\n#define ", macros))
    tests <- paste0("#ifdef ", macros, "\nropencl_out[", seq_along(macros) - 1, "] = 1;\n#endif")
    taken <- c(TRUE, run_probe(site, tests, length(macros), marked) == 1)
    lines <- lines[taken[findInterval(seq_along(lines), branches) + 1]]
  }
  paste(lines, collapse = "\n")
}
