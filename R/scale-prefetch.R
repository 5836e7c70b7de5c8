# Brings pieces to a device, one ahead of the work.

#' Make the functions that upload pieces, one ahead of the work
#' @param x Vector or matrix: the data, from as_divisible().
#' @param type String: the pieces' type, as in cl_array(). `NULL` keeps that of `x`.
#' @param context Context: where the pieces go.
#' @param free Number: the bytes of device memory that are free.
#' @return A list of two functions of `before` and `count`: one to `take` that piece, and one to
#'   `prepare` it, if there is room. What goes wrong in preparing shows when the piece is taken.
#' @noRd
new_prefetcher <- function(x, type, context, free) {
  ahead <- NULL
  baseline <- last <- cl_memory(context)$in_use
  list(
    prepare = function(before, count) {
      if (count > 0 && !is_on_device(x) && 4 * count * row_bytes(x) <= free) {
        sent <- tryCatch(sent_rows(x, before, count, type, context), error = function(error) NULL)
        ahead <<- list(rows = c(before, count), sent = sent)
      }
    },
    take = function(before, count) {
      sent <- if (identical(ahead$rows, c(before, count))) ahead$sent
      ahead <<- NULL
      # A collection in the middle of a piece would age it, and only a full one would then free it.
      # So there must be room for several times what the last piece left behind.
      in_use <- cl_memory(context)$in_use
      if (in_use - baseline >= min(free - 4.5 * (in_use - last), max_piece_bytes / 2)) {
        collect_garbage(FALSE)
        baseline <<- in_use <- cl_memory(context)$in_use
      }
      last <<- in_use
      sent <- sent %||% sent_rows(x, before, count, type, context)
      if (is_on_device(sent)) sent else piece_from(sent, x, before, count, type)
    }
  )
}

#' Upload one piece
#' @param x,type,context As for new_prefetcher().
#' @param before,count Numbers: the rows before the piece, and those in it.
#' @return Those rows on the device: as a piece, or as a buffer.
#' @noRd
sent_rows <- function(x, before, count, type, context) {
  if (count > 0 && is_sent_in_place(x, type, context)) {
    buffer <- work_buffer(context, c_types[[type %||% typeof(x)]], count * NCOL(x))
    rows <- list(before = before, count = count, total = NROW(x))
    return(.Call(ffi_write_rows, buffer, x, rows))
  }
  make <- if (is_any_sparse(x)) cl_sparse else cl_array
  make(rows_of(x, before, count), type, context)
}

#' Tell whether rows can go to the device straight from R's memory
#'
#' R copies rows out several times as slowly as the bus takes them.
#' @param x,type,context As for new_prefetcher().
#' @noRd
is_sent_in_place <- function(x, type, context) {
  !any(is.object(x), is.complex(x), type %in% c(pair_types, "logical")) && length(x) > 0 &&
    length(dim(x)) != 1 &&
    (type %||% typeof(x)) %in% c(single_types, widest_real(context))
}

#' Make an uploaded buffer into an array, with its rows' shape and names
#' @param buffer Buffer: the piece's values, from sent_rows().
#' @param x,before,count,type As for sent_rows().
#' @noRd
piece_from <- function(buffer, x, before, count, type) {
  rows <- (before + 1):(before + count)
  shape <- if (is.matrix(x)) {
    labels <- dimnames(x)
    if (!is.null(labels[[1]])) labels[[1]] <- labels[[1]][rows]
    matrix_shape(c(count, ncol(x)), labels)
  } else {
    as_shape(names = if (!is.null(names(x))) names(x)[rows])
  }
  input_array(.Call(ffi_buffer_renew, buffer), shape, type %||% typeof(x))
}
