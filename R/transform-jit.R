#' Replay a function's work on the device
#'
#' `cl_jit(f)` gives a function with `f`'s arguments and `f`'s results. Its first call records what
#' `f` does. Later calls with the same types and shapes replay that, without running `f`'s R code.
#' Sums and other small results stay on the device meanwhile, so that work fuses across them. They
#' come back as the R values that `f` gives.
#'
#' @section Inputs:
#' Arrays and R doubles are inputs, and new values need no new recording. That holds for arguments,
#' for what is inside lists, and for the variables that `f` and the functions it calls find outside
#' themselves. Everything else that `f` depends on is checked at each call: other values, functions,
#' the current context, and any R number that its R code reads, as in `if (a > 0)` or `1:n`. A
#' change makes a new recording, so pass a loop's counter as a double and not as an integer. The
#' last 16 are kept, and they hold no array. After 64 calls in a row that fit none, only every 16th
#' is recorded.
#'
#' All arguments that are given are evaluated at the call. [cl_runif()] and its kin draw anew each
#' time, and obey [set.seed()].
#'
#' @section When it runs as written:
#' Where a replay could give another answer, `f` runs as it is written, and one message of class
#' `ropencl_jit_message` names the call that caused it:
#'
#' * R code reads a value that the device computed, as `if (sum(x) > 0)` and `t.test(x)` do, or the
#'   length or the names of a result change with the values, as those of `x[x > 0]`, `rowsum()` and
#'   `quantile(x, p)` can;
#' * R's own generator is used;
#' * a variable outside is assigned, or an environment is read;
#' * `f` looks at its own call, signals a warning, uses buffers, kernels or compiled C code, or
#'   reads files, options or the clock;
#' * it records more than 100,000 operations.
#'
#' If `f` handles conditions, a call whose replay meets an error or a warning also runs as written.
#'
#' @section Differences:
#' Printing, by `print()`, `cat()` or `message()`, happens only while recording. Arithmetic on a sum
#' runs on the device, so [array-differences] applies to it: it gives no warning for a NaN or for
#' integer overflow, unless `f` handles warnings itself.
#'
#' The function survives [saveRDS()] and the journey to a worker, and records again there.
#'
#' @param f A function.
#' @return A function of class `cl_jit`.
#' @examplesIf cl_available()
#' x <- cl_rnorm(1e4, mean = 3)
#' loss <- cl_jit(function(theta) -sum(dnorm(x, theta[1], exp(theta[2]), log = TRUE)))
#' optim(c(0, 0), loss)$par
#' @export
cl_jit <- function(f) {
  if (missing(f)) fail_missing("f")
  if (!is.function(f)) fail_argument("f", "a function", f)
  if (inherits(f, "cl_jit")) {
    return(f)
  }
  if (is.object(f) || is_installed_function(f)) {
    inner <- f
    f <- function(...) inner(...)
    environment(f) <- list2env(list(inner = inner), parent = baseenv())
  }
  given <- lapply(setdiff(names(formals(f)), "..."), function(name) {
    bquote(if (!missing(.(as.name(name)))) list(.(as.name(name))))
  })
  dots <- if ("..." %in% names(formals(f))) quote(list(...))
  # Saved functions have this code, so `run_jitted` keeps its name and its arguments.
  start <- as.call(list(
    call(":::", quote(ropencl), quote(run_jitted)), new.env(parent = emptyenv()),
    as.call(c(quote(list), quote(sys.function()), list(dots), given))
  ))
  code <- bquote({
    if (!is.null(.outcome <- .(start))) {
      return(if (.outcome$visible) .outcome$value else invisible(.outcome$value))
    }
    .(body(f))
  })
  structure(as.function(c(formals(f), code), environment(f)), class = c("cl_jit", "function"))
}

#' @export
print.cl_jit <- function(x, ...) {
  writeLines("<cl_jit>")
  print(unjitted(x), ...)
  invisible(x)
}

max_recordings <- 16

#' Replay or record a call of a function from cl_jit()
#' @param state An environment: the function's `recordings`, the `n_misses` since its last replay,
#'   and whether it `has_told` of a reason.
#' @param given A list: the function, the list of its `...`, and for each other formal argument a
#'   list of its value or else `NULL`.
#' @return A list of the `value` and whether that is `visible`, or `NULL` if it is to run as
#'   written.
#' @noRd
run_jitted <- function(state, given) {
  given
  # Within another's recording, or a differentiation, it is a part of that.
  if (!is.null(session$recorder) || !is.null(session$levels)) {
    return(NULL)
  }
  recordings <- .Call(ffi_weak_get, state$recordings)$list
  for (k in seq_along(recordings)) {
    outcome <- replay(recordings[[k]], given)
    if (is.null(outcome)) next
    if (k > 1) keep_recordings(state, c(recordings[k], recordings[-k]))
    if (!outcome$is_done) {
      return(if (!is.null(outcome$value)) distrust_first(state, outcome$value))
    }
    state$n_misses <- 0
    return(list(value = outcome$value, visible = recordings[[k]]$visible))
  }
  record_call(state, given, parent.frame(2))
}

