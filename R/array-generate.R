#' Sequences and constant arrays that take no memory
#'
#' Their elements are worked out inside the kernel that uses them, so `sum(cl_seq(1, 1e10))` needs
#' no memory. [cl_compute()] and [cl_collect()] do store them.
#'
#' @param from,to,by,length.out Numbers, as for [seq()]. Give up to three.
#' @param value One number or flag.
#' @param dim A numeric vector of whole numbers: a length, or the dimensions of an array.
#' @param type A string, as for [cl_array()]. `NULL` is the type that R would give.
#' @param context A context, or a device for its context.
#' @return An array.
#' @examplesIf cl_available()
#' sum(1 / cl_seq(1, 1e4)^2)
#' cl_seq(0, 1, length.out = 5)
#' cl_full(0L, c(2, 3))
#' @export
cl_seq <- function(from = 1, to = 1, by = NULL, length.out = NULL, # nolint: object_name_linter.
                   type = NULL, context = cl_current()) {
  given <- list(from = from, to = to, by = by, length.out = length.out)
  given <- given[c(!missing(from), !missing(to), !is.null(by), !is.null(length.out))]
  for (name in names(given)) given[[name]] <- as_finite_number(given[[name]], name)
  if (identical(names(given), "from")) given <- list(to = given$from)
  if (!is.null(type)) type <- as_array_type(type)
  context <- as_context(context)
  steps <- if (is.null(length.out)) steps_to_end(given) else steps_of_length(given)
  sequence <- if (is_integer_sequence(given, steps)) {
    generate("seq", lapply(steps[c("first", "by", "last")], as.integer), steps$length, context)
  } else if (identical(type, "float") && real_for(type, context) == "float") {
    float_sequence(steps, context)
  } else {
    real_sequence(steps, context, is_quiet = !is.null(type))
  }
  cast(sequence, available_type(type, context) %||% cl_type(sequence))
}

#' @rdname cl_seq
#' @export
cl_full <- function(value, dim, type = NULL, context = cl_current()) {
  if (missing(value)) fail_missing("value")
  if (missing(dim)) fail_missing("dim")
  value <- as_values(value, "`value`")
  if (length(value) != 1) fail_argument("value", "one number or flag", value)
  extents <- cl_output(dim)$dim
  context <- as_context(context)
  type <- available_type(if (!is.null(type)) as_array_type(type), context) %||% typeof(value)
  if (type != "logical") .Call(ffi_encode, value, c_types[[type]], "`value`")
  shape <- as_shape(dim = if (length(extents) > 1) as.integer(extents))
  generate(paste0("as.", type), list(value), prod(extents), context, shape)
}

#' Apply an operation whose result has a length of its own, such as a sequence or a draw
#' @param name A string: an operation.
#' @param constants A list of its operands, each one R number.
#' @param length,shape A number and a list: the result's length and attributes.
#' @param context A context: where it is computed.
#' @noRd
generate <- function(name, constants, length, context, shape = list()) {
  apply_operation(name, constants, result_spec(length, shape, context))
}

#' Describe an arithmetic sequence, or refuse one that is too long
#' @param first,by,last Numbers: its first element, its step and its last element.
#' @param length Number: its elements.
#' @noRd
sequence_steps <- function(first, by, length, last = first + (length - 1) * by) {
  if (!isTRUE(length <= 2^52 && is.finite(by * length))) {
    fail("argument", "The sequence is too long, or its steps are too large.")
  }
  list(first = first, by = by, last = last, length = length)
}

#' Describe a sequence that is given by its ends
#'
#' R's rules allow for rounding: a sequence that all but reaches `to` gets one more element.
#' @param given A named list of the arguments, without `length.out`.
#' @noRd
steps_to_end <- function(given) {
  from <- as.double(given$from %||% 1)
  to <- as.double(given$to %||% 1)
  span <- to - from
  if (is.null(given$by)) {
    return(sequence_steps(from, if (span < 0) -1 else 1, floor(abs(span) + 1 + 2^-23)))
  }
  by <- as.double(given$by)
  if (span != 0 && (by == 0 || span / by < 0)) {
    fail("argument", "`by` is ", describe(by), ", which does not lead from ", from, " to ", to, ".")
  }
  if (abs(span) <= 100 * .Machine$double.eps * max(abs(from), abs(to))) {
    return(sequence_steps(from, 0, 1))
  }
  count <- floor(span / by + 1e-10)
  sequence_steps(from, by, count + 1, (if (by > 0) min else max)(from + count * by, to))
}

