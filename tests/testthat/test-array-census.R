# These see the class attribute itself. `is.na<-` and log() are given what R should have refused.
census_exceptions <- c(
  "attr.all.equal", "attributes", "class", "data.class", "deparse", "deparse1", "is.object",
  "is.vector", "isa", "isS4", "oldClass", "is.na<-", "log", "logb"
)

# poly() drops the names of anything with a class, and isoreg() of nothing gives stray memory.
# ifelse() has the type of its branches, even if it takes neither.
census_exceptions_for <- list(named = c("poly", "polym"), empty = c("ifelse", "isoreg"))

test_that("the functions of base and stats give R's answer", {
  skip_without_fp64()
  skip_on_cran()
  withr::local_preserve_seed()
  withr::local_pdf(NULL)
  functions <- scan(test_path("fixtures", "census.txt"), "", quote = "", quiet = TRUE)
  functions <- Filter(exists, setdiff(functions, census_exceptions))
  for (k in seq_along(census_data)) {
    chosen <- some_of(c(functions[-seq_len(k)], functions[seq_len(k)]), 1 / 24)
    chosen <- setdiff(chosen, census_exceptions_for[[names(census_data)[[k]]]])
    faults <- census(chosen, census_data[[k]])
    expect_gt(length(faults), length(chosen))
    expect_identical(faults[nzchar(faults)], faults[0], info = names(census_data)[[k]])
  }
})
