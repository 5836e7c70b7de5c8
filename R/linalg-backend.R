# The choice of what runs a product.

#' Choose the back end for products
#' @param context A context: where they run.
#' @param type String: the real type that they work in.
#' @return One of the `backend_names` in src/linalg/matrix.c.
#' @noRd
backend_for <- function(context, type) {
  store <- context_store(context)
  if (is.null(store$blas)) store$blas <- blas_facts(context)
  choose_backend(store$blas, type, getOption("ropencl.blas", "auto"))
}

#' Choose the back end for work on an array
#' @param x An array of reals: an operand.
#' @noRd
backend_of <- function(x) {
  facts <- .Call(ffi_array_facts, x)
  backend_for(facts$context, facts$type)
}

#' Find out what a context's products can run on
#' @param context A context: where they run.
#' @return A list: whether its device is a `cpu` or a `gpu`, the `host` back end for R's BLAS, the
#'   `tensor` back end if it has FP64 tensor cores, whether CLBlast has `failed` there, and
#'   whether a work-group for each compute unit is known to be `resident` at once.
#' @noRd
blas_facts <- function(context) {
  devices <- context_devices(context)
  config <- launch_config(context)
  version <- if (has_warps(context)) {
    min(info_column(devices, "compute_capability_major_nv", 0))
  } else {
    0
  }
  types <- cl_info(devices[[1]], "type")
  list(
    cpu = config$cpu && "cpu" %in% types, gpu = "gpu" %in% types && !"cpu" %in% types,
    host = host_backend(extSoftVersion()[["BLAS"]]),
    # Only the cards for computing have fast doubles. The others have slow instructions for them.
    tensor = if (config$fast_fp64 && version >= 8) paste0("tensor_", min(version, 9)),
    failed = FALSE, resident = version >= 7
  )
}

#' Tell a tuned BLAS from the reference one, which must be given far shorter calls
#'
#' Goes by name, since a timing would cut products differently, and change their bits, between runs.
#' @param path String: the library that R uses, or `""` if it does not say.
#' @noRd
host_backend <- function(path) {
  tuned <- "openblas|mkl|blis|accelerate|veclib|flexiblas|armpl"
  if (grepl(tuned, path, ignore.case = TRUE, useBytes = TRUE)) "tuned_host" else "host"
}

#' List the places where CLBlast may be
#'
#' The system's own search leaves out the folders of Homebrew on Arm, MacPorts and conda.
#' @param system String: the operating system, as `Sys.info()` names it.
#' @noRd
clblast_paths <- function(system = Sys.info()[["sysname"]]) {
  if (nzchar(Sys.getenv("ROPENCL_CLBLAST"))) {
    return(Sys.getenv("ROPENCL_CLBLAST"))
  }
  name <- switch(system, Windows = "clblast.dll", Darwin = "libclblast.dylib", "libclblast.so.1")
  prefixes <- c(
    Sys.getenv(c("HOMEBREW_PREFIX", "CONDA_PREFIX"), names = FALSE),
    if (system == "Darwin") c("/opt/homebrew", "/usr/local", "/opt/local")
  )
  folder <- if (system == "Windows") "Library/bin" else "lib"
  c(name, file.path(prefixes[nzchar(prefixes)], folder, name))
}

#' Open CLBlast if it is installed, and tell whether it is
#'
#' A search that fails is not made again until the places change.
#' @noRd
has_clblast <- function() {
  paths <- clblast_paths()
  if (!identical(session$clblast$paths, paths)) {
    session$clblast <- list(paths = paths, is_open = .Call(ffi_linalg_open_clblast, paths))
  }
  session$clblast$is_open
}

#' Choose the back end that the option and the device allow
#' @param facts A list, from blas_facts().
#' @param type A string: `"double"` or `"float"`.
#' @param option Any R value: `ropencl.blas`.
#' @return The back end's name. Where a product cannot run on that, C takes the portable kernels.
#' @noRd
choose_backend <- function(facts, type, option) {
  if (!identical(option, "auto")) {
    return(forced_backend(facts, option))
  }
  if (!is.null(facts$tensor)) {
    facts$tensor
  } else if (facts$cpu && type == "double") {
    facts$host
  } else if (facts$gpu && !facts$failed && has_clblast()) {
    "clblast"
  } else {
    "portable"
  }
}

#' Give the back end that the option forces, or refuse one that is not there
#' @param facts,option As for choose_backend().
#' @noRd
forced_backend <- function(facts, option) {
  option <- as_choice(option, "options(ropencl.blas)", c("auto", "portable", "clblast"))
  if (option == "clblast" && !has_clblast()) {
    fail(
      "device", "`options(ropencl.blas)` is \"clblast\", but that library does not open. Install ",
      "it (libclblast1 on Debian), or set ROPENCL_CLBLAST to its path."
    )
  }
  if (option == "clblast" && !facts$failed) "only_clblast" else "portable"
}

#' Note that CLBlast has failed, so that it is not tried again
#' @param context A context: where it failed. C code calls this.
#' @noRd
give_up_clblast <- function(context) {
  store <- context_store(context)
  store$blas$failed <- TRUE
}

#' Tell whether work-groups may wait for each other, in work on an array
#' @param like An array of reals: an operand.
#' @noRd
has_gates <- function(like) {
  backend_of(like)
  is_forced <- identical(getOption("ropencl.blas"), "portable")
  !is_forced && isTRUE(context_store(context_of(like))$blas$resident)
}

#' Run kernels whose work-groups wait for each other where they may, and else take a launch each
#' step
#'
#' OpenCL does not promise that such waits end, so they are bounded. If one runs out, the work
#' starts again without them, and the context uses them no more.
#' @param like An array of reals: an operand.
#' @param work A function of a gate or `NULL`, as steps.h has it. It must leave its inputs
#'   unchanged.
#' @param may_wait A flag: whether the work is large enough for several work-groups.
#' @noRd
with_gate <- function(like, work, may_wait = TRUE) {
  if (may_wait && has_gates(like)) {
    context <- context_of(like)
    store <- context_store(context)
    gate <- work_buffer(context, "int", 2, zeroed = TRUE)
    result <- work(gate)
    if (read_back(gate, integer(2))[[2]] == 0) {
      return(result)
    }
    store$blas$resident <- FALSE
  }
  work(NULL)
}

#' Tell whether the user asks for the package's portable kernels, even where R's routines are faster
#' @noRd
is_portable_forced <- function() {
  identical(getOption("ropencl.blas"), "portable")
}
