test_that("expressions run in turn in the caller's frame, after a warm-up", {
  order <- character()
  note <- function(what) order <<- c(order, what)
  timings <- cl_bench(a = note("a"), note("b"), times = 2, before = function() note("-"))
  expect_identical(order, rep(c("-", "a", "-", "b"), 3))
  expect_s3_class(timings, "data.frame")
  expect_named(timings, c("name", "median", "mean", "sd", "min", "runs", "outliers"))
  expect_identical(timings$name, c("a", "note(\"b\")"))
  expect_identical(timings$runs + timings$outliers, c(2L, 2L))
})

test_that("expressions that are passed on see their own variables", {
  wrapper <- function(...) {
    count <- 100
    cl_bench(..., times = 2)
  }
  count <- 0
  wrapper(count <- count + 1)
  expect_identical(count, 3)
})

test_that("times are in seconds, and rates follow from the median", {
  timings <- cl_bench(nap = Sys.sleep(0.02), b = 1, times = 3, bytes = 2e9, operations = c(b = 1e9))
  expect_gte(timings$min[[1]], 0.019)
  expect_equal(timings$gb_per_s, 2 / timings$median)
  expect_equal(timings$gflop_per_s, c(NA, 1 / timings$median[[2]]))
})

test_that("slow outliers are set aside and counted", {
  usual <- c(10, 11, 12, 13, 14, 9, 12, 11)
  expect_equal(summarise_times(c(usual, 100)), data.frame(
    median = median(usual), mean = mean(usual), sd = sd(usual), min = 9, runs = 8L, outliers = 1L
  ))
  expect_identical(summarise_times(c(rep(1, 9), 1.01))$outliers, 0L)
  expect_identical(summarise_times(3)$median, 3)
})

test_that("a timing includes queued work, in any context", {
  skip_without_device()
  slow <- slow_kernel(context = cl_context(profiling = TRUE))
  steps <- steps_for(0.05)
  event <- NULL
  timings <- cl_bench(event <- slow(0L, steps), times = 1)
  expect_gte(timings$median, cl_profile(event)[["elapsed"]])
})

test_that("timings print in a fitting unit, and plot", {
  timings <- cl_bench(first = 1, second = 2, times = 1)
  timings[c("median", "min", "outliers")] <- list(c(0.0021, 0.5), 0.002, 1:2)
  printed <- capture.output(timings)
  for (text in c("2.1 ms", "500 ms", "3 of 5 runs set aside")) {
    expect_match(printed, text, all = FALSE)
  }
  withr::local_pdf(withr::local_tempfile())
  plot(timings, main = "title")
  expect_gte(par("usr")[[2]], 500)
})

test_that("bad requests for a benchmark are refused", {
  expect_refusal(cl_bench(), "argument", "`...`")
  expect_refusal(cl_bench(1, times = 0), "argument", "`times`")
  expect_refusal(cl_bench(1, before = 1), "argument", "`before`")
  for (bad in list(-1, 1:3, "1", c(other = 1))) {
    expect_refusal(cl_bench(a = 1, b = 2, bytes = bad), "argument", "`bytes`")
  }
})