#' Describe a sequence that is given by its length
#' @param given A named list of the arguments, with `length.out`.
#' @noRd
steps_of_length <- function(given) {
  length <- ceiling(given$length.out)
  if (length < 0) fail_argument("length.out", "at least 0", given$length.out)
  if (length(given) == 4) fail("argument", "Give at most three of the sequence's four numbers.")
  given <- lapply(given, as.double)
  if (!is.null(given$from) && !is.null(given$to)) {
    by <- (given$to - given$from) / max(length - 1, 1)
    return(sequence_steps(given$from, by, length, if (length > 1) given$to else given$from))
  }
  by <- given$by %||% 1
  if (is.null(given$to)) {
    return(sequence_steps(given$from %||% 1, by, length))
  }
  c(
    sequence_steps(given$to - (length - 1) * by, by, length, given$to),
    from_end = !is.null(given$by)
  )
}

#' Tell whether seq() would give integers
#'
#' Versions of R differ on this, so seq() is asked about the first three elements.
#' @param given A named list of the arguments.
#' @param steps A list, from sequence_steps().
#' @noRd
is_integer_sequence <- function(given, steps) {
  numbers <- unlist(steps[c("first", "by", "last")])
  if (steps$length > 0 && any(numbers != round(numbers) | abs(numbers) >= 2^31)) {
    return(FALSE)
  }
  if (steps$length > 3) {
    if (!is.null(given$to)) given$to <- as.vector(steps$first + 2 * steps$by, typeof(given$to))
    if (!is.null(given$length.out)) given$length.out <- 3
  }
  is.integer(do.call(seq, given))
}

#' Make a sequence in the widest real type
#' @param steps A list, from sequence_steps().
#' @param context A context: where it is computed.
#' @param is_quiet A flag: whether the user stated a type, and so needs no word about fp64.
#' @noRd
real_sequence <- function(steps, context, is_quiet) {
  make <- function(first, by, last) {
    if (is_quiet && widest_real(context) == "float") {
      first <- generate("as.float", list(first), steps$length, context)
    }
    generate("seq", list(first, by, last), steps$length, context)
  }
  if (isTRUE(steps$from_end)) {
    steps$last - make(steps$length - 1, -1, 0) * steps$by
  } else {
    make(steps$first, steps$by, steps$last)
  }
}

#' Make a sequence of floats without doubles, and about as exactly as with them
#' @param steps A list, from sequence_steps().
#' @param context A context: where it is computed.
#' @noRd
float_sequence <- function(steps, context) {
  as_pair <- function(x) {
    high <- rounded_to_floats(x, up = x < 0)
    list(high, x - high)
  }
  constants <- c(as_pair(steps$first), as_pair(steps$by), steps$last)
  generate("seq.float", constants, steps$length, context)
}

#' Make a constant array, which takes no memory
#' @param x An array, whose type and context it gets.
#' @param length Number: its elements.
#' @param value One R number: what each of them is.
#' @noRd
filled_like <- function(x, length, value = missing_like(x)) {
  generate(paste0("as.", cl_type(x)), list(value), length, context_of(x))
}

#' Give the R value that stands for an element that an array lacks
#' @param x An array, whose type decides.
#' @noRd
missing_like <- function(x) {
  if (is.complex(x)) NA_complex_ else as.vector(NA, r_types[[cl_type(x)]])
}

#' Make an array of evenly spaced positions, which takes no memory
#' @param length,first,by Whole numbers: how many there are, the first, and the step.
#' @param context A context: where it is computed.
#' @noRd
counting <- function(length, context, first = 1, by = 1) {
  steps <- c(first, by, first + (length - 1) * by)
  generate(
    "seq", as.list(as.vector(steps, position_type(max(abs(steps)), context))), length, context
  )
}

#' Make an array of one R number, without an upload
#' @param request A list of the `value`, its `type` and its `context`. C code calls this.
#' @noRd
number_operand <- function(request) {
  value <- request$value
  if (!is.complex(value)) {
    return(generate(paste0("as.", request$type), list(value), 1, request$context))
  }
  part <- paste0(
    "as.",
    if (is_complex_type[[request$type]]) {
      part_types[[request$type]]
    } else {
      widest_real(request$context)
    }
  )
  generate(
    "complex", list(generate(part, list(Re(value)), 1, request$context), Im(value)), 1,
    request$context
  )
}
