for (job in dir(system.file("examples", package = "ropencl"), full.names = TRUE)) {
  test_that(paste("the job", basename(job), "agrees with base R"), {
    skip_without_device()
    skip_on_cran()
    skip_if_not_installed("Matrix")
    run <- processx::run(
      rscript, job, env = child_environment(NULL), error_on_status = FALSE, stderr_to_stdout = TRUE
    )
    expect_identical(run$status, 0L, info = run$stdout)
    expect_match(run$stdout, "Agrees with base R.", fixed = TRUE)
  })
}
