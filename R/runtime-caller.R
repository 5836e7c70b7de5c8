# Finds out, from the stack, which of a user's calls something happens in.

# These only run their arguments, so what happens inside them is their caller's doing.
passing_functions <- c(
  "cl_trace", "eval", "evalq", "local", "try", "tryCatch", "withCallingHandlers", "withVisible",
  "suppressMessages", "suppressWarnings", "system.time", "source", "with", "force", "identity"
)

#' Name the package whose function runs in a frame
#' @param frame Number: a frame, as from `sys.nframe()`.
#' @return A string, which is `""` for a user's function and for code that `eval()` runs.
#' @noRd
package_of_frame <- function(frame) {
  home <- if (frame > 0) environment(sys.function(frame))
  home <- if (!is.null(home)) topenv(home)
  is_package <- isNamespace(home) && identical(home, .getNamespace(getNamespaceName(home)))
  if (is_package) environmentName(home) else ""
}

#' List the frames that led to the function that calls this, as far as they are packages' code
#' @param is_followed Function: takes a package's name, and tells whether to go on into its frames.
#' @return An integer vector of frames, from the innermost. Only the first can be a user's.
#' @noRd
calling_frames <- function(is_followed = nzchar) {
  parents <- sys.parents()
  frames <- frame <- sys.parent()
  repeat {
    # A call from C, or from an environment that is no frame, counts as its own parent.
    frame <- min(parents[[frame]], frame - 1L)
    if (!is_followed(package_of_frame(frame))) {
      return(frames)
    }
    frames <- c(frames, frame)
  }
}

#' Name the function that runs in a frame, as its caller knows it
#' @param frame Number: a frame, as from `sys.nframe()`.
#' @noRd
name_of_frame <- function(frame) {
  generic <- get0(".Generic", sys.frame(frame), inherits = FALSE)
  head <- sys.call(frame)[[1]]
  if (is.call(head) && is.name(head[[1]]) && as.character(head[[1]]) %in% c("::", ":::", "$")) {
    head <- head[[3]]
  }
  if (is_string(generic)) generic[[1]] else if (is.name(head)) as.character(head) else "<Anonymous>"
}

#' Find the frame of a function that had `eval()` make a call of its own package, as `lm()` does
#' @param frame Number: the frame of that call.
#' @return That number, or 0 if there is none.
#' @noRd
evaluator_of <- function(frame) {
  # eval() takes two frames, and a method's generic one more.
  evaluation <- Find(function(k) k > 0 && identical(sys.function(k), eval), frame - 2:3)
  caller <- if (!is.null(evaluation)) sys.parents()[[evaluation]] else 0
  package <- package_of_frame(frame)
  if (package != "base" && caller < frame && package_of_frame(caller) == package) caller else 0
}

#' Tell whether the package's C code called a frame's function
#'
#' Such a frame has the one before it for a caller, whoever owns that.
#' @param frame,parent Numbers: the frame, and its parent as `sys.parents()` has it.
#' @noRd
is_called_from_c <- function(frame, parent) {
  parent >= frame && package_of_frame(frame) == "ropencl" &&
    !exists(".Generic", sys.frame(frame), inherits = FALSE)
}

#' Find the call in users' code that the package is now working for
#'
#' That is the outermost call of a package's function. R's primitives have no frames, so for those
#' it is the call of the user's function that has them.
#' @return A frame's number, or 0 for the top level.
#' @noRd
user_frame <- function() {
  parents <- sys.parents()
  caller_of <- function(frame) min(parents[[frame]], frame - 1L)
  frame <- sys.nframe()
  while (frame > 0 && nzchar(package_of_frame(frame))) {
    caller <- caller_of(frame)
    is_from_user <- !is_called_from_c(frame, parents[[frame]]) && !nzchar(package_of_frame(caller))
    if (is_from_user && !name_of_frame(frame) %in% passing_functions) {
      caller <- evaluator_of(frame)
      if (caller == 0) break
    }
    frame <- caller
  }
  if (frame > 0 && is.primitive(sys.function(frame))) 0 else frame
}

#' Tell whether code is one plain value, as the parser makes
#' @param code Any R value: a part of an expression.
#' @noRd
is_plain_constant <- function(code) {
  is.null(code) || is.atomic(code) && !is.object(code) && length(code) == 1 &&
    is.null(attributes(code))
}

#' Write code in one short line, without reading any value that stands in it
#' @param code Expression: the code to write, in which `do.call()` may have put values.
#' @noRd
code_text <- function(code) {
  shown <- function(code) {
    if (is.call(code) && !identical(code[[1]], quote(`function`))) {
      as.call(lapply(as.list(code), shown))
    } else if (is.language(code) || is.pairlist(code) || is_plain_constant(code)) {
      code
    } else {
      as.name(class(code)[[1]])
    }
  }
  deparse(shown(code), 100, nlines = 1)
}

#' Write a frame's call in one short line
#' @param frame Number: a frame, or 0 for none.
#' @noRd
call_text <- function(frame) {
  if (frame == 0) {
    return(NA_character_)
  }
  call <- sys.call(frame)
  call[[1]] <- as.name(name_of_frame(frame))
  code_text(call)
}

#' Find the environment in which an argument was written, past `...` and base R's functions
#' @param frame Environment: the frame of the function that got the argument.
#' @param written Expression: the argument. `NULL` looks past base R's functions only.
#' @noRd
calling_environment <- function(frame, written = NULL) {
  repeat {
    arguments <- as.list(do.call(sys.call, list(), envir = frame))[-1]
    caller <- do.call(parent.frame, list(), envir = frame)
    forwarded <- !is.null(written) && !among(list(written), arguments)
    in_base <- identical(topenv(caller), .BaseNamespaceEnv)
    if (!(forwarded || in_base) || identical(caller, globalenv()) || identical(caller, frame)) {
      return(caller)
    }
    frame <- caller
  }
}