#' Replay a recording. Unless that gets to its end, R's generator is put back.
#' @param recording A list, from record_call().
#' @param given A list, as for run_jitted().
#' @return What ffi_replay() gives, which is `NULL` if the recording does not fit.
#' @noRd
replay <- function(recording, given) {
  if (!identical(recording$settings, jit_settings())) {
    return(NULL)
  }
  seed <- .GlobalEnv$.Random.seed
  outcome <- if (recording$catches) {
    replay_or_give_up(recording$tape, given)
  } else {
    .Call(ffi_replay, recording$tape, given)
  }
  if ((is.null(outcome) || !outcome$is_done) && !is.null(seed)) {
    assign(".Random.seed", seed, .GlobalEnv)
  }
  outcome
}

#' Stop trusting the recording that was used last, and give `NULL`
#' @param state An environment, as for run_jitted().
#' @param label A call: the one whose outcome was not as recorded.
#' @noRd
distrust_first <- function(state, label) {
  recordings <- .Call(ffi_weak_get, state$recordings)$list
  recordings[[1]]$tape <- .Call(ffi_without_entries, recordings[[1]]$tape)
  keep_recordings(state, recordings)
  what <- if (is.call(label)) paste("the size, type or text of", shown_code(label)) else "a step"
  tell_of(state, paste(what, "changes with its values"))
  NULL
}

#' List what a recording depends on that is no input of its function
#' @noRd
jit_settings <- function() {
  list(session$current$context, .Options$ropencl.blas)
}

#' Replay a recording of a function that may handle errors or warnings itself
#' @param tape A list, from ffi_record_finish().
#' @param given A list, as for run_jitted().
#' @return What ffi_replay() gives. After an error or a warning, that is not done.
#' @noRd
replay_or_give_up <- function(tape, given) {
  give_up <- function(condition) list(is_done = FALSE)
  tryCatch(.Call(ffi_replay, tape, given), error = give_up, warning = give_up)
}

#' Set a function's recordings. They are held in a way that R does not save.
#' @param state An environment, as for run_jitted().
#' @param recordings A list, with the last that was used first.
#' @noRd
keep_recordings <- function(state, recordings) {
  if (is.null(.Call(ffi_weak_get, state$recordings))) {
    state$recordings <- .Call(ffi_weak_new, state, new.env(parent = emptyenv()))
  }
  held <- .Call(ffi_weak_get, state$recordings)
  held$list <- utils::head(recordings, max_recordings)
}

#' Say once why a function runs as written
#' @param state An environment, as for run_jitted().
#' @param reason String: the words after "since".
#' @noRd
tell_of <- function(state, reason) {
  if (is.null(state$has_told)) {
    state$has_told <- TRUE
    text <- paste0("`cl_jit()` runs this function as written, since ", reason, ".\n")
    message(structure(
      list(message = text, call = NULL),
      class = c("ropencl_jit_message", "message", "condition")
    ))
  }
}

#' Record a call of a function from cl_jit(), and keep the recording
#' @param state,given As for run_jitted().
#' @param caller An environment: where it was called.
#' @return As for run_jitted().
#' @noRd
record_call <- function(state, given, caller) {
  # Recording takes longer than running, so a function that never repeats is seldom recorded.
  state$n_misses <- sum(state$n_misses, 1)
  if (state$n_misses > 4 * max_recordings && state$n_misses %% max_recordings != 0) {
    return(NULL)
  }
  reflective <- reflective_names(unjitted(given[[1]]))
  if (length(reflective)) {
    tell_of(state, paste0("`", reflective[[1]], "()` looks at its call"))
    return(NULL)
  }
  outcome <- record(given, caller)
  if (!is.null(outcome$tape)) {
    recording <- c(outcome[c("tape", "visible", "catches")], list(settings = jit_settings()))
    keep_recordings(state, c(list(recording), .Call(ffi_weak_get, state$recordings)$list))
  }
  if (!is.null(outcome$reason)) tell_of(state, outcome$reason)
  outcome
}
