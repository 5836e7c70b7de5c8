# Keeps sums and other small results on the device while cl_jit() records.
#
# A *device value* is an R vector with no class whose values a node has. The function that is being
# recorded takes it for the R value that it would have had.

max_device_value <- 4096

#' Make a call in a way that leaves its R value on the device, or that takes such values from there
#' @param fun A function: one of `pure_functions`.
#' @param name String: which.
#' @param arguments A list: its arguments.
#' @param kinds Character vector: what ffi_is_traced() says of those.
#' @param must_warn A flag: whether R's warnings may be caught, which the device would not give.
#' @return The call's value, or `NULL` if it has no such form.
#' @noRd
device_form <- function(fun, name, arguments, kinds, must_warn) {
  is_on_device <- kinds %in% c("array", "device")
  if (!any(is_on_device)) {
    return(NULL)
  }
  arrays <- lapply(arguments, function(x) .Call(ffi_device_value_array, x))
  is_usual <- vapply(arrays, function(x) length(other_attributes(x)) == 0, NA)
  # R's doubles would lose digits.
  if (!all(is_usual) || !launch_config(context_of(arrays[is_on_device][[1]]))$fp64) {
    return(NULL)
  }
  if (name == "cl_array" && identical(kinds, "device")) {
    arrays[[1]]
  } else if (all(c("array", "device") %in% kinds)) {
    beside_arrays(fun, name, arrays, kinds)
  } else {
    as_device_value(fun, name, arrays, kinds, must_warn)
  }
}

#' Call a function that gives an R value, and give a device value for that, or `NULL`
#' @param fun,name,kinds,must_warn As for device_form().
#' @param arrays A list: the arguments, with an array for each device value.
#' @noRd
as_device_value <- function(fun, name, arrays, kinds, must_warn) {
  result <- if (kinds[[1]] %in% c("array", "device")) small_result(name, arrays)
  if (is.null(result) && !"array" %in% kinds && !must_warn) {
    result <- among_values(fun, name, arrays)
  }
  if (is_array(result)) .Call(ffi_device_value, result) else result
}

#' Call a function that gives an array, with device values as the operands that they would have been
#' @param fun,name,kinds As for device_form().
#' @param arrays A list: the arguments, with an array for each device value.
#' @noRd
beside_arrays <- function(fun, name, arrays, kinds) {
  takes_values <- name %in% c(elementwise_functions, "%*%", "crossprod", "tcrossprod", "outer")
  # These look at their first argument before the others.
  needs_first <- name %in% c("ifelse", "log", "round", "signif", "sweep", "[<-")
  if (!(if (needs_first) kinds[[1]] == "array" else takes_values)) {
    return(NULL)
  }
  if (widest_of(vapply(arrays[kinds == "array"], cl_type, "")) == "float") {
    is_double <- kinds == "device" & vapply(arrays, is.double, NA)
    arrays[is_double] <- lapply(arrays[is_double], cast, "float")
  }
  made <- call_on(fun, name, arrays)
  eval(made$call, made$variables, baseenv())
}

#' Give an array that has the R value which a function makes of one, or `NULL`
#' @param name String: the function.
#' @param arrays A list: its arguments, of which the first is an array.
#' @noRd
small_result <- function(name, arrays) {
  x <- arrays[[1]]
  options <- arrays[-1]
  skips_na <- identical(options, list(na.rm = TRUE))
  is_float <- real_bits[[cl_type(x)]] == 32
  if (length(x) == 0 || (is_float && !launch_config(context_of(x))$fast_fp64)) {
    return(NULL)
  }
  if (is_float) x <- cast(x, if (is.complex(x)) "complex" else "double")
  if (name == "[[") {
    element_result(x, options)
  } else if (length(options) == 0) {
    summary_result(name, x, FALSE) %||% copy_result(name, x)
  } else if (skips_na || identical(options, list(na.rm = FALSE))) {
    summary_result(name, x, skips_na)
  }
}

