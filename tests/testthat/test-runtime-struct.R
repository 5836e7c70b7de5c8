bodies_source <- "
  #define SIZE 3
  typedef float real;
  typedef struct { char tag; short pair[2]; } part;
  struct body {
    uchar id; // a comment with a ; and a }
    float3 at;
    real mass, charge[SIZE];
  #if SIZE > 5
    int absent;
  #else
    long present;
  #endif
    part main, spare[2];
    struct { bool on; int level; } state;
  };
  typedef struct body body;
  kernel void change(global body *b, part p, global uint *size) {
    b += get_global_id(0);
    b->at += b->mass * (float3)(b->charge[0], b->charge[1], b->charge[2]);
    b->present += b->id + b->main.pair[1];
    b->spare[1] = p;
    b->state.on = !b->state.on;
    if (get_global_id(0) == 0) *size = sizeof(body);
  }"

a_body <- function(i) {
  part <- list(tag = -i, pair = c(i, 2L * i))
  list(
    id = i, at = c(1, 2, 3), mass = i / 2, charge = c(2, 4, 6), present = 2^40, main = part,
    spare = list(part, part), state = list(on = i == 1, level = i)
  )
}

test_that("a struct goes from a list to the kernel and back", {
  skip_without_device()
  change <- cl_kernel(bodies_source)
  event <- change(rev(a_body(2L)), list(pair = 8:9, tag = 7), cl_output(1))
  expected <- a_body(2L)
  expected[c("at", "present")] <- list(c(3, 6, 9), 2^40 + 6)
  expected$state$on <- TRUE
  expected$spare <- data.frame(tag = c(-2L, 7L))
  expected$spare$pair <- rbind(c(2L, 4L), 8:9)
  expect_identical(event$b, expected)
  expect_identical(cl_struct(change, "b")$size, event$size)
  expect_output(print(cl_struct(change, "b")), "at +float3 +16 +16")
})

test_that("many structs are a data frame, or bytes in a buffer", {
  skip_without_device()
  change <- cl_kernel(bodies_source)
  part <- list(tag = 0, pair = 1:2)
  once <- change(lapply(1:3, a_body), part, 0)$b
  expect_identical(once$at, t(1:3 + outer(c(2, 4, 6), 1:3 / 2)))
  expect_identical(once$state, data.frame(on = c(FALSE, TRUE, TRUE), level = 1:3))
  twice <- change(once, part, 0)$b
  expect_identical(twice$present, 2^40 + 6 * 1:3)
  layout <- cl_struct(change, "b")
  buffer <- cl_buffer(cl_pack(once, layout))
  expect_identical(cl_unpack(change(buffer, part, 0)$b, layout), twice)
  expect_identical(change(cl_output(2), part, 0)$b$state$on, c(TRUE, TRUE))
  expect_identical(change(once[0, ], part, 0)$b$mass, double())
})

