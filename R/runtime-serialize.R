# Kernels go to disk and to other processes as what they were made from, and are built again at
# first use. Format 1 is a list of the `format`, the kernel's `name`, and its program's spec.
# That field is called `recipe`, because saved kernels have that name.

kernel_format <- 1L

#' Give the state that is saved for a kernel
#' @param fields List: what the kernel's handle keeps, as from handle_fields(). C code calls this.
#' @noRd
save_kernel <- function(fields) {
  without_lines <- function(spec) spec[names(spec) != "lines"]
  spec <- without_lines(fields$spec)
  spec$units <- if (length(spec$units)) lapply(spec$units, without_lines)
  list(format = kernel_format, name = fields$name, recipe = spec)
}

#' Raise an error if a saved object's state is lost, or has an unknown format
#' @param state Any R value: what was read back, which has a `format`. `NULL` if it was lost.
#' @param noun String: what it was.
#' @param newest Integer: the latest format.
#' @noRd
check_saved_state <- function(state, noun, newest) {
  if (is.null(state)) {
    fail(
      "state", "This ", noun, " was saved with `version = 2`, which drops its contents. Save it ",
      "with `version = 3`, R's default."
    )
  }
  if (!is.list(state) || !isTRUE(state$format %in% seq_len(newest))) {
    fail(
      "state", "This ", noun, " was saved by a newer ropencl, in a format that this version ",
      "cannot read. Update the package."
    )
  }
}

#' Build a saved kernel again, in the current context
#' @param state List: the saved state, from save_kernel(), or `NULL` if it was lost. C code calls
#'   this.
#' @noRd
restore_kernel <- function(state) {
  check_saved_state(state, "kernel", kernel_format)
  context <- cl_current()
  from_source <- function(spec) {
    build_once(context, c(spec, list(lines = split_lines(spec$text))))
  }
  program <- switch(state$recipe$kind,
    source = from_source(state$recipe),
    linked = cl_link(lapply(state$recipe$units, from_source)),
    binary = program_from_binary(state$recipe, context),
    spirv = program_from_spirv(state$recipe, context)
  )
  cl_kernel(program, state$name)
}
