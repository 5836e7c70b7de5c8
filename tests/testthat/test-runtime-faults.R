routine_pattern <- paste0(
  "cl(Build|Compile|Create|Enqueue|Finish|Flush|Get|Link|Release|Retain|Set|Wait)", "[A-Za-z]*"
)

wrapped_routines <- function() {
  source <- readLines(test_path("fixtures", "nth_call.c"))
  unlist(regmatches(source, gregexpr(paste0(routine_pattern, "(?=,)"), source, perl = TRUE)))
}

# Runs a typical job once for each OpenCL call that it makes, with that call failing. That takes
# hundreds of contexts, which are quick to make only on PoCL; the layer gives it a GPU's paths.
fail_each_call <- function(status, faults, job = "typical", routines = wrapped_routines()) {
  env <- c(
    with_pocl()[c("OCL_ICD_VENDORS", "ROPENCL_DEVICE")],
    OPENCL_LAYERS = paste(built_layer("layer"), built_layer("nth_call"), sep = ":"),
    ROPENCL_TEST_LAYER = faults, FAILURE = status, ROUTINES = toString(routines), JOB = job
  )
  in_child(env = env, timeout = 600, {
    dyn.load(sub(".*:", "", Sys.getenv("OPENCL_LAYERS")))
    device <- cl_device()
    typical <- function(context) {
      add <- add_kernel(context = context)
      large <- cl_buffer(1:20000, context = context)
      zeros <- cl_buffer(length = 2e6, type = "int", context = context)
      cl_copy(large, cl_fill(zeros, 3, start = 20001), queue = cl_queue(context))
      event <- add(zeros, large, cl_output(20000))
      cl_profile(event)
      identical(c(event$out, cl_read(zeros, 20001, 1)), c(2L * 1:20000, 3L))
    }
    routine <- "clLinkProgram"
    saved <- NULL
    unusual <- function(context) {
      # A link is slow in a new context, so it is made again only while its own calls may fail.
      if (grepl("Program|Retain", routine)) {
        saved <<- cl_save_program(cl_link(cl_compile(context = context, "
          kernel void f(read_only image2d_t from, sampler_t s, global int *x) {
            *x = read_imagei(from, s, (int2)(1, 1)).x;
          }")))
      }
      kernel <- cl_kernel(cl_load_program(saved, context))
      image <- cl_image(diag(2), "int", context = context)
      cl_copy(cl_image(matrix(1:4, 2), context = context), image)
      whole <- cl_copy(image, cl_buffer(integer(4), context = context))
      go <- cl_user_event(context)
      cl_barrier(after = go)
      kernel(image, cl_sampler(context = context), cl_sub_buffer(whole, n = 1))
      read <- cl_read_async(whole)
      cl_complete(go)
      identical(c(read$values, cl_read_rect(whole, 1:2, dim = c(2, 2))), c(4L, 2:4, 4L, 3L))
    }
    job <- function() {
      context <- cl_context(device, profiling = TRUE)
      on.exit({
        caught(cl_finish(context))
        cl_release(context)
      })
      list(typical = typical, unusual = unusual)[[Sys.getenv("JOB")]](context)
    }
    stopifnot(job())
    rows <- list()
    for (routine in strsplit(Sys.getenv("ROUTINES"), ", ")[[1]]) {
      # A wait polls any number of times.
      for (n in seq_len(c(1000, 40)[[1 + (routine == "clGetEventInfo")]])) {
        .C("fail_call", routine, n, as.integer(Sys.getenv("FAILURE")))
        outcome <- caught(job())
        if (.C("report", "", 0L)[[1]] == "") break
        rows[[length(rows) + 1]] <- data.frame(
          routine = routine, right = isTRUE(outcome), classed = inherits(outcome, "ropencl_error"),
          named = is.list(outcome) && identical(outcome$routine, routine)
        )
      }
    }
    .C("fail_call", "", 0L, 0L)
    works <- job()
    gc()
    list(runs = do.call(rbind, rows), works = works, alive = .C("report", "", 0L)[[2]])
  })
}

test_that("whichever call fails, the job is right or a classed error, and nothing leaks", {
  skip_without_device()
  # The package may get past these: clean-up, calls that it repeats, and a device that it passes by.
  survivable <- "Release|Finish|Flush|Callback|GetEventInfo|GetDevice|GetPlatform|WaitForEvents"
  for (faults in c("", "nvidia")) {
    seen <- fail_each_call("-5", faults)
    runs <- seen$runs
    expect_gt(nrow(runs), 100)
    expect_identical(runs$routine[!runs$right & !runs$classed], character())
    must_fail <- !grepl(survivable, runs$routine) & runs$routine != "clCreateBuffer"
    # Pinned memory, for staging and for small reads, is unmapped as clean-up when the context goes.
    clean_up <- rep("clEnqueueUnmapMemObject", 2 * (faults == "nvidia"))
    expect_identical(runs$routine[must_fail & !runs$named], clean_up)
    expect_identical(seen[c("works", "alive")], list(works = TRUE, alive = 0L))
  }
})

test_that("so it is with images, links, binaries, sub-buffers and user events", {
  skip_without_device()
  pattern <- "Image|Sampler|Compile|Link|Binary|Sub|User|Barrier|Rect|Retain|Read|clFlush"
  seen <- fail_each_call("-5", "", "unusual", grep(pattern, wrapped_routines(), value = TRUE))
  runs <- seen$runs
  expect_gte(length(unique(runs$routine)), 17)
  expect_identical(runs$routine[!runs$right & !runs$classed], character())
  must_fail <- !grepl("Release|Flush|clCreateImage", runs$routine)
  expect_identical(runs$routine[must_fail & !runs$named], character())
  expect_identical(seen[c("works", "alive")], list(works = TRUE, alive = 0L))
})

test_that("a command that runs out of memory once is tried again", {
  skip_without_device()
  seen <- fail_each_call("-4", "nvidia")
  runs <- seen$runs
  retried <- grepl("Enqueue(NDRange|Read|Write|Fill|Copy|Map)", runs$routine)
  expect_gt(sum(retried), 5)
  expect_true(all(runs$right[retried]))
  expect_identical(runs$routine[!runs$right & !runs$classed], character())
  expect_identical(seen$alive, 0L)
})

test_that("the layer wraps every routine that the package calls", {
  skip_unless_linux()
  library <- readBin(getLoadedDLLs()$ropencl[["path"]], "raw", 1e8)
  called <- grepRaw(routine_pattern, library, value = TRUE, all = TRUE)
  expect_setequal(vapply(called, rawToChar, ""), wrapped_routines())
})

test_that("the C layer keeps what it allocates under gctorture()", {
  skip_without_fp64()
  skip_on_cran()
  context <- local_context(profiling = TRUE)
  kernel <- cl_kernel("
    kernel void f(global const double *a, float2 s, global double *out, local int *unused) {
      out[get_global_id(0)] = a[get_global_id(0)] + s.x;
    }")
  program <- cl_info(kernel, "program")
  device <- cl_device()
  m <- matrix(1:4 + 0, 2, dimnames = list(1:2, 3:4))
  output <- cl_output(c(2, 2))
  scratch <- cl_local(1)
  buffer <- cl_buffer(m)
  stored <- buildKernel(context, "kernel void g(global double *x, int n) { *x = n; }", "g", buffer)
  dormant <- lapply(1:300, function(i) stored(buffer, 1, .queue = cl_queue()))[[300]]
  signature <- kernel_signature(kernel)
  by_struct <- cl_kernel("typedef struct { int a; } s; kernel void h(s p, global s *q) { *q = p; }")
  side <- box_side(buffer, NULL, NULL, c(2, 2), "x")
  object <- cl_compile("kernel void k(global int *x) { *x = 1; }")
  tortured <- function(code) {
    gctorture(TRUE)
    on.exit(gctorture(FALSE))
    code
  }
  seen <- tortured(list(
    value = (event <- kernel(m, 1:2, m, scratch))$out, output = kernel(m, 1:2, output, scratch)$out,
    revived = dormant$x, times = cl_profile(event), memory = cl_memory(context),
    read = cl_read(cl_copy(cl_fill(cl_buffer(1:2e4, "float"), 2), cl_buffer(1:2e4, "float"))),
    stored = .Call(ffi_kernel_store, stored, 2, 5),
    launched = .Call(ffi_launch_stored, stored, 1, NULL, NULL),
    binaries = .Call(ffi_query, program, "program", 0L, "binaries", 1L),
    context = .Call(ffi_context_new, list(device), FALSE), loader = .Call(ffi_loader),
    devices = .Call(ffi_devices, .Call(ffi_platforms)[[1]], "all"),
    kernel = .Call(ffi_kernel_bind, .Call(ffi_kernel_new, program, "f"), signature),
    program = .Call(ffi_program_new, context, "", list(1)),
    struct = by_struct(as.raw(1:4), raw(4)), part = cl_sub_buffer(buffer, n = 1),
    async = cl_read_async(buffer, 2), go = cl_complete(cl_user_event(context)),
    marker = cl_marker(), box = .Call(ffi_box_gather, side, c(1, 2, 1), NULL),
    coded = .Call(ffi_decode, .Call(ffi_encode, 1:2, "short", ""), "short", "", NULL),
    linked = .Call(ffi_program_link, context, list(object), "", list(kind = "linked")),
    layout = .Call(ffi_buffer_layout, buffer), error = caught(cl_read(buffer, 0))
  ))
  expect_identical(seen[c("value", "output")], list(value = m + 1, output = unname(m) + 1))
  expect_true(identical(seen$revived, buffer))
  expect_identical(seen$read, rep(2, 2e4))
  expect_identical(list(seen$struct$q, seen$async$values), list(as.raw(1:4), c(2, 3, 4)))
  expect_identical(list(cl_read(seen$box), cl_read(seen$part), seen$coded), list(c(5, 3), 5, 1:2))
  expect_identical(cl_info(seen$linked$program, "kernel_names"), "k")
  expect_identical(cl_read(buffer), c(5, 2, 3, 4))
  expect_identical(seen$binaries, cl_info(program, "binaries"))
  expect_identical(cl_read(cl_buffer(1L, context = seen$context)), 1L)
  expect_identical(cl_info(seen$kernel, "function_name"), "f")
  expect_named(seen$memory$handles, names(cl_memory()$handles))
  expect_refusal(stop(seen$error), "argument", "`start`")
})
