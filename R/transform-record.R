# Records one call of a function, for cl_jit().
#
# The function really runs, on *tracers* in place of its R doubles. The tape, in C, hears of each
# new node and of each read of a tracer or an array. A pure function of R that reads something goes
# on the tape as a call, to be made again. A read by anything else becomes a guard, or if the device
# had a part in the value it means that the recording cannot be trusted.

#' Run a function while the tape records
#' @param given A list, as for run_jitted().
#' @param caller An environment: where the function was called.
#' @return A list of its `value`, whether that is `visible`, the `tape` unless that is not to be
#'   kept, whether it `catches` conditions, and any `reason` not to trust it.
#' @noRd
record <- function(given, caller) {
  recorder <- list2env(list(
    is_on = TRUE, seed = .GlobalEnv$.Random.seed, labels = list(), first_frame = sys.nframe(),
    generics = character(), classes = character()
  ))
  recorder$replayable <- function(fun, arguments) replayable_call(recorder, fun, arguments)
  suspendInterrupts({
    # R's compiler would inline the functions that are to be recorded.
    level <- compiler::enableJIT(0)
    on.exit({
      stop_recording(recorder)
      compiler::enableJIT(level)
    })
    session$recorder <- recorder
    .Call(
      ffi_record_start, function(slot) distrust_read(recorder, slot),
      function(fun, serial) traced_function(recorder, fun, serial)
    )
  })
  traced <- traced_input(recorder, given, 0, NULL, FALSE)
  names(traced) <- c("", "...", setdiff(names(formals(given[[1]])), "..."))
  parts <- lapply(names(formals(given[[1]])), function(name) {
    if (name == "...") traced[[2]] else if (length(traced[[name]])) `names<-`(traced[[name]], name)
  })
  made <- call_on(unjitted(traced[[1]]), ".f", do.call(c, parts))
  recorder$caller <- list2env(made$variables, parent = caller)
  outcome <- withCallingHandlers(
    withVisible(eval(made$call, recorder$caller)),
    warning = function(warning) recorder$has_warned <- TRUE
  )
  check_seed(recorder)
  if (recorder$is_on) note_absent_methods(recorder, environment(given[[1]]))
  if (recorder$is_on) finish_recording(recorder, outcome$value)
  list(
    value = .Call(ffi_plain_value, outcome$value, TRUE), visible = outcome$visible,
    # A warning may come only for these values, so the next call tries again.
    tape = if (is.null(recorder$has_warned) || !is.null(recorder$reason)) recorder$tape,
    catches = isTRUE(recorder$catches), reason = recorder$reason
  )
}

#' End a recording whose function has returned
#' @param recorder An environment: the state of the recording.
#' @param value Any R value: the function's.
#' @noRd
finish_recording <- function(recorder, value) {
  finished <- .Call(ffi_record_finish, value, TRUE)
  recorder$tape <- finished$tape
  if (!finished$is_trusted) {
    recorder$reason <- if (is.null(recorder$open_call)) {
      "it gives a function, an environment, a call or an array that a replay could not make"
    } else {
      paste(shown_code(recorder$open_call), "failed, and may not for other values")
    }
  }
  stop_recording(recorder)
}

#' End a recording in which R code has read what the device computed
#' @param recorder An environment: the state of the recording.
#' @param slot Number: the value's, or 0 if it has none.
#' @noRd
distrust_read <- function(recorder, slot) {
  made <- Find(
    function(label) slot >= label$first && slot < label$end, recorder$labels, right = TRUE
  )
  value <- if (is.null(made)) "an array's values" else paste("the value of", shown_code(made$call))
  parents <- sys.parents()
  packages <- vapply(seq_along(parents), package_of_frame, "")
  is_closure <- !vapply(lapply(seq_along(parents), sys.function), is.primitive, NA)
  is_users <- packages == "" & is_closure & seq_along(parents) > recorder$first_frame
  # The reader is a function of another package, which the user's innermost one has called.
  readers <- which(parents == max(which(is_users), 0) & !packages %in% c("", "ropencl"))
  reader <- if (length(readers)) shown_code(sys.call(max(readers))) else "its R code"
  distrust(recorder, paste(reader, "reads", value))
}

#' Make inputs of the S3 methods that do not exist, for the generics and classes that a recording
#' met
#' @param recorder An environment: the state of the recording.
#' @param env An environment: that of its function.
#' @noRd
note_absent_methods <- function(recorder, env) {
  for (name in outer(recorder$generics, recorder$classes, paste, sep = ".")) {
    if (!exists(name, env)) traced_input(recorder, FALSE, 0, call("exists", name, env), FALSE)
  }
}

#' Do the work of replayable()
#' @param recorder An environment: the state of the recording.
#' @param fun A function of the package.
#' @param arguments A list: its arguments.
#' @noRd
replayable_call <- function(recorder, fun, arguments) {
  check_seed(recorder)
  if (!recorder$is_on) {
    return(do.call(fun, arguments, quote = TRUE))
  }
  made <- call_on(fun, ".fun", arguments)
  made$is_own <- TRUE
  on.exit(recorder$seed <- .GlobalEnv$.Random.seed)
  recorded(recorder, made, recorder$open_call %||% quote(ropencl), TRUE, {
    plain <- list2env(.Call(ffi_plain_value, made$variables, FALSE), parent = baseenv())
    .Call(ffi_record_paused, made$call, plain)
  })
}