#' Give an array that has one element of another, or `NULL`
#' @param x An array.
#' @param subscripts A list: what `[[` was given.
#' @noRd
element_result <- function(x, subscripts) {
  ranges <- ranges_of(x, subscripts)
  is_one <- !is.null(ranges) && all(ranges[3, ] == 1) && all(unlist(subscripts) > 0)
  if (is_one) .Call(ffi_array_slice, x, ranges, TRUE)
}

#' Give an array that has a summary of a whole array, or `NULL`
#' @param name String: the function.
#' @param x An array that is not empty, and not of floats.
#' @param skips_na A flag: whether `na.rm` was `TRUE`.
#' @noRd
summary_result <- function(name, x, skips_na) {
  switch(name,
    # The type of a sum of integers depends on its size.
    sum = if (is.double(x) || is.complex(x)) {
      reduction_of(x, "sum", skips_na = skips_na)
    } else if (is.logical(x) && length(x) < 2^31) {
      cast(reduction_of(x, "sum", skips_na = skips_na), "integer")
    },
    mean = reduction_of(summable(x), "mean", skips_na = skips_na),
    # With nothing left, R warns.
    min = ,
    max = if (!skips_na && !is.complex(x)) {
      reduction_of(if (is.logical(x)) cast(x, "integer") else x, name)
    }
  )
}

#' Give an array that has the R copy of a small array, or `NULL`
#' @param name,x As for summary_result().
#' @noRd
copy_result <- function(name, x) {
  if (length(x) <= max_device_value) {
    switch(name,
      cl_collect = x,
      as.vector = if (is.array(x)) flat(x) else if (is.null(names(x))) x,
      as.numeric = ,
      as.double = if (!is.complex(x)) flat(cast(x, "double"))
    )
  }
}

#' Call a function on device values and small R values
#' @param fun,name As for device_form().
#' @param arrays A list: the arguments, with an array for each device value.
#' @return An array that has its value, or `NULL`.
#' @noRd
among_values <- function(fun, name, arrays) {
  if (!all(vapply(arrays, is_small_number, NA))) {
    return(NULL)
  }
  if (name %in% c("c", "min", "max") && !any(nzchar(names(arrays)))) {
    parts <- joined_in_place(arrays)
    return(if (name == "c" || is.null(parts)) parts else summary_result(name, parts, FALSE))
  }
  if (has_array_form(name, arrays)) {
    made <- call_on(get0(name, topenv(), ifnotfound = fun), name, arrays)
    eval(made$call, made$variables, baseenv())
  }
}

#' Tell whether a value is an array, or numbers with no class, that could be a device value
#' @param x Any R value.
#' @noRd
is_small_number <- function(x) {
  typeof(x) %in% r_types && (is_array(x) || !is.object(x)) && length(x) > 0 &&
    length(x) <= max_device_value
}

#' Tell whether a function gives an array that has the value which it gives for R's own vectors
#' @param name,arrays As for among_values().
#' @noRd
has_array_form <- function(name, arrays) {
  is_first <- is_array(arrays[[1]])
  switch(name,
    # The type of its result depends on the branches that are taken.
    ifelse = is_first && is.double(arrays[[2]]) && is.double(arrays[[3]]),
    `[` = , `[<-` = , drop = , t = , unname = , log = , round = , signif = is_first,
    name %in% c(elementwise_functions, "%*%", "crossprod", "tcrossprod")
  )
}

#' Join a few short vectors in a way that fuses, or give `NULL` if they are many or have names
#' @param parts A list of arrays and R values, with at least one array.
#' @noRd
joined_in_place <- function(parts) {
  if (length(parts) > 16 || !all(vapply(lapply(parts, names), is.null, NA))) {
    return(NULL)
  }
  counts <- vapply(parts, length, 0)
  result <- filled_like(leading_array(parts), sum(counts))
  for (k in seq_along(parts)) {
    range <- cbind(c(sum(counts), sum(counts[seq_len(k - 1)]) + 1, counts[[k]], 1))
    result <- replace_slice(result, range, parts[[k]])
  }
  result
}
