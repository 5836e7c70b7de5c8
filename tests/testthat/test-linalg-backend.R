test_that("one function chooses the back end", {
  facts <- list(cpu = TRUE, gpu = FALSE, host = "host", failed = FALSE)
  choose <- function(type, option, ...) choose_backend(modifyList(facts, list(...)), type, option)
  expect_identical(choose("double", "auto"), "host")
  expect_identical(choose("float", "auto"), "portable")
  expect_identical(choose("double", "portable"), "portable")
  expect_identical(
    choose("double", "auto", cpu = FALSE, gpu = TRUE, tensor = "tensor_9"), "tensor_9"
  )
  expect_identical(choose("double", "auto", cpu = FALSE, gpu = TRUE, failed = TRUE), "portable")
  expect_refusal(choose("double", "fast"), "argument", "ropencl.blas")
})

test_that("tensor code that does not build falls back", {
  seen <- in_child(env = c(with_pocl(), faulty("nvidia")), {
    store <- ropencl:::context_store(cl_current())
    store$blas <- list(cpu = FALSE, gpu = TRUE, tensor = "tensor_9", failed = FALSE)
    m <- matrix(1:22500 %% 7, 150)
    identical(cl_collect(cl_array(m, "float") %*% m), m %*% m)
  })
  expect_true(seen)
})

test_that("the tensor kernel's layouts give the product, with its instructions emulated", {
  skip_if_not(file.exists(oclgrind_driver), "needs Oclgrind")
  env <- c(faulty("nvidia"), OCLGRIND_LOCAL_MEM_SIZE = "65536", with_pocl(oclgrind_driver))
  env[["ROPENCL_DEVICE"]] <- "oclgrind"
  job <- bquote({
    kernel <- readLines(system.file("kernels", "linalg", "tensor.cl", package = "ropencl"))
    kernel <- sub(
      "^(KERNEL.*)", "\\1 local double4 lanes[256];", kernel[!startsWith(kernel, "#include")]
    )
    session <- ropencl:::session
    session$kernel_files[["linalg/tensor.cl"]] <- c(
      ropencl:::kernel_file("linalg", "product.h"), .(readLines(test_path("fixtures", "ptx.h"))),
      kernel
    )
    store <- ropencl:::context_store(cl_current())
    store$blas <- list(tensor = "tensor_9")
    a <- matrix(1:(132 * 20) %% 13, 132)
    b <- matrix(1:(21 * 19) %% 11, 21)
    agrees <- c(
      identical(cl_collect(cl_array(a) %*% a[1:20, ]), a %*% a[1:20, ]),
      identical(cl_collect(crossprod(cl_array(b, "float"))), crossprod(b))
    )
    kernels <- lapply(unlist(lapply(store$array_kernels, as.list), FALSE), `[[`, 2)
    c(agrees, fell_back = any(vapply(kernels, is.null, NA)))
  })
  expect_identical(do.call(in_child, list(job, env)), c(TRUE, TRUE, fell_back = FALSE))
})

test_that("CLBlast gives R's products, and its absence or failure is survived", {
  skip_on_cran()
  skip_without_device()
  skip_if_not(has_clblast(), "needs CLBlast")
  withr::local_options(ropencl.blas = "clblast")
  type <- real_type()
  m <- matrix(1:(300 * 7) %% 11, 300)
  x <- cl_array(m, type)
  cl_release(cl_buffer(rep(NaN, 300^2), type))
  expect_identical(cl_collect(tcrossprod(x)), tcrossprod(m))
  expect_identical(cl_collect(x[2:9, 2:6] %*% t(x[3:5, 1:5])), m[2:9, 2:6] %*% t(m[3:5, 1:5]))
  expect_identical(backend_of(x), "only_clblast")
  job <- quote({
    options(ropencl.blas = "clblast")
    caught(cl_collect(crossprod(cl_array(1:3, "float"))))
  })
  with_library <- function(path) do.call(in_child, list(job, c(ROPENCL_CLBLAST = path)))
  expect_s3_class(with_library(tempfile()), "ropencl_device_error")
  expect_identical(with_library(built_layer("failing_clblast")), matrix(14))
})

test_that("CLBlast is found in the folders of package managers", {
  withr::local_envvar(ROPENCL_CLBLAST = "", HOMEBREW_PREFIX = "", CONDA_PREFIX = "")
  expect_true("/opt/homebrew/lib/libclblast.dylib" %in% clblast_paths("Darwin"))
  expect_identical(clblast_paths("Windows"), "clblast.dll")
  withr::local_envvar(HOMEBREW_PREFIX = "/brew")
  expect_identical(clblast_paths("Linux"), c("libclblast.so.1", "/brew/lib/libclblast.so.1"))
  paths <- c(tempfile(), built_layer("layer"), built_layer("failing_clblast"))
  opens <- function(paths) {
    do.call(in_child, list(bquote(.Call(ropencl:::ffi_linalg_open_clblast, .(paths)))))
  }
  expect_identical(c(opens(paths[1:2]), opens(paths)), c(FALSE, TRUE))
})

test_that("work that is cut up for the reference BLAS gives R's results", {
  skip_on_cran()
  skip_without_fp64()
  withr::local_seed(8)
  expect_identical(host_backend("/usr/lib/libblas.so.3.11.0"), "host")
  expect_identical(host_backend("/usr/lib/openblas-pthread/libblas.so.3"), "tuned_host")
  store <- context_store(local_context())
  store$blas <- replace(blas_facts(cl_current()), "host", "host")
  # Products of small whole numbers are exact, in any order.
  a <- round(random_matrix(1500))
  tall <- round(random_matrix(9000, 400))
  x <- cl_array(a)
  square <- crossprod(a) + diag(1500)
  expect_like_r(x %*% x[, 1:500], a %*% a[, 1:500])
  expect_like_r(crossprod(x), crossprod(a))
  expect_like_r(crossprod(cl_array(tall)), crossprod(tall))
  expect_residual(crossprod(cl_collect(chol(cl_array(square)))), square, 1e4, "double")
  expect_residual(a %*% cl_collect(solve(x, a[, 1:900])), a[, 1:900], 1e4, "double")
  square[1400, 1400] <- -1
  expect_refusal(chol(cl_array(square)), "numeric", "1400")
})

test_that("very deep products and distances, which run in rounds or small tiles, are right", {
  skip_on_cran()
  array_types_here()
  withr::local_seed(9)
  withr::local_options(ropencl.blas = "portable")
  wide <- matrix(sample(0:1, 17 * 3e5, TRUE) + 0, 17)
  x <- cl_array(wide, "float")
  expect_identical(as.vector(dist(x, "manhattan")), as.vector(dist(wide, "manhattan")))
  wide <- matrix(sample(0:1, 200 * 2e5, TRUE) + 0, 200)
  expect_identical(cl_collect(tcrossprod(cl_array(wide, "float"))), tcrossprod(wide))
})
