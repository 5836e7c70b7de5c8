test_that("uses of one buffer keep the order of the R calls across queues", {
  skip_without_device()
  local_context()
  slow <- slow_kernel()
  add <- add_kernel()
  steps <- steps_for(0.05)
  unordered <- "out_of_order_exec_mode_enable" %in% cl_info(cl_device(), "queue_properties")
  one <- cl_queue(out_of_order = unordered)
  for (other in list(cl_queue(), one)) {
    x <- cl_buffer(10L)
    delay <- cl_buffer(0L)
    slow(x, steps, .queue = one)
    read_after_write <- add(x, x, cl_output(1), .queue = other)
    slow(delay, steps, .queue = one)
    late_reader <- add(x, delay, cl_output(1), .queue = one)
    cl_fill(x, 100, queue = other)
    expect_identical(c(read_after_write$out, late_reader$out, cl_read(x)), c(22L, 12L, 100L))
  }
})

test_that("random programs over several queues match a model in R", {
  skip_without_device()
  withr::local_seed(6)
  mix <- cl_kernel("
    kernel void mix3(global const int *a, global const int *b, global int *out) {
      size_t i = get_global_id(0);
      out[i] = (3 * a[i] + b[i] + 1) % 1009;
    }")
  queues <- list(NULL, cl_queue(), cl_queue())
  model <- replicate(5, sample(1000L, 4096, replace = TRUE), simplify = FALSE)
  buffers <- lapply(model, cl_buffer)
  for (step in seq_len(if (is_thorough()) 1500 else 200)) {
    at <- sample(5, 3, replace = TRUE)
    queue <- queues[[sample(3, 1)]]
    mix(buffers[[at[[1]]]], buffers[[at[[2]]]], buffers[[at[[3]]]], .queue = queue)
    model[[at[[3]]]] <- (3L * model[[at[[1]]]] + model[[at[[2]]]] + 1L) %% 1009L
  }
  expect_identical(lapply(buffers, cl_read), model)
})

test_that("bad requests for a queue are refused", {
  skip_without_device()
  expect_refusal(cl_queue(1), "argument", "`context`")
  expect_refusal(cl_queue(device = 9), "argument", "`device`")
  expect_refusal(cl_queue(profiling = "yes"), "argument", "`profiling`")
  expect_refusal(cl_queue(out_of_order = NA), "argument", "`out_of_order`")
})
