#' BLAS on buffers
#'
#' These change a buffer in place, for use between your own kernels. They run on the back ends that
#' [array-algebra] describes, in the context's default queue, and in order with other uses of their
#' buffers. Matrices are stored by column. For one that does not begin where its buffer does, use
#' [cl_sub_buffer()].
#'
#' | Call | Does |
#' |---|---|
#' | `cl_axpy()` | `y <- alpha * x + y` |
#' | `cl_gemv()` | `y <- alpha * op(a) %*% x + beta * y`, where `a` is `m` by `n` |
#' | `cl_gemm()` | `c <- alpha * op(a) %*% op(b) + beta * c`, where `c` is `m` by `n`, over `k` |
#' | `cl_trsm()` | `b <- alpha * solve(op(a)) %*% b`, or `alpha * b %*% solve(op(a))` |
#'
#' As in BLAS, what a zero `alpha` or `beta` multiplies is not read, and `cl_trsm()` does not look
#' for zeros on the diagonal. Ctrl-C during a long call leaves its output partly written.
#'
#' @param alpha,beta Finite numbers.
#' @param x,y,a,b,c Buffers of `double`, or all of `float`. An input may also be an array, and must
#'   not overlap the output.
#' @param m,n,k Whole numbers: the dimensions, as under Details.
#' @param transpose,transpose_a,transpose_b Flags: whether `op()` is `t()`.
#' @param lda,ldb,ldc Whole numbers: the steps between columns. `NULL` stands for the rows.
#' @param side A string: whether `a` stands on the `"left"` or the `"right"` of `b`, which is `m` by
#'   `n`.
#' @param upper A flag: which triangle of `a` is read.
#' @param unit A flag: whether its diagonal is taken as ones.
#' @return The buffer that was written, invisibly.
#' @examplesIf cl_available()
#' a <- cl_buffer(c(2, 0, 1, 4), "float")
#' y <- cl_buffer(length = 2, type = "float")
#' cl_gemv(a, cl_buffer(c(1, 2), "float"), y, m = 2, n = 2)
#' cl_read(y)
#' cl_read(cl_trsm(a, y, m = 2, n = 1))
#' @export
cl_axpy <- function(alpha, x, y, n = length(y)) {
  check_given(c("alpha", "x", "y"))
  written <- blas_output(y, "y", c(n = as_whole_number(n, "n"), 1))
  alpha <- as_scale(alpha, "alpha")
  axpby(blas_input(x, "x", written, extents_of(written)), written, alpha, 1)
  invisible(y)
}

#' @rdname cl_axpy
#' @export
cl_gemv <- function(a, x, y, m, n, alpha = 1, beta = 0, transpose = FALSE, lda = NULL) {
  check_given(c("a", "x", "y", "m", "n"))
  extents <- c(as_whole_number(m, "m"), as_whole_number(n, "n"))
  flips <- as_flag(transpose, "transpose")
  if (flips) extents <- rev(extents)
  written <- blas_output(y, "y", c(extents[[1]], 1))
  gemm(
    blas_input(a, "a", written, extents, lda, flips),
    blas_input(x, "x", written, c(extents[[2]], 1)), written, blas_backend(y),
    as_scale(alpha, "alpha"), as_scale(beta, "beta")
  )
  invisible(y)
}

#' @rdname cl_axpy
#' @export
cl_gemm <- function(a, b, c, m, n, k, alpha = 1, beta = 0, transpose_a = FALSE, transpose_b = FALSE,
                    lda = NULL, ldb = NULL, ldc = NULL) {
  # The argument `c` must not be missing when R looks for the function.
  check_given(base::c("a", "b", "c", "m", "n", "k"))
  sizes <- base::c(as_whole_number(m, "m"), as_whole_number(n, "n"), as_whole_number(k, "k"))
  written <- blas_output(c, "c", sizes[1:2], ldc)
  gemm(
    blas_input(a, "a", written, sizes[-2], lda, as_flag(transpose_a, "transpose_a")),
    blas_input(b, "b", written, sizes[3:2], ldb, as_flag(transpose_b, "transpose_b")), written,
    blas_backend(c), as_scale(alpha, "alpha"), as_scale(beta, "beta")
  )
  invisible(c)
}

