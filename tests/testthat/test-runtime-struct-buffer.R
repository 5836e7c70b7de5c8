body_kernel <- function(members = "char id; float2 at; int hits;") {
  cl_kernel(
    paste(
      "typedef struct {", members, "} body;",
      "kernel void hit(global body *b) { b[get_global_id(0)].hits++; }"
    )
  )
}

some_bodies <- function(count) {
  bodies <- data.frame(id = seq_len(count) %% 100L)
  bodies$at <- cbind(seq_len(count) / 2, -1)
  bodies$hits <- 10L * seq_len(count)
  bodies
}

rows_from <- function(frame, rows) {
  `rownames<-`(frame[rows, ], NULL)
}

test_that("a buffer of structs reads and writes as a data frame, and counts in structs", {
  skip_without_device()
  hit <- body_kernel()
  layout <- cl_struct(hit, "b")
  bodies <- some_bodies(5)
  buffer <- cl_buffer(bodies, layout)
  expect_identical(length(buffer), 5L)
  expect_identical(
    cl_info(buffer)[c("element_type", "size")], list(element_type = "body", size = 5 * layout$size)
  )
  expect_match(format(buffer), "body[5]", fixed = TRUE)
  copy <- cl_buffer(buffer)
  expect_identical(cl_read(hit(buffer)$b), replace(bodies, "hits", bodies$hits + 1L))
  expect_identical(cl_read(copy), bodies)
  expect_identical(cl_read(copy, 2, 2), rows_from(bodies, 2:3))
  expect_identical(cl_read_async(copy, 5)$values, rows_from(bodies, 5))
  expect_identical(cl_read(copy, as = "raw"), cl_pack(bodies, layout))
  expect_identical(cl_read(cl_write(copy, bodies[1:2, ], 4)), rows_from(bodies, c(1:3, 1:2)))
  expect_identical(
    cl_read(cl_copy(copy, copy, from_start = 3, n = 1)), rows_from(bodies, c(3, 2:3, 1:2))
  )
  expect_identical(
    cl_read(cl_fill(copy, bodies[5, ], start = 2, n = 3)), rows_from(bodies, c(3, 5, 5, 5, 2))
  )
  expect_identical(cl_read(cl_buffer(length = 2, type = layout))$hits, c(0L, 0L))
  expect_identical(nrow(cl_read(cl_buffer(bodies[0, ], layout))), 0L)
})

test_that("a part keeps the type, and a view changes it", {
  skip_without_device()
  layout <- cl_struct(body_kernel(), "b")
  bodies <- some_bodies(1030)
  buffer <- cl_buffer(bodies, layout)
  expect_identical(cl_read(cl_sub_buffer(buffer, 1025, 2)), rows_from(bodies, 1025:1026))
  words <- cl_sub_buffer(buffer, n = 2, type = "int")
  expect_identical(cl_read(words)[c(5, 11)], c(10L, 20L))
  expect_identical(cl_read(cl_sub_buffer(words, type = layout)), bodies[1:2, ])
  expect_refusal(cl_sub_buffer(buffer, 2), "argument", "1 more than a multiple")
  expect_refusal(cl_sub_buffer(words, n = 5, type = layout), "argument", "24 bytes")
})

test_that("a kernel takes it only for the same struct, or for void", {
  skip_without_device()
  buffer <- cl_buffer(some_bodies(2), cl_struct(body_kernel(), "b"))
  same <- cl_kernel("struct other { char id; float2 at; int hits; };
    kernel void f(global struct other *b, global void *any) { b[get_global_id(0)].hits = 7; }")
  expect_identical(cl_read(same(buffer, buffer)$b)$hits, c(7L, 7L))
  expect_refusal(
    body_kernel("char id; float2 at; float hits;")(buffer), "argument", "int hits at 16",
    "float hits"
  )
  expect_refusal(cl_kernel("kernel void f(global uchar *x) {}")(buffer), "argument", "`body`")
  expect_setequal(attr(cl_tune(body_kernel(), buffer, .times = 1), "timings")$local, c("1", "2"))
})

test_that("what does not fit is refused, and nothing is written", {
  skip_without_device()
  layout <- cl_struct(body_kernel(), "b")
  bodies <- some_bodies(3)
  buffer <- cl_buffer(bodies, layout)
  expect_refusal(cl_write(buffer, bodies, 2), "argument", "3 structs", "past the end")
  expect_refusal(cl_write(buffer, replace(bodies, "id", 300)), "argument", "`id`")
  expect_refusal(cl_write(buffer, 1:3), "argument", "named list")
  expect_refusal(cl_fill(buffer, bodies), "argument", "one struct")
  expect_refusal(cl_copy(cl_buffer(raw(72)), buffer), "argument", "one type")
  expect_refusal(cl_read(buffer, as = "integer"), "argument", "`as`")
  expect_refusal(cl_buffer(bodies, layout, 2), "argument", "3 structs")
  expect_refusal(cl_buffer(cl_buffer(1L), layout), "argument", "`cl_sub_buffer()`")
  expect_refusal(cl_buffer(bodies), "argument", "`cl_struct()`")
  expect_refusal(as.numeric(buffer), "argument", "data frame")
  expect_refusal(cl_array(buffer), "argument", "structs")
  expect_identical(as.data.frame(buffer), bodies)
})
