# The package's own work is cut into short launches, and little of it outlasts a Ctrl-C.

# Gives jobs that are long enough for a device of two cores to cut, unless they are `small`. Each
# has its main kernel on a CPU, a delay for its work-groups, a call on arrays, and R's answer.
sliced_jobs <- function(small = FALSE) {
  set.seed(3)
  rows <- if (small) 40 else 520
  m <- matrix(sample(9, rows * 400, TRUE) + 0, rows)
  v <- sample(if (small) 3000 else 3e6)
  steps <- function(a) {
    for (i in 1:3000) a <- (a * 5L + i) %% 7L
    a
  }
  starts <- seq_len(if (small) 2 else 4000)
  x <- cl_array(m, "float")
  y <- cl_array(v)
  job <- function(kernel, delay, call, answer) {
    c(mget(c("kernel", "delay", "answer")), call = substitute(call), env = parent.frame())
  }
  list(
    product = job("block", 0.01, x %*% t(m), m %*% t(m)),
    symmetric = job("block", 0.01, tcrossprod(x), tcrossprod(m)),
    distances = job("block", 0.01, cl_dist(x, NULL, "manhattan"), as.matrix(dist(m, "manhattan"))),
    packed = job("block", 0.01, dist(x, "maximum"), dist(m, "maximum")),
    sort = job("scatter", 0.1, sort(y %% 256L), sort(v %% 256L)),
    scan = job("scan", 0.1, cumsum(y %% 2L), cumsum(v %% 2L)),
    mask = job("compress", 0.1, y[y > 5L], v[v > 5L]),
    sum = job("sweep", 0.025, sum(y %% 3L), sum(v %% 3L)),
    loops = job("map", 0.02, cl_function(steps)(cl_array(starts)), steps(starts))
  )
}

gives_answer <- function(job) {
  identical(as.double(cl_collect(eval(job$call, job$env))), as.double(job$answer))
}

test_that("work that is cut into slices gives R's results", {
  array_types_here()
  local_context()
  withr::local_preserve_seed()
  withr::local_options(ropencl.blas = "portable")
  jobs <- sliced_jobs(small = grepl("Oclgrind", cl_info(cl_device(), "name")))
  expect_identical(names(Filter(Negate(gives_answer), jobs)), character())
})

test_that("on a slow device no launch takes half a second", {
  env <- c(
    with_pocl()[c("OCL_ICD_VENDORS", "ROPENCL_DEVICE")], faulty(),
    POCL_MAX_PTHREAD_COUNT = "2", POCL_CPU_MAX_CU_COUNT = "2"
  )
  # The layer adds the delays and sums them, so the machine's load only makes the slices shorter.
  seen <- do.call(in_child, list(env = env, bquote({
    dyn.load(Sys.getenv("OPENCL_LAYERS"))
    vapply(.(call("function", formals(sliced_jobs), body(sliced_jobs)))(), function(job) {
      .C("slow_down", job$kernel, job$delay)
      is_right <- .(body(gives_answer))
      c(is_right, .C("report_delays", numeric(2))[[1]])
    }, c(is_right = 0, total = 0, longest = 0))
  })))
  expect_identical(names(which(seen["is_right", ] == 0)), character())
  expect_identical(names(which(seen["total", ] < 0.6)), character())
  expect_identical(names(which(seen["longest", ] > 0.5)), character())
})

test_that("the next call after Ctrl-C does not wait for the rest of the package's own work", {
  skip_on_cran()
  skip_without_fp64()
  skip_unless_linux()
  seen <- in_interrupted_child({
    is_gpu <- !"cpu" %in% cl_info(cl_device(), "type")
    sides <- c(40, c(9000, 30000)[[1 + is_gpu]])
    lengths <- c(2, c(1e6, 1e8)[[1 + is_gpu]])
    loop <- cl_function(function(a) {
      if (a > 0.5) for (i in 1:200000) a <- a * (3.7 - 3.7 * a)
      a
    })
    square <- function(n, type = "double") cl_compute(`dim<-`(cl_runif(n^2, type = type), c(n, n)))
    # Each takes a minute or more at its large size.
    jobs <- list(
      product = function(x) for (i in 1:100) cl_compute(x %*% x),
      floats = function(x) for (i in 1:100) cl_compute(x %*% x),
      solve = function(x) for (i in 1:100) solve(x, x[, 1]),
      distances = function(x) cl_compute(cl_dist(x, method = "minkowski", p = 3)),
      late_loops = function(x) cl_compute(loop(x)), summed_loops = function(x) sum(loop(x)),
      short_launches = function(x) for (i in 1:10000) cl_compute(lgamma(x))
    )
    input <- function(name, is_large) {
      if (grepl("loops|launches", name)) {
        cl_compute(cl_seq(0, 1, length.out = lengths[[1 + is_large]]))
      } else {
        square(sides[[1 + is_large]], c("double", "float")[[1 + (name == "floats")]])
      }
    }
    vapply(names(jobs), function(name) {
      jobs[[name]](input(name, FALSE))
      x <- input(name, TRUE)
      invisible(cl_read(cl_buffer(1L)))
      cl_finish()
      began <- Sys.time()
      cat("ready\n")
      was_stopped <- tryCatch(interrupt = function(condition) TRUE, {
        jobs[[name]](x)
        cl_finish()
        FALSE
      })
      cl_finish()
      if (was_stopped) as.double(Sys.time() - began, units = "secs") else NA
    }, 0)
  })
  # That leaves room for a busy machine, and for the driver to compile for the new size.
  expect_identical(names(which(is.na(seen) | seen > 8)), character())
})
