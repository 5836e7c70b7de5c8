# The bytes that code moves, in steps of the given kinds.
bytes_of <- function(kinds, code) {
  trace <- cl_trace(code)
  sum(trace$bytes[trace$kind %in% kinds])
}

downloaded_bytes <- function(code) {
  bytes_of(c("download", "fallback"), code)
}

expect_no_fallback <- function(code, label = deparse1(substitute(code))) {
  trace <- cl_trace(code)
  readers <- trace$name[trace$kind == "fallback"]
  testthat::expect(length(readers) == 0, paste(label, "was read on the host by", toString(readers)))
}

# Gives a function that calls the routines of fixtures/writer.c by name.
foreign_code <- function() {
  testthat::skip_on_cran()
  library <- file.path(own_folder(), paste0("writer", .Platform$dynlib.ext))
  if (!file.exists(library)) {
    file.copy(testthat::test_path("fixtures", "writer.c"), own_folder())
    r <- file.path(R.home("bin"), "R")
    processx::run(r, c("CMD", "SHLIB", "writer.c"), wd = own_folder())
    dyn.load(library)
  }
  function(name, ...) .Call(name, ..., PACKAGE = "writer")
}
