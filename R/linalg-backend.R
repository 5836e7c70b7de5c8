# The choice of what runs a product.

# In the order of backend_t in C.
backends <- c("portable", "host", "clblast", "only_clblast", "tensor_8", "tensor_9")

#' @param window A window.
#' @return The number of the back end for work on it.
#' @noRd
backend_of <- function(window) {
  site <- .Call(ffi_linalg_site, window)
  store <- site[[2]]
  if (is.null(store$blas)) store$blas <- blas_facts(site[[1]])
  match(choose_backend(store$blas, site[[3]], getOption("ropencl.blas", "auto")), backends)
}

#' @param context A context.
#' @return A list: whether its device is a `cpu` or a `gpu`, the `tensor` back end if it has FP64
#'   tensor cores, and whether CLBlast has `failed` there.
#' @noRd
blas_facts <- function(context) {
  devices <- held_by(context)[[1]]
  capability <- function(device) {
    unname(unlist(cl_info(device)[paste0("compute_capability_", c("major", "minor"), "_nv")]))
  }
  # The cards for computing. The others have the instructions, but at a fraction of the speed.
  tensors <- lapply(devices, function(device) {
    version <- if (has_warps(context)) capability(device)
    if (length(version) == 2 && version[[1]] %in% 8:10 && version[[2]] == 0) min(version[[1]], 9)
  })
  types <- cl_info(devices[[1]], "type")
  list(
    cpu = .Call(ffi_array_style, context)$cpu && "cpu" %in% types,
    gpu = "gpu" %in% types && !"cpu" %in% types,
    tensor = if (all(lengths(tensors) == 1)) paste0("tensor_", min(unlist(tensors))), failed = FALSE
  )
}

#' @param facts A list, from blas_facts().
#' @param type A string: `"double"` or `"float"`.
#' @param option Any R value: `ropencl.blas`.
#' @return One of `backends`. Where a product cannot run on that, C takes the portable kernels.
#' @noRd
choose_backend <- function(facts, type, option) {
  if (!identical(option, "auto")) {
    return(forced_backend(facts, option))
  }
  if (!is.null(facts$tensor)) {
    facts$tensor
  } else if (facts$cpu && type == "double") {
    "host"
  } else if (facts$gpu && !facts$failed && .Call(ffi_linalg_has_clblast)) {
    "clblast"
  } else {
    "portable"
  }
}

#' @param facts,option As for choose_backend().
#' @noRd
forced_backend <- function(facts, option) {
  option <- as_choice(option, "options(ropencl.blas)", c("auto", "portable", "clblast"))
  if (option == "clblast" && !.Call(ffi_linalg_has_clblast)) {
    fail(
      "device", "`options(ropencl.blas)` is \"clblast\", but that library does not open. Install ",
      "it (libclblast1 on Debian), or set ROPENCL_CLBLAST to its path."
    )
  }
  if (option == "clblast" && !facts$failed) "only_clblast" else "portable"
}

#' @param context A context. C code calls this.
#' @noRd
give_up_clblast <- function(context) {
  store <- held_by(context, "context")[[2]]
  store$blas$failed <- TRUE
}
