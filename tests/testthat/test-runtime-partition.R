test_that("sub-devices compute, and know their parent", {
  seen <- in_child(env = c(with_pocl(), POCL_MAX_PTHREAD_COUNT = 4, POCL_CPU_MAX_CU_COUNT = 4), {
    device <- cl_device()
    halves <- cl_sub_devices(units = 2)
    uneven <- cl_sub_devices(device, counts = c(1, 3))
    units <- function(devices) vapply(devices, cl_info, 0, "max_compute_units")
    sum_on <- function(part) with_cl(part, add_kernel()(1:100, 1:100, cl_output(100))$out)
    both <- cl_context(halves)
    add <- add_kernel(context = both)
    x <- cl_buffer(1:3, context = both)
    for (half in 1:2) add(x, x, x, .queue = cl_queue(both, half))
    stopifnot(identical(cl_devices(both), halves))
    list(
      units = c(units(halves), units(uneven)), sums = lapply(c(halves, uneven), sum_on),
      shared = cl_read(x), parent = identical(cl_info(halves[[2]], "parent_device"), device),
      same = identical(cl_sub_devices(units = 2), halves), listed = length(cl_devices()),
      errors = list(
        caught(cl_sub_devices(units = 5)), caught(cl_sub_devices(counts = c(2, 3))),
        caught(cl_sub_devices()), caught(cl_sub_devices(affinity = "numa"))
      )
    )
  })
  expect_identical(seen$units, c(2, 2, 1, 3))
  expect_identical(seen$sums, rep(list(2L * 1:100), 4))
  expect_identical(seen$shared, 4L * 1:3)
  expect_identical(list(seen$parent, seen$same, seen$listed), list(TRUE, TRUE, 2L))
  expect_refusal(stop(seen$errors[[1]]), "argument", "`units`", "to 4")
  expect_refusal(stop(seen$errors[[2]]), "argument", "`counts`", "at most 4")
  expect_refusal(stop(seen$errors[[3]]), "argument", "one of")
  expect_refusal(stop(seen$errors[[4]]), "device", "`affinity`", "`units`")
})