#' @rdname cl_axpy
#' @export
cl_trsm <- function(a, b, m, n, alpha = 1, side = "left", upper = TRUE, transpose = FALSE,
                    unit = FALSE, lda = NULL, ldb = NULL) {
  check_given(c("a", "b", "m", "n"))
  written <- blas_output(b, "b", c(as_whole_number(m, "m"), as_whole_number(n, "n")), ldb)
  # On the right, it is the same problem transposed.
  is_right <- as_choice(side, "side", c("left", "right")) == "right"
  flips <- as_flag(transpose, "transpose") != is_right
  triangle <- blas_input(a, "a", written, rep(if (is_right) n else m, 2), lda, flips)
  is_upper <- as_flag(upper, "upper") != flips
  is_unit <- as_flag(unit, "unit")
  alpha <- as_scale(alpha, "alpha")
  # A bad `options(ropencl.blas)` must fail before `b` is scaled.
  backend <- blas_backend(b)
  if (alpha != 1) axpby(written, written, alpha)
  if (alpha != 0) {
    trsm(triangle, if (is_right) transposed(written) else written, backend, is_upper, is_unit)
  }
  invisible(b)
}

#' Choose the back end for a call
#' @param buffer A buffer of reals: its output.
#' @noRd
blas_backend <- function(buffer) {
  backend_for(ancestor(buffer, "context"), .Call(ffi_buffer_layout, buffer)$element_type)
}

#' Check a factor of a BLAS function
#' @param x Any R value, given for the argument `name`.
#' @param name String: the argument that errors name.
#' @noRd
as_scale <- function(x, name) {
  as.double(as_finite_number(x, name))
}

#' Check a buffer that holds a matrix for BLAS, and give it as a strided matrix
#' @param buffer Any R value, given for the argument `name`.
#' @param name String: the argument that errors name.
#' @param extents A numeric vector: the rows and columns that are stored.
#' @param leading Any R value, given for its leading dimension.
#' @param access A character vector: what the buffer's may be.
#' @noRd
blas_matrix <- function(buffer, name, extents, leading, access) {
  layout <- .Call(ffi_buffer_layout, as_handle(buffer, "buffer", name))
  if (!layout$element_type %in% floating_types) {
    fail_argument(name, "a buffer of `double` or `float`", buffer)
  }
  if (!layout$access %in% access) fail("argument", "`", name, "` is ", layout$access, ".")
  leading <- as_whole_number(leading %||% extents[[1]], paste0("ld", name), extents[[1]], 2^52)
  needed <- if (all(extents > 0)) leading * (extents[[2]] - 1) + extents[[1]] else 0
  if (needed > layout$length) {
    fail(
      "argument", "`", name, "` must have ", format_dim(needed), " elements for ",
      format_dim(extents), ", but has ", format_dim(layout$length), "."
    )
  }
  strided(buffer, extents, leading)
}

#' Check the matrix that a BLAS function writes
#' @param buffer,name,extents,leading As for blas_matrix().
#' @noRd
blas_output <- function(buffer, name, extents, leading = NULL) {
  blas_matrix(buffer, name, extents, leading, "read_write")
}

#' Check a matrix that a BLAS function reads, against the one that it writes
#' @param x,name,leading As for blas_matrix(). `x` may be an array.
#' @param written A list, from blas_output().
#' @param extents A numeric vector: its rows and columns, after any transpose.
#' @param flips A flag: whether its transpose is taken.
#' @noRd
blas_input <- function(x, name, written, extents, leading = NULL, flips = FALSE) {
  if (is_array(x)) x <- .Call(ffi_array_buffer, x)
  stored <- if (flips) rev(extents) else extents
  stored_matrix <- blas_matrix(x, name, stored, leading, c("read_write", "read_only"))
  if (describe(x) != describe(written$buffer)) {
    fail_argument(name, paste0(describe(written$buffer), ", as the output is"), x)
  }
  if (!identical(ancestor(x, "context"), ancestor(written$buffer, "context"))) {
    fail("argument", "`", name, "` belongs to another context than the output.")
  }
  if (.Call(ffi_linalg_overlap, x, written$buffer)) {
    fail(
      "argument", "`", name, "` overlaps the buffer that is written. Copy it with `cl_buffer()`."
    )
  }
  if (flips) transposed(stored_matrix) else stored_matrix
}
