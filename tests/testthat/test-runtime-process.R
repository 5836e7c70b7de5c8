test_that("loading touches no driver and loads no other package", {
  skip_unless_linux()
  seen <- in_child(list(maps = readLines("/proc/self/maps"), loaded = loadedNamespaces()))
  expect_true(any(grepl("ropencl.so", seen$maps, fixed = TRUE)))
  expect_false(any(grepl("libOpenCL|libpocl|libnvidia", seen$maps)))
  expect_false("cli" %in% seen$loaded)
})

test_that("without a driver or a loader, nothing is available and errors say what to do", {
  for (env in list(without_driver(), c(ROPENCL_LOADER = "/no/such/loader.so"))) {
    seen <- in_child(env = env, list(
      available = cl_available(), counts = c(length(cl_platforms()), length(cl_devices())),
      table = as.data.frame(cl_devices()), error = caught(cl_buffer(1:3)),
      printed = capture.output(cl_devices(), cl_platforms(), cl_sitrep())
    ))
    advice <- if (length(env) == 1) "ROPENCL_LOADER" else "POCL_CACHE_DIR"
    expect_false(seen$available)
    expect_identical(seen$counts, c(0L, 0L))
    expect_identical(nrow(seen$table), 0L)
    expect_refusal(stop(seen$error), "device", advice)
    expect_match(seen$printed, advice, all = FALSE)
  }
})

test_that("a library that is no OpenCL loader is refused", {
  skip_unless_linux()
  error <- in_child(caught(cl_device()), c(ROPENCL_LOADER = "libm.so.6"))
  expect_refusal(stop(error), "device", "lacks clBuildProgram")
})

test_that("a forked child gets an error, and the parent goes on", {
  skip_without_device()
  skip_on_os("windows")
  seen <- in_child({
    buffer <- cl_buffer(1:3)
    add <- add_kernel()
    children <- parallel::mclapply(1:2, mc.cores = 2, function(i) {
      errors <- list(
        caught(cl_read(buffer)), caught(add(1L, 1L, 1L)), caught(cl_context()), caught(cl_buffer(1))
      )
      rm(buffer, add, envir = globalenv())
      gc()
      list(errors = errors, available = cl_available())
    })
    list(child = children[[2]], sum = add(buffer, buffer, cl_output(3))$out)
  })
  for (error in seen$child$errors) expect_refusal(stop(error), "state", "socket workers")
  expect_false(seen$child$available)
  expect_identical(seen$sum, c(2L, 4L, 6L))
})

test_that("children that fork before any discovery can use a device", {
  skip_without_device()
  skip_on_os(c("windows", "mac"))
  values <- in_child(parallel::mclapply(1:2, function(i) cl_read(cl_buffer(i)), mc.cores = 2))
  expect_identical(values, list(1L, 2L))
})

test_that("R's signal handlers survive discovery", {
  skip_without_device()
  skip_unless_linux()
  masks <- in_child({
    handled <- function() {
      mask <- grep("^SigCgt", readLines("/proc/self/status"), value = TRUE)
      as.logical(intToBits(strtoi(substring(mask, nchar(mask) - 6), 16L)))[1:28]
    }
    before <- handled()
    add_kernel()(1L, 1L, 1L)$out
    list(before = before, after = handled())
  })
  sigfpe <- 8
  expect_identical(masks$after[-sigfpe], masks$before[-sigfpe])
})

test_that("Ctrl-C ends each kind of wait while the kernel still runs, and R goes on", {
  skip_without_device()
  skip_on_cran()
  seen <- in_interrupted_child({
    slow <- slow_kernel()
    divide <- cl_kernel("kernel void f(global int *x, int by) { x[0] = 7 / by; x[1] = 5; }")
    steps <- steps_for(6)
    large <- cl_buffer(integer(1e6))
    waits <- expression(
      cl_wait(event), cl_finish(), cl_read(large), cl_read(large, n = 1),
      cl_write(large, rep(9L, 1e6)), for (i in 1:1e5) slow(large, 0, .global = 1)
    )
    event <- slow(large, steps, .global = 1)
    outcomes <- vapply(waits, function(wait) {
      writeLines("ready")
      flush(stdout())
      tryCatch(format(eval(wait)), interrupt = function(condition) "interrupted")
    }, "")
    running <- cl_info(event, "command_execution_status") != "complete"
    list(
      outcomes = outcomes, running = running, values = cl_read(large),
      after_division = divide(cl_output(2), 0, .global = 1)$x[[2]]
    )
  })
  expect_identical(seen$outcomes, rep("interrupted", 6))
  expect_true(seen$running)
  expect_gte(seen$values[[1]], 1L)
  expect_identical(seen$values[-1], integer(1e6 - 1))
  expect_identical(seen$after_division, 5L)
})

