#' Report on this machine's OpenCL
#'
#' Prints the loader, the drivers, the devices and the default, and says what to do about anything
#' that is missing or broken. It runs nothing on a device.
#'
#' @return Invisibly, a list of the `loader`'s path, data frames of `platforms` and `devices`, the
#'   `default` device or `NULL`, and the `problems` found, as a character vector.
#' @examples
#' cl_sitrep()
#' @export
cl_sitrep <- function() {
  report <- inspect_installation()
  section <- function(title, lines) {
    if (length(lines)) writeLines(c(cli::style_bold(title), paste0("  ", lines)))
  }
  platforms <- report$platforms
  writeLines(cli::rule(paste("ropencl", utils::packageVersion("ropencl"), "on R", getRversion())))
  section("Loader", report$loader)
  section("Driver files", driver_files())
  section("Platforms", paste0(platforms$name, ": ", platforms$version, recycle0 = TRUE))
  section("Devices", paste0(
    seq_len(nrow(report$devices)), ". ", report$devices$name, " (", report$devices$type, ", ",
    format_bytes(report$devices$memory), base::ifelse(report$devices$fp64, ", fp64", ", no fp64"),
    ") on ", report$devices$platform, ", driver ", report$devices$driver_version,
    recycle0 = TRUE
  ))
  section("Default device", if (is.null(report$default)) "none" else format(report$default))
  section("Settings", settings_in_force())
  problems <- strwrap(paste(cli::symbol$cross, report$problems, recycle0 = TRUE), exdent = 2)
  section("Problems", if (length(problems)) problems else paste(cli::symbol$tick, "none"))
  invisible(report)
}

#' @rdname cl_device
#' @export
cl_available <- function() {
  tryCatch(is_live(cl_current()), error = function(error) FALSE)
}

#' Gather what cl_sitrep() reports, with each error as one of its problems
#' @noRd
inspect_installation <- function() {
  problems <- character()
  attempt <- function(code, otherwise, about = NULL) {
    tryCatch(code, ropencl_error = function(error) {
      problems <<- union(problems, paste0(about, conditionMessage(error)))
      otherwise
    })
  }
  platforms <- attempt(cl_platforms(), structure(list(), class = c("cl_platform_list", "list")))
  table <- as.data.frame(platforms)
  for (i in seq_along(platforms)) {
    about <- paste0("Platform \"", table$name[[i]], "\" is broken: reinstall or remove it. ")
    attempt(platform_devices(platforms[[i]]), NULL, about)
  }
  devices <- attempt(cl_devices(), device_list(list()))
  default <- attempt(first_device(cl_current()), NULL)
  list(
    loader = .Call(ffi_loader)$path, platforms = table, devices = as.data.frame(devices),
    default = default, problems = problems
  )
}

#' List the files that register drivers with the loader, each with the library it names
#' @noRd
driver_files <- function() {
  folder <- Sys.getenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")
  files <- list.files(folder, "\\.icd$", full.names = TRUE)
  files <- files[file.access(files, 4) == 0 & !dir.exists(files)]
  libraries <- vapply(files, function(file) c(readLines(file, 1, warn = FALSE), "")[[1]], "")
  paste0(files, ": ", valid_text(libraries), recycle0 = TRUE)
}

#' List the environment variables and options that are set, as `name = value`
#' @noRd
settings_in_force <- function() {
  variables <- Sys.getenv(c(
    "ROPENCL_DEVICE", "ROPENCL_LOADER", "ROPENCL_CLBLAST", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
    "OPENCL_LAYERS", "POCL_CACHE_DIR", "POCL_DEVICES", "POCL_MAX_PTHREAD_COUNT",
    "POCL_CPU_MAX_CU_COUNT", "CUDA_CACHE_PATH", "CUDA_VISIBLE_DEVICES"
  ))
  chosen <- options()[startsWith(names(options()), "ropencl.")]
  settings <- c(variables[nzchar(variables)], vapply(chosen, describe, ""))
  paste(names(settings), "=", settings, recycle0 = TRUE)
}
