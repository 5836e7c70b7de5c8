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
#' @param m,n,k Whole numbers.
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
  scale <- c(as_scale(alpha, "alpha"), 1)
  .Call(ffi_linalg_blend, blas_input(x, "x", written, written[[2]][2:3]), written, scale, 0)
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
  .Call(
    ffi_linalg_multiply, blas_input(a, "a", written, extents, lda, flips),
    blas_input(x, "x", written, c(extents[[2]], 1)), written,
    c(as_scale(alpha, "alpha"), as_scale(beta, "beta")), backend_of(written)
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
  .Call(
    ffi_linalg_multiply,
    blas_input(a, "a", written, sizes[-2], lda, as_flag(transpose_a, "transpose_a")),
    blas_input(b, "b", written, sizes[3:2], ldb, as_flag(transpose_b, "transpose_b")), written,
    base::c(as_scale(alpha, "alpha"), as_scale(beta, "beta")), backend_of(written)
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
  backend_of(written)
  if (alpha != 1) .Call(ffi_linalg_blend, written, written, c(alpha, 0), 0)
  if (alpha != 0) {
    substitute_in(triangle, if (is_right) transposed(written) else written, is_upper, is_unit)
  }
  invisible(b)
}

#' @param x Any R value, given for the argument `name`.
#' @param name A string.
#' @noRd
as_scale <- function(x, name) {
  as.double(as_finite_number(x, name))
}

#' @param buffer Any R value, given for the argument `name`.
#' @param name A string.
#' @param extents A numeric vector: the rows and columns that are stored.
#' @param leading Any R value, given for its leading dimension.
#' @param access A character vector: what the buffer's may be.
#' @noRd
blas_window <- function(buffer, name, extents, leading, access) {
  layout <- .Call(ffi_buffer_layout, as_handle(buffer, "buffer", name))
  if (!layout$element_type %in% c("double", "float")) {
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
  as_window(buffer, extents, leading)
}

#' @param buffer,name,extents,leading As for blas_window().
#' @noRd
blas_output <- function(buffer, name, extents, leading = NULL) {
  blas_window(buffer, name, extents, leading, "read_write")
}

#' @param x,name,leading As for blas_window(). `x` may be an array.
#' @param written A window: the output.
#' @param extents A numeric vector: its rows and columns, after any transpose.
#' @param flips A flag.
#' @noRd
blas_input <- function(x, name, written, extents, leading = NULL, flips = FALSE) {
  if (is_array(x)) x <- .Call(ffi_array_buffer, x)
  stored <- if (flips) rev(extents) else extents
  window <- blas_window(x, name, stored, leading, c("read_write", "read_only"))
  if (describe(x) != describe(written[[1]])) {
    fail_argument(name, paste0(describe(written[[1]]), ", as the output is"), x)
  }
  if (!identical(ancestor(x, "context"), ancestor(written[[1]], "context"))) {
    fail("argument", "`", name, "` belongs to another context than the output.")
  }
  if (.Call(ffi_linalg_overlap, x, written[[1]])) {
    fail(
      "argument", "`", name, "` overlaps the buffer that is written. Copy it with `cl_buffer()`."
    )
  }
  if (flips) transposed(window) else window
}
