test_that("sequences are those of seq(), in value and type", {
  skip_without_fp64()
  cases <- list(
    list(7), list(3, 11), list(5, -2), list(1.5, 6), list(to = 4), list(1, 10, by = 3),
    list(1L, 20L, by = 3L), list(0, 1, by = 0.1), list(1, -1, by = -0.3), list(2, 2, by = 0),
    list(0, 1, length.out = 7), list(1L, 10L, length.out = 4), list(1, 5, length.out = 1),
    list(0.1, by = 0.7, length.out = 9), list(1L, by = 2L, length.out = 9), list(length.out = 6),
    list(to = 5, by = 0.3, length.out = 9), list(to = 5, length.out = 9), list(2, length.out = 5),
    list(length.out = 0), list(2147483645, 2147483650), list(-2e9L, -1e9L, by = 25e7L)
  )
  for (case in cases) {
    expect_like_r(do.call(cl_seq, case), do.call(seq, case), info = deparse1(case))
  }
  expect_identical(cl_collect(cl_seq(0, 1, 0.1, type = "float")), as_float(seq(0, 1, 0.1)))
  expect_refusal(cl_seq(1, 10, by = -1), "argument", "`by`")
  expect_refusal(cl_seq(1, NA), "argument", "`to`")
  expect_refusal(cl_seq(1, 2, 3, 4), "argument", "three")
  expect_refusal(cl_seq(0, 1e300), "argument", "too long")
})

test_that("constant arrays have any type and shape", {
  expect_same_on_device(
    function(x) if (isS4(x)) cl_full(2L, 2:3) + x else matrix(2L, 2, 3) + x, 1:6
  )
  expect_identical(cl_collect(cl_full(NA, 3)), rep(NA, 3))
  expect_same(cl_collect(cl_full(NA, 2, "float")), rep(NA_real_, 2))
  expect_refusal(cl_full(0.5, 2, "integer"), "argument", "`value`")
  expect_refusal(cl_full(1:2, 2), "argument", "`value`")
  expect_refusal(cl_full(1L, -1), "argument", "`dim`")
})

test_that("they take no memory, even past 2^32 elements", {
  skip_without_fp64()
  skip_on_cran()
  local_context()
  n <- 2^32 + 5
  x <- cl_seq(1, n)
  expect_identical(length(x), n)
  expect_identical(which.max(x), n)
  expect_output(print(x * 2), "2 +4 +6")
  m <- outer(cl_seq(1, 2^16 + 1), cl_seq(1, 2^15 + 1), "-")
  expect_identical(cl_collect(colSums(t(m)))[c(1, 2^16 + 1)], (2^15 + 1) * c(-2^14, 2^16 - 2^14))
  expect_lt(cl_memory()$peak, 1e8)
})
