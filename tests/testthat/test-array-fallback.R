expect_r_answers <- function(calls, ...) {
  values <- list(...)
  for (call in calls) {
    actual <- deeply_collected(eval(call, lapply(values, cl_array), parent.frame()))
    expected <- eval(call, values, parent.frame())
    expect_equal(actual, expected, tolerance = 1e-13, info = deparse1(call))
  }
}

test_that("operands that no device holds give R's answer", {
  array_types_here()
  days <- as.Date("2020-02-27")
  expect_r_answers(x = c(a = 3L, b = 1L, c = 2L), expression(
    x == "3", days + x, x * as.difftime(1, units = "mins"), c(x, "z"), c(x, list(1)),
    cbind(x, "z"), rbind(x, letters[1:3], deparse.level = 0), cbind(x, data.frame(z = 1:3)),
    rbind(x, data.frame(a = 0L, b = 0L, c = 0L)), ifelse(x > 1L, "high", "low"), ifelse(x > 0L, 7L),
    pmax(x, "2"), replace(x, 2, "z"), `[[<-`(x, 2, "z"), outer(x, c("y", "z"), paste), max(x, "2"),
    x * as.roman(5), suppressWarnings(`$<-`(x, "d", 4))
  ))
})

test_that("arguments without a device form give R's answer", {
  skip_without_fp64()
  m <- cbind(a = c(2, 1, 4, 0), b = c(1, 3, 3, 9), c = c(5, 1, 2, 2))
  expect_r_answers(m = m, turn = matrix(c(0, 1, -1, 0), 2), expression(
    eigen(turn),
    qr(m, LAPACK = TRUE), qr.coef(qr(m, LAPACK = TRUE), m), qr.X(qr(m), complete = TRUE),
    unique(c(m), incomparables = 1), duplicated(m, MARGIN = 1:2), mean(m, na.rm = 1),
    suppressWarnings(diff(m[, 1], 1.5)),
    subset(m, m[, 1] > 1, select = b:c), base::qr.solve(m, 1:4), is.qr(qr(m))
  ))
})

test_that("what R refuses too stays a classed error, and moves nothing", {
  array_types_here()
  x <- cl_compute(cl_seq(1, 5000))
  expect_identical(downloaded_bytes({
    expect_refusal(x + "a", "argument", "\"a\"")
    expect_refusal(cor(x, x, use = "some"), "argument", "`use`")
    expect_refusal(x[list(1)], "argument", "index")
    expect_refusal(cor(x, 1:2, method = "kendall", use = "some"), "argument", "`use`")
  }), 0)
  expect_refusal(cor(x[1:3], 1:2, method = "kendall"), "argument", "incompatible dimensions")
  # A bad option is no reason to leave the device.
  withr::local_options(ropencl.blas = "none")
  expect_refusal(crossprod(x), "argument", "ropencl.blas")
})

test_that("arguments are evaluated once, whichever way the call goes", {
  array_types_here()
  count <- 0
  counted <- function(x) {
    count <<- count + 1
    x
  }
  expect_identical(c(counted(cl_array(1L)), counted("a")), c("1", "a"))
  expect_identical(count, 2)
})

test_that("the methods of primitives leave their arguments for base R", {
  table <- getNamespaceInfo("ropencl", "S3methods")
  rows <- which(table[, 2] == "cl_array" & vapply(table[, 1], function(generic) {
    is.primitive(get0(unlist(generic), baseenv()))
  }, NA))
  expect_gt(length(rows), 15)
  for (name in unlist(table[rows, 3])) {
    method <- get(name, asNamespace("ropencl"))
    code <- deparse(body(method))
    assigned <- trimws(sub("<-.*", "", grep("^\\s*[[:alnum:]._]+ <- ", code, value = TRUE)))
    expect_identical(intersect(assigned, names(formals(method))), character(), info = name)
  }
})

test_that("every generic of R with a method for what an array stands for has one for arrays", {
  for (package in c("base", "stats", "utils", "graphics", "grDevices")) {
    methods <- names(asNamespace(package)[[".__S3MethodsTable__."]])
    pattern <- "(?<!model|summary)[.](matrix|array|numeric|double|integer|logical|ts|table)$"
    own <- Filter(function(name) exists(name, asNamespace(package), inherits = FALSE), methods)
    generics <- unique(sub(pattern, "", grep(pattern, own, perl = TRUE, value = TRUE), perl = TRUE))
    expect_identical(setdiff(paste0(generics, ".cl_array", recycle0 = TRUE), methods), character())
  }
})

