test_that("hist() counts as R does, and plots", {
  skip_without_fp64()
  withr::local_seed(21)
  values <- c(round(rnorm(900), 1), NA, Inf)
  options <- list(
    list(), list(breaks = "Scott"), list(breaks = "FD"), list(breaks = 30), list(right = FALSE),
    list(breaks = c(-9, -0.3, 0.1, 9)), list(breaks = function(x) c(min(x), 0, max(x)))
  )
  for (option in options) {
    run <- function(x) do.call(hist, c(quote(x), option, plot = FALSE))
    expect_equal(run(cl_array(values)), run(values), tolerance = 1e-15)
  }
  expect_refusal(hist(cl_array(values), 0:1), "argument", "breaks")
  withr::local_pdf(NULL)
  drawn <- hist(cl_array(values), main = "title", freq = FALSE)
  expect_equal(graphics::par("usr")[[4]], 1.04 * max(drawn$density))
})
