test_that("random transfers on every route match a model in R", {
  skip_without_fp64()
  withr::local_seed(4)
  queues <- list(NULL, cl_queue())
  for (route in c("mapped", "staged")) {
    for (type in c("double", "float3", "short", "ulong2")) {
      withr::local_options(ropencl.transfer = route, ropencl.threads = sample(2, 1))
      width <- switch(type, float3 = 3, ulong2 = 2, 1)
      n <- 700001
      model <- as.double(sample(1000, n * width, replace = TRUE))
      buffer <- cl_buffer(model, type)
      for (step in 1:12) {
        count <- sample(c(0, 1, 997, 8193, 300007, n), 1)
        start <- sample.int(n - count + 1, 2, replace = TRUE)
        at <- lapply(start, function(first) (first - 1) * width + seq_len(count * width))
        queue <- queues[[sample(2, 1)]]
        if (step %% 3 == 0) {
          model[at[[1]]] <- values <- sample(1000, count * width, replace = TRUE)
          cl_write(buffer, values, start[[1]], queue)
        } else if (step %% 3 == 1) {
          model[at[[1]]] <- value <- sample(1000, width)
          cl_fill(buffer, value, queue, start[[1]], count)
        } else {
          model[at[[1]]] <- model[at[[2]]]
          cl_copy(buffer, buffer, queue, start[[2]], start[[1]], count)
        }
        read <- cl_read(buffer, start[[2]], count, queues[[sample(2, 1)]])
        expect_true(identical(as.double(read), model[at[[2]]]), info = paste(route, type, step))
      }
      expect_true(identical(as.double(buffer), model), info = paste(route, type))
    }
  }
})

test_that("transfers longer than all the staging slots, and than one span, arrive whole", {
  skip_without_fp64()
  skip_on_cran()
  x <- sqrt(seq_len(34e6 + 1))
  for (route in c("mapped", "staged")) {
    withr::local_options(ropencl.transfer = route)
    expect_true(identical(cl_read(cl_buffer(x)), x))
    expect_refusal(cl_buffer(c(numeric(34e6), 0.5), "int"), "argument", "position 34000001")
  }
})

test_that("a write with a value that does not fit changes nothing, and names the first", {
  skip_without_device()
  for (route in c("mapped", "staged")) {
    for (n in c(10, 3e6)) {
      withr::local_options(ropencl.transfer = route)
      buffer <- cl_buffer(seq_len(n))
      x <- replace(numeric(n), c(n - 1, 0.6 * n + 1), 0.5)
      expect_refusal(cl_write(buffer, x), "argument", paste("position", 0.6 * n + 1))
      expect_true(identical(cl_read(buffer), seq_len(n)))
    }
  }
})

test_that("ALTREP vectors work, and stay compact", {
  skip_without_fp64()
  for (route in c("mapped", "staged")) {
    withr::local_options(ropencl.transfer = route)
    x <- 1:3000000
    doubles <- 3e9:(3e9 + 999999)
    expect_true(identical(cl_read(cl_buffer(x, "float3")), seq(1, 3e6, by = 1)))
    expect_true(identical(cl_read(cl_buffer(doubles)), 3e9 + 0:999999))
    expect_output(.Internal(inspect(x)), "compact")
    expect_output(.Internal(inspect(doubles)), "compact")
    expect_refusal(cl_buffer(-1000000:1000000 + 0L, "short"), "argument", "position 1")
    expect_refusal(cl_buffer(1000000:-1, "uint"), "argument", "position 1000002")
  }
  expect_identical(cl_read(cl_buffer(sort(c(3, 1, 2)))), c(1, 2, 3))
})

test_that("a transfer holds no second copy on the host", {
  skip_without_fp64()
  skip_on_cran()
  skip_unless_linux()
  growth <- in_child({
    peak <- function() {
      as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1e3
    }
    x <- runif(4e7)
    buffer <- cl_write(cl_buffer(length = 4e7, type = "float"), x[1:1e5])
    cl_finish()
    before <- peak()
    cl_write(buffer, x)
    cl_write(buffer, 1:4e7)
    written <- peak()
    y <- cl_read(buffer)
    c(written - before, peak() - written)
  })
  expect_lt(growth[[1]], 60)
  expect_lt(growth[[2]], 320 + 60)
})

test_that("ropencl.threads caps the threads", {
  skip_without_device()
  skip_unless_linux()
  added <- in_child({
    threads <- function() length(list.files("/proc/self/task"))
    x <- as.raw(rep(1, 2e7))
    options(ropencl.threads = 1)
    cl_read(cl_buffer(x))
    before <- threads()
    options(ropencl.threads = 2)
    cl_read(cl_buffer(x))
    threads() - before
  })
  expect_identical(added, min(parallel::detectCores(), 2L) - 1L)
  withr::local_options(ropencl.threads = 0)
  expect_refusal(cl_buffer(1:1e5), "argument", "ropencl.threads")
})

