# A struct's layout. The names of its members are read from the source; their types, sizes and
# offsets come from the device's compiler.

#' Lay out one member
#' @param member List: one member, from members_of().
#' @param measures Matrix: the sizes and offsets of the type and its members, from measure_types().
#' @param prefix String: the way to the struct that it is in.
#' @param start Number: the offset of that struct.
#' @noRd
measured_member <- function(member, measures, prefix, start) {
  if (!is.null(member$problem)) fail("unsupported", member$problem)
  path <- element_path(member, prefix)
  own <- as.list(measures[, path])
  if (member$atomic > 0) own$type_code <- member$atomic
  is_flag <- own$type_code == -1 && own$element_size == 1
  if (is.null(member$members) && own$type_code <= 0 && !is_flag) {
    fail("unsupported", "its member `", member$name, "` is no number, array or struct")
  }
  list(
    name = member$name, offset = own$offset - start, size = own$size,
    alignment = own$alignment, count = own$size / own$element_size,
    is_array = member$rank > 0,
    type = if (is_flag) "bool" else c("struct", element_types())[[own$type_code + 1]],
    layout = if (length(member$members)) {
      measured_struct(member$members, own, measures, paste0(path, "."))
    }
  )
}

#' Lay out a struct, and check that its members fill it
#' @param members List: the struct's members, from members_of().
#' @param own List: the struct's own measures.
#' @param measures Matrix: the sizes and offsets of the type and its members, from measure_types().
#' @param prefix String: the way to this struct from the outermost one.
#' @noRd
measured_struct <- function(members, own, measures, prefix = "") {
  members <- lapply(members, measured_member, measures, prefix, own$offset)
  column <- function(name) vapply(members, `[[`, 0, name)
  padding <- c(column("offset"), own$element_size) - c(0, column("offset") + column("size"))
  # Padding is shorter than the alignment of what follows it.
  if (any(padding >= c(column("alignment"), max(own$alignment, column("alignment"))))) {
    fail("unsupported", "it has members that come from a macro")
  }
  list(size = own$element_size, alignment = own$alignment, members = members)
}

#' Lay out a parameter's struct or union
#'
#' The first probe had to guess at the members. If it missed any, they take a probe of their own.
#' @param pointer String: a pointer to the type, in C.
#' @param measures Matrix: the sizes and offsets of the type and its members, from measure_types().
#' @param index List: the type definitions of the segments that are compiled, from index_types().
#' @param target List: the kernel's source, as for build_type_probe().
#' @return A list of the `name`, `size` and `alignment`, and either the `members` or the `problem`
#'   with them.
#' @noRd
struct_layout <- function(pointer, measures, index, target) {
  name <- sub("\\*$", "", pointer)
  own <- as.list(measures[, 1])
  with_members <- function() {
    members <- members_of_type(pointer, index)
    if (length(members) == 0) fail("unsupported", "its definition was not found")
    paths <- list(member_paths(members))
    if (!all(paths[[1]]$element %in% colnames(measures))) {
      program <- build_type_probe(target, pointer, paths) %||%
        fail("unsupported", "its members could not be read from the source")
      measures <- measure_types(program, target, paths)$measures[[1]]
    }
    c(list(name = name), measured_struct(members, own, measures))
  }
  tryCatch(with_members(), ropencl_unsupported_error = function(error) {
    problem <- conditionMessage(error)
    list(name = name, size = own$element_size, alignment = own$alignment, problem = problem)
  })
}
