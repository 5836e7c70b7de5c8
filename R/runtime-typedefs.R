# Finds out what the typedefs and structs of a kernel's parameters stand for.

#' Find the source that defines a kernel
#' @param program Program: a live one that was made from source.
#' @param name String: one of its kernels.
#' @return A list of the `context`, the kernel's `name`, the spec of the `unit` that defines it, and
#'   those of the `others` that it is linked with. `NULL` if the unit cannot be told.
#' @noRd
probe_target <- function(program, name) {
  spec <- program_spec(program)
  units <- spec$units %||% list(spec)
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

#' Learn about types from one probe
#' @param pointers Character vector: for each type, a pointer to it in C.
#' @param target List: the kernel's source, as for build_type_probe().
#' @param paths List: the ways to each type's members, from member_paths(). Or `NULL`.
#' @return A list for each type, as from resolve_types(). `NULL` if the probe does not build.
#' @noRd
probe_types <- function(pointers, target, paths) {
  program <- build_type_probe(target, pointers, paths)
  if (is.null(program)) {
    return(NULL)
  }
  types <- probed_element_types(program, length(pointers))
  if (is.null(paths) || !anyNA(types)) {
    return(lapply(types, function(type) list(type = type, row_length = 1)))
  }
  found <- measure_types(program, target, paths)
  index <- index_types(target$directives, found$is_compiled)
  Map(function(pointer, measures) {
    own <- as.list(measures[, 1])
    list(
      type = c(NA_character_, element_types())[[max(own$type_code, 0) + 1]],
      row_length = own$size / max(own$element_size, 1),
      # Clang's classes for a struct and a union.
      layout = if (own$class %in% 12:13) struct_layout(pointer, measures, index, target)
    )
  }, pointers, found$measures, USE.NAMES = FALSE)
}

#' Learn what typedefs and structs stand for
#'
#' One probe serves all the types. Only where that does not build, as for a struct that is never
#' defined, is each asked less and less.
#' @param pointers Character vector: for each type, a pointer to it in C.
#' @param target List: the kernel's source, from probe_target(). `NULL` if there is none.
#' @return A list for each: its element `type` or `NA`, its `row_length`, which is 1 unless it is an
#'   array, and the `layout` if its elements are structs.
#' @noRd
resolve_types <- function(pointers, target) {
  unknown <- list(type = NA_character_, row_length = 1)
  distinct <- sort(unique(pointers[grepl("^[A-Za-z0-9_ *]+$", pointers)]), method = "radix")
  if (length(distinct) == 0 || is.null(target)) {
    return(rep(list(unknown), length(pointers)))
  }
  target$directives <- find_directives(target$unit$lines)
  index <- index_types(target$directives)
  paths <- lapply(distinct, function(pointer) member_paths(members_of_type(pointer, index)))
  alone <- function(pointer, own) {
    tries <- c(if (length(distinct) > 1) list(list(own)), list(list(member_paths(NULL)), NULL))
    for (asked in unique(tries)) {
      found <- probe_types(pointer, target, asked)
      if (!is.null(found)) {
        return(found[[1]])
      }
    }
    unknown
  }
  found <- probe_types(distinct, target, paths) %||% Map(alone, distinct, paths, USE.NAMES = FALSE)
  c(found, list(unknown))[base::match(pointers, distinct, length(distinct) + 1)]
}
