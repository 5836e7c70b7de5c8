skip_without_images <- function() {
  skip_without_device()
  testthat::skip_if_not(cl_info(cl_device(), "image_support"), "no images")
}

test_that("pixels of every format come back as they went", {
  skip_without_images()
  formats <- cl_image_formats()
  expect_true(all(c("float", "uchar4", "int4") %in% formats$type))
  for (i in seq_len(nrow(formats))) {
    width <- type_width(formats$type[[i]])
    x <- array(seq_len(width * 15), c(if (width > 1) width, 3, 5))
    image <- cl_image(x, formats$type[[i]], NULL, formats$normalized[[i]], formats$order[[i]])
    expect_identical(cl_read(image, as = "integer"), x)
  }
  special <- matrix(c(NA, NaN, Inf, -0.5), 2)
  expect_same(as.matrix(cl_image(special)), special)
  expect_identical(as.vector(cl_image(as.raw(1:3))), as.raw(1:3))
  expect_identical(as.array(cl_image(dim = c(2, 3, 4))), array(0, 2:4))
  expect_identical(dim(cl_image(cl_buffer(1:6), dim = 2:3)), 2:3)
})

test_that("a kernel sees R's first dimension as x, in every type of image", {
  skip_without_images()
  kernel <- function(type, at) {
    cl_kernel(defines = list(T = type, AT = at), "
      kernel void f(read_only T from, global int *out) {
        int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
        out[x + get_global_size(0) * (y + get_global_size(1) * z)] = read_imagei(from, AT).x;
      }")
  }
  cases <- list(
    list("image1d_t", "x", 7, FALSE), list("image2d_t", "(int2)(x, y)", 3:4, FALSE),
    list("image3d_t", "(int4)(x, y, z, 0)", 3:5, FALSE),
    list("image1d_array_t", "(int2)(x, y)", 3:4, TRUE),
    list("image2d_array_t", "(int4)(x, y, z, 0)", 3:5, TRUE)
  )
  if (is_nvidia(cl_current())) {
    expect_refusal(cl_image(diag(2), layered = TRUE), "device", "layered 1D")
    cases[[4]] <- NULL
  }
  for (case in cases) {
    x <- array(seq_len(prod(case[[3]])), case[[3]])
    image <- cl_image(x, layered = case[[4]])
    seen <- kernel(case[[1]], case[[2]])(image, cl_output(length(x)), .global = dim(image))$out
    expect_identical(seen, c(x))
    expect_identical(as.array(cl_image(image)), x)
  }
})

test_that("samplers interpolate, clamp and wrap", {
  skip_without_images()
  sample_at <- cl_kernel("
    kernel void f(read_only image2d_t from, sampler_t s, constant float2 *at, global float *out) {
      out[get_global_id(0)] = read_imagef(from, s, at[get_global_id(0)]).x;
    }")
  values <- c(1, 5, 2, 10)
  image <- cl_image(matrix(values))
  run <- function(x, ...) sample_at(image, cl_sampler(...), rbind(x, 0.5), cl_output(length(x)))$out
  x <- seq(-1, 5, by = 0.25)
  expect_identical(run(x, filter = "linear"), approx(1:4 - 0.5, values, x, rule = 2)$y)
  expect_identical(run(-1:4 + 0.5, addressing = "clamp"), c(0, values, 0))
  expect_identical(run((0:7 + 0.5) / 4, TRUE, "repeat"), rep(values, 2))
  expect_identical(run((0:7 + 0.5) / 4, TRUE, "mirrored_repeat"), c(values, rev(values)))
  image <- cl_image(matrix(c(0, 51, 255)), "uchar", normalized = TRUE)
  expect_equal(run(0:2 + 0.5), c(0, 0.2, 1), tolerance = 1e-7)
  expect_output(print(cl_sampler(TRUE, "repeat")), "normalized coordinates, repeat, nearest")
  expect_refusal(cl_sampler(addressing = "repeat"), "argument", "`normalized")
  expect_refusal(sample_at(image, 1, 1:2, cl_output(1)), "argument", "`s`", "cl_sampler()")
})

test_that("a kernel writes an image, whose dimensions are the default global size", {
  skip_without_images()
  swap <- cl_kernel("
    kernel void swap(read_only image2d_t from, write_only image2d_t to) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(to, at, read_imagef(from, at.yx).wzyx);
    }")
  x <- array(as.double(1:60), c(4, 3, 5))
  from <- cl_image(x, "float4", access = "read_only")
  to <- cl_image(type = "float4", dim = c(5, 3))
  expect_length(cl_tune(swap, from, to, .candidates = list(c(1, 1), c(5, 1)), .times = 1), 2)
  expect_identical(cl_read(to), array(0, c(4, 5, 3)))
  expect_identical(cl_read(swap(from, to)$to), aperm(x, c(1, 3, 2))[4:1, , ])
  expect_output(print(to), "float4[5 x 3], image2d, rgba float, read_write", fixed = TRUE)
  expect_identical(cl_info(to)[c("width", "height")], list(width = 5, height = 3))
  expect_refusal(swap(from, from), "argument", "`to`", "read_only")
  expect_refusal(swap(cl_image(x), to), "argument", "`from`", "image2d_t", "image3d_t")
  expect_refusal(swap(cl_image(x, "int4"), to), "argument", "`from`", "read_imagei()")
  expect_refusal(swap(x, to), "argument", "`from`", "cl_image()")
  expect_refusal(swap(cl_buffer(1L), to), "argument", "`from`", "cl_image()")
  expect_refusal(add_kernel()(from, 1L, 1L), "argument", "`a`", "an image")
})

test_that("images and their parts are written, filled and copied", {
  skip_without_images()
  x <- matrix(1:20, 4)
  image <- cl_write(cl_image(type = "int", dim = 4:5), x)
  expect_identical(cl_read_rect(image, 2:3, 2:3), x[2:3, 3:5])
  x[3:4, 2:5] <- x[2:3, 1:4]
  expect_identical(cl_read(cl_copy_rect(image, image, c(2, 4), 2:1, 3:2)), x)
  x[1:2, 4:5] <- 0L
  expect_identical(cl_read(cl_write_rect(image, matrix(0, 2, 2), c(1, 4))), x)
  expect_identical(cl_read(cl_copy(image, cl_image(x * 0L))), x)
  expect_identical(cl_read(cl_copy(image, cl_buffer(-(1:20)))), c(x))
  wide <- cl_copy_rect(image, cl_buffer(integer(30)), to_start = c(2, 1), to_dim = 6:5)
  expect_identical(cl_read(wide), c(rbind(0L, x, 0L)))
  expect_identical(cl_read(cl_copy_rect(wide, image, 4:5, from_dim = 6:5)), rbind(0L, x[1:3, ]))
  expect_identical(cl_read(cl_fill(image, 3)), matrix(3L, 4, 5))
  expect_refusal(cl_write(image, t(x)), "argument", "5 x 4", "4 x 5")
  expect_refusal(cl_copy(image, cl_image(matrix(0L, 5, 5))), "argument", "5 x 5")
  expect_refusal(cl_read(image, start = 2), "argument", "cl_read_rect")
})

test_that("images are counted and pooled, and bad ones refused", {
  skip_without_images()
  local_context()
  image <- cl_image(matrix(1, 100, 50))
  expect_identical(cl_memory()$in_use, 20000)
  cl_release(image)
  expect_identical(as.matrix(cl_image(dim = c(100, 50))), matrix(0, 100, 50))
  expect_identical(cl_read(cl_buffer(1:5000)), 1:5000)
  expect_identical(dim(cl_read(cl_image(dim = c(50, 100)))), c(50L, 100L))
  expect_refusal(cl_image(dim = c(1e6, 1)), "argument", "too large")
  expect_refusal(cl_image(matrix(0, 0, 2)), "argument", "dim(x)")
  expect_refusal(cl_image(diag(2), "double"), "argument", "`type`")
  expect_refusal(cl_image(array(0, c(2, 3, 4)), "float4"), "argument", "first dimension")
  expect_refusal(cl_image(diag(2), normalized = TRUE), "argument", "`normalized`")
  expect_refusal(cl_image(matrix(300), "uchar"), "argument", "300")
  expect_refusal(cl_image(matrix(0, 2, 3), dim = 3:2), "argument", "3 x 2", "2 x 3")
  helped <- cl_kernel("
    float first(read_only image1d_t image) { return read_imagef(image, 0).x; }
    kernel void f(read_only image1d_t image, global float *x) { *x = first(image); }")
  expect_refusal(helped(cl_image(1:2), 0), "argument", "read_imagei()")
  expect_identical(helped(cl_image(c(4, 5)), 0)$x, 4)
  expect_refusal(cl_image(1:6, dim = c(2, 2)), "argument", "`dim`")
})
