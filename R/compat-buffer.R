# ROpenCL's functions that make, write and read buffers.

# nolint start: object_name_linter, object_length_linter.

access_flags <- c(
  CL_MEM_READ_WRITE = "read_write", CL_MEM_READ_ONLY = "read_only", CL_MEM_WRITE_ONLY = "write_only"
)

# These only say where memory would best be, which the allocator decides for itself.
hint_flags <- paste0(
  "CL_MEM_", c("ALLOC_HOST_PTR", "HOST_WRITE_ONLY", "HOST_READ_ONLY", "HOST_NO_ACCESS")
)

#' Turn ROpenCL's memory flags into the `access` of cl_buffer()
#' @param flags Any R value: the user's `flags`, not yet checked.
#' @noRd
access_of_flags <- function(flags) {
  words <- setdiff(unlist(strsplit(as_strings(flags, "flags"), "[[:space:]|]+")), c("", hint_flags))
  if (any(words %in% c("CL_MEM_COPY_HOST_PTR", "CL_MEM_USE_HOST_PTR"))) {
    fail(
      "argument", "`flags` asks for host data, but nothing is uploaded here. Leave that flag out, ",
      "and call `enqueueWriteBuffer()`."
    )
  }
  if (length(words) > 1 || !all(words %in% names(access_flags))) {
    expected <- paste("CL_MEM_* names, with at most one of", toString(names(access_flags)))
    fail_argument("flags", expected, flags)
  }
  c(access_flags[words], "read_write")[[1]]
}

#' Make a buffer of zeros from ROpenCL's arguments
#' @param context,flags,n Any R values: the user's arguments of these names, not yet checked.
#' @param type String: its element type.
#' @noRd
flagged_buffer <- function(context, flags, n, type) {
  context <- as_handle(context, "context", "context")
  cl_buffer(NULL, type, as_whole_number(n, "n"), access_of_flags(flags), context)
}

#' Raise an error unless an argument is a double or integer vector
#' @param object Any R value: the user's `object`, not yet checked.
#' @noRd
check_plain_numbers <- function(object) {
  if (!is.atomic(object) || !is.numeric(object) || inherits(object, "integer64") ||
    !holds_numbers(object)) {
    fail_argument("object", "a double or integer vector", object)
  }
}

#' @rdname ropencl-migration
#' @export
createBufferFloatVector <- function(context, flags, n) {
  in_ropencl_terms(flagged_buffer(context, flags, n, "float"))
}

#' @rdname ropencl-migration
#' @export
createBufferIntegerVector <- function(context, flags, n) {
  in_ropencl_terms(flagged_buffer(context, flags, n, "int"))
}

#' @rdname ropencl-migration
#' @export
createBuffer <- function(sContext, sMemFlag, sGlobalWorkSize, sObject) {
  in_ropencl_terms(
    context = "sContext", flags = "sMemFlag", n = "sGlobalWorkSize", object = "sObject",
    {
      if (!is.logical(sObject)) check_plain_numbers(sObject)
      type <- if (is.double(sObject)) "float" else "int"
      flagged_buffer(sContext, sMemFlag, sGlobalWorkSize, type)
    }
  )
}

#' @rdname ropencl-migration
#' @export
enqueueWriteBuffer <- function(sQueue, sMemBuffer, size, sObject) {
  in_ropencl_terms(queue = "sQueue", x = "sObject", {
    as_handle(sQueue, "queue", "sQueue")
    width <- type_width(cl_info(as_handle(sMemBuffer, "buffer", "sMemBuffer"), "element_type"))
    size <- as_whole_number(size, "size", maximum = length(sMemBuffer))
    if (is.atomic(sObject) && length(sObject) > size * width) {
      sObject <- sObject[seq_len(if (is.complex(sObject)) size else size * width)]
    }
    cl_write(sMemBuffer, sObject, queue = sQueue)
    written <- length(sObject) / if (is.complex(sObject)) 1 else width
    cl_fill(sMemBuffer, 0, sQueue, start = written + 1, n = max(size - written, 0))
  })
}

#' @rdname ropencl-migration
#' @export
enqueueWriteBufferFloatVector <- enqueueWriteBuffer

#' @rdname ropencl-migration
#' @export
enqueueWriteBufferIntegerVector <- enqueueWriteBuffer

#' Read a buffer into the caller's vector, in place where that is safe
#' @param queue,buffer,offset,size,object Any R values: the user's arguments of these names, not yet
#'   checked.
#' @param written Expression: how the caller wrote `object`.
#' @param frame Environment: that of the exported function.
#' @param as String: the type of the result, or `NULL` for that of `object`.
#' @noRd
read_into <- function(queue, buffer, offset, size, object, written, frame, as = NULL) {
  as_handle(queue, "queue", "queue")
  type <- cl_info(as_handle(buffer, "buffer", "buffer"), "element_type")
  width <- type_width(type)
  check_plain_numbers(object)
  offset <- as_whole_number(offset, "offset", maximum = length(object))
  count <- min(as_whole_number(size, "size"), (length(object) - offset) %/% width)
  as_whole_number(count, "size", maximum = length(buffer))
  as <- as %||% typeof(object)
  # An `int` goes through R's integer, so that an NA which a script wrote comes back as NA.
  through <- if (startsWith(type, "int")) "integer" else as
  values <- as.vector(cl_read(buffer, n = count, queue = queue, as = through), as)
  # A vector of length 1 may be a constant in the caller's code, or one of R's own such as `pi`.
  scalar <- length(object) == 1 && (is_place(written) || !is.call(written))
  writable <- !scalar && typeof(object) == typeof(values)
  if (writable && .Call(ffi_host_overwrite, object, offset, values)) {
    return(object)
  }
  object[offset + seq_along(values)] <- values
  assign_in_callers(frame, written, object)
  object
}

#' @rdname ropencl-migration
#' @export
enqueueReadBuffer <- function(sQueue, sMemBuffer, size, sObject, offset = 0) {
  written <- substitute(sObject)
  frame <- environment()
  in_ropencl_terms(queue = "sQueue", buffer = "sMemBuffer", object = "sObject", {
    read_into(sQueue, sMemBuffer, offset, size, sObject, written, frame)
  })
}

#' @rdname ropencl-migration
#' @export
enqueueReadBufferFloatVector <- function(queue, buffer, offset, size, object) {
  written <- substitute(object)
  frame <- environment()
  in_ropencl_terms(read_into(queue, buffer, offset, size, object, written, frame, "double"))
}

#' @rdname ropencl-migration
#' @export
enqueueReadBufferIntegerVector <- function(queue, buffer, offset, size, object) {
  written <- substitute(object)
  frame <- environment()
  in_ropencl_terms(read_into(queue, buffer, offset, size, object, written, frame))
}

# nolint end