test_that("copying and alignment attributes are the compiler's", {
  skip_without_device()
  kernel <- cl_kernel("
    typedef struct __attribute__((packed)) { char a; int b; } tight;
    typedef struct { char a; int b __attribute__((aligned(32))); } loose;
    kernel void f(constant tight *t, global const loose *l, local loose *scratch, global int *out) {
      scratch[1] = l[1];
      *out = t[1].b + scratch[1].b;
    }")
  rows <- data.frame(a = 1:2, b = c(10, 20))
  expect_identical(kernel(rows, rows, cl_local(2), 0L)$out, 40L)
  expect_identical(cl_pack(list(a = 1, b = 258), cl_struct(kernel, "t")), as.raw(c(1, 2, 1, 0, 0)))
  expect_identical(cl_struct(kernel, "l")$size, 64)
  expect_refusal(kernel(rows, rows, cl_local(1e6), 0L), "argument", "64.0 MB")
})

test_that("a list that does not match is refused, with the member's name", {
  skip_without_device()
  change <- cl_kernel(bodies_source)
  run <- function(p, b = a_body(1L)) change(b, p, 0)
  expect_refusal(run(list(tag = 1)), "argument", "`p`", "`pair`")
  expect_refusal(run(list(tag = 1, pair = 1:2, extra = 1)), "argument", "`extra`")
  expect_refusal(run(list(tag = 1, tag = 2, pair = 1:2)), "argument", "once")
  expect_refusal(run(list(tag = 200, pair = 1:2)), "argument", "`tag`", "200")
  expect_refusal(run(list(tag = 1, pair = 1:3)), "argument", "`pair`", "2 values")
  expect_refusal(run(list(tag = "a", pair = 1:2)), "argument", "`tag`")
  expect_refusal(run(list(1, 1:2)), "argument", "named list")
  expect_refusal(run(1:2), "argument", "`p`", "named list")
  part <- list(tag = 1, pair = 1:2)
  expect_refusal(run(list(part, part)), "argument", "one struct")
  expect_refusal(run(part, cl_buffer(1:100)), "argument", "`b`", "cl_pack()")
  expect_refusal(run(part, cl_buffer(raw(7))), "argument", "`b`", "cl_pack()")
  expect_refusal(run(part, replace(a_body(1L), "spare", list(part))), "argument", "`spare`")
  unknown <- utils::modifyList(a_body(1L), list(state = list(on = NA)))
  expect_refusal(run(part, unknown), "argument", "`on`", "`bool`, which has no NA")
  expect_refusal(cl_struct(change, "size"), "argument", "`parameter`")
})

test_that("what cannot be read from the source is passed as bytes, and never guessed", {
  skip_without_device()
  kernel <- cl_kernel("
    #define MORE int hidden;
    typedef union { int i; float f; } either;
    typedef struct { int a; MORE int b; } veiled;
    kernel void f(either e, global veiled *v) { v->hidden = e.i; }")
  expect_identical(kernel(as.raw(1:4), raw(12))$v, c(raw(4), as.raw(1:4), raw(4)))
  expect_refusal(kernel(list(i = 1), raw(12)), "unsupported", "union", "4 bytes")
  expect_refusal(kernel(raw(4), list(a = 1, b = 2)), "unsupported", "macro")
  opaque <- cl_kernel("struct s; kernel void f(global struct s *p) {}")
  expect_refusal(opaque(raw(1)), "unsupported", "`p`")
})

test_that("enums, typedefs of arrays and 64-bit members work", {
  skip_without_device()
  skip_if_not_installed("bit64")
  kernel <- cl_kernel("
    typedef enum { A = -1, B } kind;
    typedef float grid[2][2];
    typedef struct { kind k; grid g; ulong seed; } state;
    kernel void f(global state *s) { s->seed = s->seed << 60 | s->k == A; s->g[0][1] *= 10; }")
  layout <- cl_struct(kernel, "s")
  state <- list(k = -1, g = 1:4, seed = 1)
  buffer <- kernel(cl_buffer(cl_pack(state, layout)))$s
  expect_refusal(cl_unpack(buffer, layout), "argument", "`seed`", "cl_unpack(long =)")
  after <- cl_unpack(buffer, layout, long = "integer64")
  expect_identical(as.character(after$seed), "1152921504606846977")
  expect_identical(after$g, t(c(1, 20, 3, 4)))
  expect_identical(cl_pack(cl_unpack(buffer, layout, "raw"), layout), cl_read(buffer))
  expect_refusal(kernel(replace(state, "g", list(diag(2)))), "argument", "`g`", "order")
})

test_that("a raw vector of a member's size is its bytes", {
  skip_without_device()
  kernel <- cl_kernel("
    typedef struct { short s; } inner;
    typedef struct { float f; int i; inner part; } outer;
    kernel void f(global outer *x) {}")
  given <- list(f = writeBin(0.5, raw(), size = 4), i = as.raw(9), part = as.raw(c(255, 255)))
  expect_identical(kernel(given)$x, list(f = 0.5, i = 9L, part = list(s = -1L)))
})
