# What the parts of a recording put on the tape, which is in C, and how they end it.
#
# A *recorder* is an environment with the state of one recording.

max_tape_entries <- 1e5

#' Stop a recording, after which its function goes on as written
#' @param recorder An environment: the state of the recording.
#' @noRd
stop_recording <- function(recorder) {
  if (recorder$is_on) {
    recorder$is_on <- FALSE
    session$recorder <- NULL
    .Call(ffi_record_stop)
  }
}

#' End a recording that cannot be replayed. What it has is enough to know such calls again.
#' @param recorder An environment: the state of the recording.
#' @param reason String: why, as for tell_of().
#' @noRd
distrust <- function(recorder, reason) {
  if (recorder$is_on) {
    recorder$reason <- reason
    recorder$tape <- .Call(ffi_record_finish, NULL, FALSE)$tape
    stop_recording(recorder)
  }
}

#' End a recording if R's generator has been used since the last look
#' @param recorder An environment: the state of the recording.
#' @noRd
check_seed <- function(recorder) {
  if (!identical(recorder$seed, .GlobalEnv$.Random.seed)) {
    distrust(recorder, "R's generator is used")
  }
}

#' Put an input on the tape, and give what stands for it
#' @param recorder An environment: the state of the recording.
#' @param value Any R value: the input.
#' @param serial Number: that of the closure for which `name` has it, or 0 if it needs none.
#' @param name A name, or a call such as `stats::sd`. `NULL` stands for the arguments.
#' @param is_function A flag: whether it was looked up as a function.
#' @noRd
traced_input <- function(recorder, value, serial, name, is_function) {
  traced <- .Call(ffi_record_input, value, serial, name, is_function)
  if (traced$has_failed) {
    what <- if (is.null(name)) "an argument" else shown_code(name)
    distrust(recorder, paste(what, "is or has an environment, which may change unseen"))
  }
  # Some of these look at their caller's frame, so they must be called as they are.
  reason <- if (is.function(value)) attr(traced$value, "ropencl_barred")
  if (!is.null(reason)) distrust(recorder, reason)
  recorder$classes <- union(recorder$classes, classes_within(value))
  if (recorder$is_on) traced$value else value
}

#' List the S3 classes of a value, and of all that it holds as a list
#' @param x Any R value: an input.
#' @noRd
classes_within <- function(x) {
  own <- if (!isS4(x) && !is.function(x)) oldClass(x)
  if (is.list(x)) unique(c(own, unlist(lapply(unclass(x), classes_within)))) else own
}

#' Write a call whose function and arguments are variables
#' @param fun A function: what is called.
#' @param name String: the variable for that.
#' @param arguments A list of any R values, in which `empty_subscript` stands for one left out.
#' @param code A list of the expressions that gave them. One that is a name stays so, for cbind().
#' @return A list of the `call` and its `variables`.
#' @noRd
call_on <- function(fun, name, arguments, code = vector("list", length(arguments))) {
  variables <- structure(list(fun), names = name)
  call <- c(list(as.name(name)), arguments)
  for (k in seq_along(arguments)) {
    if (inherits(arguments[[k]], "ropencl_empty_subscript")) {
      call[k + 1] <- as.list(formals(function(x) NULL))
      next
    }
    own <- if (is.name(code[[k]])) as.character(code[[k]])
    variable <- if (isTRUE(!grepl("^[.]+[0-9]", own) && own != name)) own else paste0(".", k)
    variables[variable] <- arguments[k]
    is_hidden <- name %in% c("cbind", "rbind") && !identical(variable, own)
    call[[k + 1]] <- if (is_hidden) call("(", as.name(variable)) else as.name(variable)
  }
  list(call = as.call(call), variables = variables)
}

#' Run code as one recorded call. If it reads values, the tape gets the call in place of its steps.
#' @param recorder An environment: the state of the recording.
#' @param made A list, from call_on(). If it `is_own`, its environments and functions never change.
#' @param label A call: what messages show for it.
#' @param is_forced A flag: whether the tape gets the call in any case.
#' @param code An expression that gives the call's value.
#' @noRd
recorded <- function(recorder, made, label, is_forced, code) {
  mark <- .Call(ffi_record_begin, is_forced)
  outer_call <- recorder$open_call
  recorder$open_call <- outer_call %||% label
  value <- code
  recorder$open_call <- outer_call
  if (!recorder$is_on) {
    return(value)
  }
  outcome <- .Call(
    ffi_record_end, mark, made$call, made$variables, value, label, isTRUE(made$is_own)
  )
  if (is.null(outer_call) && is.call(label)) {
    recorder$labels[[length(recorder$labels) + 1]] <- list(
      first = mark[[2]], end = outcome$next_slot, call = label
    )
  }
  if (outcome$has_failed) distrust(recorder, paste(shown_code(label), "reads an array's values"))
  if (mark[[1]] > max_tape_entries) distrust(recorder, "it takes more than 100,000 steps")
  outcome$value
}