test_that("sizes past 2^31 elements work", {
  skip_without_device()
  skip_on_cran()
  n <- 2^31 + 4096
  skip_if(cl_info(cl_device(), "max_mem_alloc_size") < n, "needs a buffer past 2 GB")
  local_context()
  x <- raw(n)
  x[c(1, 2^31 + 1, n)] <- as.raw(1:3)
  buffer <- cl_buffer(x)
  rm(x)
  expect_identical(length(buffer), n)
  cl_kernel("kernel void f(global uchar *x) { x[get_global_id(0)] += 10; }")(buffer)
  cl_write(buffer, 99, start = n - 1)
  expect_identical(cl_read(buffer, n - 2), as.raw(c(10, 99, 13)))
  x <- cl_read(buffer)
  expect_identical(x[c(1, 2, 2^31, 2^31 + 1, n)], as.raw(c(11, 10, 10, 12, 13)))
  rm(x)
  cl_fill(buffer, 7, start = 2)
  expect_identical(c(cl_read(buffer, n = 2), cl_read(buffer, n)), as.raw(c(11, 7, 7)))
})

test_that("fills and copies land in the right place past 2^31 and 2^32 elements", {
  skip_without_device()
  skip_on_cran()
  n <- 2^32 + 20001
  skip_if(cl_info(cl_device(), "max_mem_alloc_size") < n, "needs a buffer past 4 GB")
  local_context()
  buffer <- cl_buffer(length = n, type = "uchar")
  for (start in c(2^31, 2^32) + 2) {
    cl_fill(buffer, 7, start = start, n = 9001)
    cl_fill(buffer, 8, start = start + 1, n = 1)
    cl_copy(buffer, buffer, from_start = start, to_start = start + 9002, n = 3)
    expected <- c(0, 7, 8, rep(7, 8999), 0, 7, 8, 7, 0)
    expect_equal(cl_read(buffer, start - 1, 9007), expected)
  }
  expect_identical(cl_read(buffer, n = 10000), integer(10000))
  cl_fill(buffer, 1)
  expect_identical(vapply(c(1, 2^31 + 5, n), function(at) cl_read(buffer, at, 1), 0L), rep(1L, 3))
})

test_that("one value fills every component of an element", {
  skip_without_device()
  expect_identical(cl_read(cl_fill(cl_buffer(1:6, "int3"), NA)), rep(NA_integer_, 6))
  expect_identical(cl_read(cl_fill(cl_buffer(1:32, "ulong16"), 1:16)), as.double(rep(1:16, 2)))
})

test_that("bad ranges and operands are refused, and nothing is lost", {
  skip_without_device()
  buffer <- cl_buffer(1:5)
  for (bad in list(0, -1, 1.5, NA, 7, "1", 1:2, NULL)) {
    expect_refusal(cl_read(buffer, bad), "argument", "`start`")
    expect_refusal(cl_write(buffer, 0L, bad), "argument", "`start`")
  }
  for (bad in list(-1, 1.5, NA, 6, 2^53)) {
    expect_refusal(cl_read(buffer, n = bad), "argument", "`n`")
    expect_refusal(cl_fill(buffer, 0, n = bad), "argument", "`n`")
  }
  expect_refusal(cl_write(buffer, 1:2, 5), "argument", "`x`", "past the end")
  for (bad in list(1:2, 0.5, "a", NULL)) expect_refusal(cl_fill(buffer, bad), "argument", "`value`")
  expect_refusal(cl_copy(cl_buffer(1:6), buffer), "argument", "`to`")
  expect_refusal(cl_copy(cl_buffer(1:5, "float"), buffer), "argument", "`float`", "`int`")
  other <- cl_context()
  expect_refusal(cl_copy(cl_buffer(1L, context = other), buffer), "argument", "another context")
  expect_refusal(cl_read(buffer, queue = cl_queue(other)), "argument", "`queue`")
  expect_refusal(cl_read(1:5), "argument", "`buffer`")
  expect_refusal(cl_write(buffer), "argument", "`x`")
  expect_identical(cl_read(buffer), 1:5)
})

test_that("a read that does not wait gives the values of its moment", {
  skip_without_device()
  for (n in c(0, 5, 1e5, 2e5, 1.5e5, 2e4)) {
    buffer <- cl_buffer(seq_len(n), "float")
    read <- cl_read_async(buffer, queue = cl_queue())
    cl_fill(buffer, 0)
    cl_release(buffer)
    expect_identical(as.list(read), list(values = as.double(seq_len(n))))
    expect_identical(read$values, as.double(seq_len(n)))
  }
  buffer <- cl_buffer(c(1, 2, 2.5), "float")
  expect_identical(cl_read_async(buffer, 2, 1, as = "integer")$values, 2L)
  unfit <- cl_read_async(buffer, 2, as = "integer")
  for (i in 1:2) expect_refusal(unfit$values, "argument", "2.5")
  go <- cl_user_event()
  read <- cl_read_async(cl_buffer(1:1e5), after = go)
  expect_false(cl_done(read))
  cl_complete(go)
  expect_identical(read$values, 1:1e5)
})