test_that("attributes are kept where R keeps them", {
  skip_without_fp64()
  series <- ts(c(2, 4, 8), start = 2001)
  counts <- table(c("a", "b", "b", "c"))
  noted <- function(x) structure(x, unit = "cm")
  holed <- matrix(c(1, 2, NA, NA, 5, 6), 3, dimnames = list(c("a", "b", "c"), NULL))
  expect_r_answers(x = c(a = 1, b = NA, c = 3), m = holed, expression(
    ts(x, frequency = 4), as.ts(x), as.table(m), x * series, series > x, exp(x + series),
    diff(x * series), (x * series) + stats::lag(series), x / counts, (x / counts)[2:3],
    as.data.frame(x + counts), is.na(x * series), na.omit(x), na.exclude(x), na.omit(m),
    scale(m) * 2,
    noted(x) + 1, 1:6 * noted(x), noted(x) > 1, !noted(x), sqrt(noted(x)), round(noted(x), 1),
    t(noted(m)), replace(noted(x), 2, 0), noted(x)[1:2], cumsum(noted(x)), pmin(noted(x), 2),
    dnorm(noted(x)), `dim<-`(noted(x), c(1, 3)), unname(noted(x))
  ))
  x <- cl_array(c(1, NA, 3))
  expect_no_fallback(kept <- list(cl_compute(x * series + 1), na.omit(x), na.omit(cl_array(holed))))
  for (one in kept) expect_s4_class(one, "cl_array")
  expect_identical(capture.output(ts(x)), capture.output(ts(c(1, NA, 3))))
  expect_true(all.equal(c(1, NA, 3), x))
})

test_that("results are labelled by the code that R would label them by", {
  skip_without_fp64()
  series <- ts(c(2, 4, 8), start = 2001)
  expect_r_answers(x = c(1, 5, 3), long = sin((1:20)^2), expression(
    cbind(x * series, stats::lag(x * series)), cbind(x * 2, data.frame(z = 1:3), x),
    cbind(x + 1, "z"), PP.test(long * 2)
  ))
})

test_that("the functions that refuse anything with a class take arrays", {
  array_types_here()
  expect_r_answers(x = c(2L, 2L, 7L), expression(
    embed(x, 2), I(x), noquote(x), rle(x), toeplitz(x), ts(x), writeBin(x, raw())
  ))
})

test_that("an array that stands for a series or a table gets that class's methods", {
  skip_without_fp64()
  series <- ts(1:8, start = 2001, frequency = 4)
  expect_r_answers(x = sin(1:8), expression(
    time(x * series), cycle(x * series), window(x * series, 2002), aggregate(x * series), time(x),
    `window<-`(x * series, 2002, value = 0), aggregate(x, list(k = rep(1:2, 4)), sum),
    kernapply(x * series, kernel("daniell", 1))
  ))
  withr::local_pdf(NULL)
  counts <- table(c(10, 20, 20, 70))
  frame_of <- function(plot) c(plot, graphics::par("usr"))
  expect_r_answers(x = c(1, 2, 3), m = matrix(1:4, 2), expression(
    frame_of(plot(x[1] * series)), frame_of(plot(x * counts)), frame_of(plot(x)),
    frame_of(barplot(m))
  ))
})

test_that("vctrs combines arrays as it does their values", {
  skip_without_fp64()
  skip_if_not_installed("vctrs")
  expect_r_answers(x = c(a = 1.5, b = 3), i = 2:1, m = matrix(1:4, 2), expression(
    vctrs::vec_c(x, 2), vctrs::vec_c(NA, i, x), vctrs::vec_c(TRUE, i), vctrs::vec_c(m, m + 0.5),
    vctrs::vec_match(i, c(1, 5, 2)), vctrs::vec_slice(letters, i), vctrs::vec_slice(1:2, i > 1L),
    vctrs::vec_slice(x, 2:1), vctrs::vec_cast(i, double()), vctrs::vec_cast(2L, x),
    vctrs::vec_rbind(vctrs::data_frame(k = i), vctrs::data_frame(k = 0.5)), vctrs::vec_equal(i, 1),
    vctrs::vec_slice(letters, i[2]), vctrs::vec_slice(letters, x[2])
  ))
  expect_error(vctrs::vec_c(cl_array(1L), "a"), class = "vctrs_error_incompatible_type")
})
