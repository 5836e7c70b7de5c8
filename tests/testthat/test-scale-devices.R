test_that("workers take their host's devices in turn", {
  skip_without_device()
  seen <- in_child(env = with_pocl(), {
    cluster <- parallel::makeCluster(3)
    table <- cl_assign_devices(cluster)
    positions <- parallel::clusterEvalQ(cluster, {
      own <- ropencl::cl_devices(ropencl::cl_current())[[1]]
      Position(function(device) identical(device, own), ropencl::cl_devices())
    })
    refused <- caught(cl_assign_devices(cluster, type = "accelerator"))
    parallel::stopCluster(cluster)
    list(table = table, positions = unlist(positions), refused = refused)
  })
  expect_identical(names(seen$table), c("worker", "host", "device"))
  expect_identical(seen$positions, c(1L, 2L, 1L))
  expect_refusal(stop(seen$refused), "device", "Worker 1: Host", "accelerator")
})

test_that("arrays and sparse matrices move between platforms", {
  skip_without_device()
  m <- matrix(c(0.5, NA, 0, 4), 2, dimnames = list(c("a", "b"), NULL))
  seen <- in_child(env = with_pocl(second_driver()), {
    m <- matrix(c(0.5, NA, 0, 4), 2, dimnames = list(c("a", "b"), NULL))
    devices <- lapply(cl_platforms(), function(platform) cl_device(from = platform))
    lapply(list(devices, rev(devices)), function(pair) {
      here <- cl_array(m, "float", pair[[1]])
      there <- cl_array(here + here, context = pair[[2]])
      sparse <- cl_sparse(cl_sparse(m, "float", pair[[1]]), context = pair[[2]])
      list(
        sum = cl_collect(there + cl_array(m, "float", pair[[2]])), type = cl_type(there),
        sparse = as.matrix(sparse), source = cl_collect(here), mixed = caught(here + there)
      )
    })
  })
  expect_length(seen, 2)
  for (way in seen) {
    expect_identical(way[1:4], list(sum = 3 * m, type = "float", sparse = m, source = m))
    expect_refusal(stop(way$mixed), "argument", "different contexts")
  }
})
