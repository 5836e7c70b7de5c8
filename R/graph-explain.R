# Writes out the schedule of an array, from a dry run of it.

max_explained_launches <- 10000

#' Note a launch of the dry run
#' @param report A list of `what` is launched, and of its `uses` of buffers. C code calls this.
#' @noRd
record_planned_launch <- function(report) {
  if (length(session$planned) >= max_explained_launches) {
    fail("unsupported", "This schedule is too long to show: it has over 10,000 launches.")
  }
  report$uses <- Filter(length, report$uses)
  session$planned[[length(session$planned) + 1]] <- report
  NULL
}

#' Evaluate code, and leave all of its primitives waiting, however large they are
#' @param code An expression that makes arrays.
#' @noRd
with_all_deferred <- function(code) {
  suspendInterrupts({
    old <- .Call(ffi_defer_all, TRUE)
    on.exit(.Call(ffi_defer_all, old))
  })
  code
}

#' Write an array's schedule: comments that list the kernels, and then their code
#' @param x An array, which is not computed.
#' @noRd
schedule_lines <- function(x) {
  session$planned <- list()
  on.exit(session$planned <- NULL)
  result <- .Call(ffi_dry_run, x)
  launches <- session$planned
  if (length(launches) == 0) {
    return("// This array holds its values: there is nothing to run.")
  }
  uses <- unlist(lapply(launches, `[[`, "uses"), FALSE)
  labels <- buffer_labels(uses, result)
  kernels <- lapply(launches, `[[`, "what")
  steps <- mapply(launch_line, seq_along(launches), launches, MoreArgs = list(labels = labels))
  code <- lapply(unique(Filter(is.list, kernels)), function(variant) {
    numbers <- which(vapply(kernels, identical, NA, variant))
    heading <- paste0("// The code of step", if (length(numbers) > 1) "s", " ", toString(numbers))
    c("", heading, variant_source(variant))
  })
  c(paste("//", steps), unlist(code))
}

#' Name the buffers of a schedule, in the order of their first use
#' @param uses A list: every use of a buffer, with its `id`, `type` and `length`.
#' @param result String: the id of the one that gets the array's values.
#' @return A character vector, named by the ids.
#' @noRd
buffer_labels <- function(uses, result) {
  ids <- vapply(uses, `[[`, "", "id")
  uses <- uses[!duplicated(ids)]
  ids <- unique(ids)
  kinds <- replace(sub(" .*", "", ids), ids == result, "result")
  numbers <- stats::ave(seq_along(kinds), kinds, FUN = seq_along)
  sizes <- vapply(uses, function(use) paste0(use$type, "[", format_dim(use$length), "]"), "")
  structure(paste0(sub("result 1", "result", paste(kinds, numbers)), " (", sizes, ")"), names = ids)
}

#' Say what one launch of a schedule reads and writes
#' @param number Number: its place in the schedule.
#' @param launch A list, as for record_planned_launch().
#' @param labels Character vector: the buffers' names, from buffer_labels().
#' @noRd
launch_line <- function(number, launch, labels) {
  ids <- vapply(launch$uses, `[[`, "", "id")
  is_written <- vapply(launch$uses, `[[`, NA, "is_written")
  listed <- function(verb, ids) if (length(ids)) paste(verb, toString(labels[unique(ids)]))
  uses <- c(listed("reads", ids[!is_written]), listed("writes", ids[is_written]))
  name <- if (is.list(launch$what)) launch$what$name else launch$what
  paste0(number, ". ", name, ": ", paste(uses, collapse = "; "))
}
