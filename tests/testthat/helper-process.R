# Runs `code` in a new R process that has ropencl attached and the functions of helper-device.R.
child_script <- function(code, result) {
  script <- tempfile(fileext = ".R")
  writeLines(c(
    "library(ropencl, warn.conflicts = FALSE)",
    deparse(call("source", normalizePath(testthat::test_path("helper-device.R")))),
    deparse(call("saveRDS", code, result))
  ), script)
  script
}

child_environment <- function(env) {
  c("current", R_TESTS = "", R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), env)
}

rscript <- file.path(R.home("bin"), "Rscript")

# Gives the code's value. `shell` is a command to run first, such as a ulimit.
in_child <- function(code, env = character(), shell = NULL, output = FALSE, timeout = 180) {
  result <- tempfile()
  command <- c(rscript, child_script(substitute(code), result))
  if (!is.null(shell)) command <- c("sh", "-c", paste(shell, "&& exec \"$0\" \"$1\""), command)
  run <- processx::run(
    command[[1]], command[-1],
    env = child_environment(env), timeout = timeout, error_on_status = FALSE,
    stderr_to_stdout = TRUE
  )
  if (!identical(run$status, 0L)) stop("The child ended with ", run$status, ":\n", run$stdout)
  if (output) {
    return(run$stdout)
  }
  # Oclgrind exits with 0 whatever it finds.
  if (grepl("\tKernel: ", run$stdout, useBytes = TRUE)) stop("Oclgrind reports:\n", run$stdout)
  readRDS(result)
}

# As in_child(), and presses Ctrl-C shortly after each time that the code prints "ready".
in_interrupted_child <- function(code) {
  result <- tempfile()
  child <- processx::process$new(
    rscript, child_script(substitute(code), result),
    env = child_environment(NULL), stdout = "|", stderr = "2>&1"
  )
  on.exit(child$kill())
  printed <- character()
  deadline <- Sys.time() + 180
  while (child$is_incomplete_output() && Sys.time() < deadline) {
    child$poll_io(1000)
    lines <- child$read_output_lines()
    printed <- c(printed, lines)
    if ("ready" %in% lines) {
      Sys.sleep(0.15)
      child$interrupt()
    }
  }
  child$wait(10000)
  if (!identical(child$get_exit_status(), 0L)) stop("The child failed: ", toString(printed))
  readRDS(result)
}

skip_unless_linux <- function() {
  testthat::skip_if_not(Sys.info()[["sysname"]] == "Linux", "needs Linux")
}

# Forked workers share tempdir().
own_folder <- function() {
  folder <- file.path(tempdir(), Sys.getpid())
  dir.create(folder, showWarnings = FALSE)
  folder
}

built_layer <- function(name) {
  testthat::skip_on_cran()
  skip_unless_linux()
  layer <- file.path(own_folder(), paste0(name, ".so"))
  if (!file.exists(layer)) {
    source <- testthat::test_path("fixtures", paste0(name, ".c"))
    processx::run("cc", c("-shared", "-fPIC", source, "-lm", "-o", layer))
  }
  layer
}

# The environment in which a child's driver has the faults of fixtures/layer.c.
faulty <- function(faults = "") {
  c(OPENCL_LAYERS = built_layer("layer"), ROPENCL_TEST_LAYER = faults)
}

# The environment in which a child sees two CPU devices of PoCL, and the given further drivers.
with_pocl <- function(others = character()) {
  testthat::skip_on_cran()
  testthat::skip_if_not(file.exists("/etc/OpenCL/vendors/pocl.icd"), "needs PoCL")
  folder <- tempfile()
  dir.create(folder)
  file.copy("/etc/OpenCL/vendors/pocl.icd", folder)
  for (i in seq_along(others)) writeLines(others[[i]], file.path(folder, paste0(i, ".icd")))
  # PoCL 4 renamed its driver from "pthread" to "cpu".
  name <- in_child(cl_info(cl_device("pocl"), "name"), c(OCL_ICD_VENDORS = folder))
  driver <- sub("-.*", "", name)
  c(OCL_ICD_VENDORS = folder, POCL_DEVICES = paste(driver, driver), ROPENCL_DEVICE = "")
}

oclgrind_driver <- "/usr/lib/oclgrind/liboclgrind-rt-icd.so"

# A driver to stand beside PoCL.
second_driver <- function() {
  paths <- c(oclgrind_driver, "/usr/local/nvidia/lib64/libnvidia-opencl.so.1")
  testthat::skip_if_not(any(file.exists(paths)), "needs Oclgrind or NVIDIA's driver")
  paths[file.exists(paths)][[1]]
}

without_driver <- function() {
  skip_unless_linux()
  folder <- tempfile()
  dir.create(folder)
  c(OCL_ICD_VENDORS = folder, OCL_ICD_FILENAMES = "")
}

# The environment in which a child's device takes SPIR-V. Debian 12's drivers do not, so
# ROPENCL_TEST_SPIRV may name a folder of .icd files for one that does.
with_spirv <- function() {
  testthat::skip_on_cran()
  folder <- Sys.getenv("ROPENCL_TEST_SPIRV")
  if (nzchar(folder)) {
    return(c(OCL_ICD_VENDORS = folder, ROPENCL_DEVICE = "", OPENCL_LAYERS = ""))
  }
  testthat::skip_if_not(cl_available() && length(cl_info(cl_device())$il_version), "no SPIR-V")
  character()
}