test_that("Ctrl-C ends the wait for a build", {
  skip_without_device()
  skip_on_cran()
  seen <- in_interrupted_child({
    cl_current()
    # The macros spell out 200,000 statements, which no driver's cache has seen.
    source <- c(
      paste0("#define A0 x[x[0] & 7] += ", sample.int(1e9, 1), ";"),
      paste0("#define A", 1:5, strrep(paste0(" A", 0:4), 10)),
      "kernel void f(global int *x) { A5 A5 nonsense }"
    )
    writeLines("ready")
    flush(stdout())
    outcome <- tryCatch(cl_program(source), interrupt = function(condition) "interrupted")
    list(outcome, add_kernel()(1L, 2L, 0L)$out)
  })
  expect_identical(seen, list("interrupted", 3L))
})

test_that("R quits cleanly during a first launch, and despite a kernel that never ends", {
  skip_without_device()
  skip_on_cran()
  for (i in 1:4) {
    expect_true(in_child({
      cl_kernel(paste("kernel void f(global int *x) { x[0] =", sample.int(1e9, 1), "; }"))(0L)
      TRUE
    }))
  }
  expect_true(in_child(timeout = 60, {
    slow_kernel()(0L, steps_for(600))
    TRUE
  }))
})

test_that("finalizers still work after the package is unloaded", {
  skip_without_device()
  expect_true(in_child({
    buffer <- cl_buffer(1:3)
    path <- getLoadedDLLs()$ropencl[["path"]]
    unloadNamespace("ropencl")
    dyn.unload(path)
    rm(buffer)
    gc()
    TRUE
  }))
})

test_that("under R CMD check, PoCL keeps to two threads and to the temporary directory", {
  home <- withr::local_tempdir()
  env <- c(
    with_pocl()["OCL_ICD_VENDORS"],
    `_R_CHECK_PACKAGE_NAME_` = "user", HOME = home, XDG_CACHE_HOME = home, POCL_CACHE_DIR = ""
  )
  units <- in_child(env = env, {
    add_kernel()(1L, 1L, 1L)$out
    cl_info(cl_device(), "max_compute_units")
  })
  expect_lte(units, 2)
  expect_identical(list.files(home, recursive = TRUE, all.files = TRUE), character())
})

test_that("the oclgrind command finds a kernel's fault, on the user's line", {
  skip_without_device()
  skip_on_cran()
  skip_if_not(nzchar(Sys.which("oclgrind")), "needs Oclgrind")
  shell <- "exec oclgrind --data-races \"$0\" \"$1\""
  printed <- in_child(shell = shell, env = c(ROPENCL_DEVICE = ""), output = TRUE, {
    cl_release(cl_buffer(1:65))
    cl_kernel(c("kernel void f(global int *x) {", "  x[64] = 1;", "}"))(1:64, .global = 1)$x
    cat("line", caught(cl_program(c("", "", "slip;")))$line)
  })
  for (text in c("Invalid write", "At line 2", "x[64] = 1", "line 3")) {
    expect_match(printed, text, fixed = TRUE)
  }
})

test_that("a join's threads keep the DLL mapped, and start again in a forked child", {
  skip_unless_linux()
  skip_if(length(parallel::mcaffinity()) < 2)
  seen <- in_child({
    threads_started <- function() {
      before <- length(dir("/proc/self/task"))
      ropencl:::joined_alike(list(numeric(1e6), numeric(1e6)))
      length(dir("/proc/self/task")) - before
    }
    parent <- threads_started()
    child <- parallel::mccollect(parallel::mcparallel(threads_started()))[[1]]
    path <- getLoadedDLLs()$ropencl[["path"]]
    dyn.unload(path)
    mapped <- any(endsWith(readLines("/proc/self/maps"), basename(path)))
    list(parent = parent, child = child, mapped = mapped)
  })
  expect_gt(seen$parent, 0)
  expect_identical(seen$child, seen$parent)
  expect_true(seen$mapped)
})
