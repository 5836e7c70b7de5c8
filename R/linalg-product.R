#' Linear algebra on device arrays
#'
#' These take a [cl_array()] as they take an R matrix, with R values on either side. Integers and
#' logicals become doubles.
#'
#' | Kind | Functions | Result |
#' |---|---|---|
#' | Products | `%*%`, `crossprod`, `tcrossprod`, `kronecker`, `%x%` | an array |
#' | Triangles | `chol`, `chol2inv`, `backsolve`, `forwardsolve` | an array |
#' | Square systems | `solve` | an array |
#' | Sizes | `norm`, `rcond`, [det()], `determinant` | an R value |
#' | Least squares | `qr` | a `cl_qr`, which [cl_collect()] makes R's own |
#' | | `qr.coef`, `qr.solve`, `qr.fitted`, `qr.resid` | an array |
#' | | `qr.Q`, `qr.R`, `qr.X`, `qr.qy`, `qr.qty` | an array |
#' | Spectra | `svd`, `eigen` | a list of arrays |
#' | | `prcomp` | R's own object |
#' | Moments | `cov`, `var`, `cor`, `scale` | an array, or for two vectors a number |
#' | Distances | `dist` | R's own object |
#' | | [cl_dist()], [cl_knn()] | arrays |
#' | Many small matrices | [cl_batch()] | arrays |
#'
#' `t(a) %*% b` and `a[1:9, ] %*% b` read `a` where it lies, and `crossprod(a)` does half the work.
#' A product with a vector fuses with the expressions around it, so `crossprod(x, exp(x %*% b))`
#' reads `x` once. So does `crossprod(x, x * w)`, for up to 64 columns and on most GPUs more.
#'
#' @section What runs where:
#' Products, `chol`, `solve` and the distances run on the device, and so does `qr` from about 100
#' rows and columns, or as much work. On a GPU so do `svd`, `prcomp` and symmetric `eigen`, as
#' accurately as by LAPACK, and with a workspace of at most six times the matrix. On a CPU, or for
#' at most 64 rows or columns, those three use R's LAPACK. But if a matrix is about twice as tall as
#' wide, or the reverse, LAPACK gets only the small triangle of its QR factorisation.
#'
#' `eigen` of a matrix that is not symmetric runs in LAPACK. `qr(LAPACK = TRUE)` and complex
#' eigenvalues run in base R, and give R values. Kendall's correlation compares all pairs of rows,
#' as R's does.
#'
#' `options(ropencl.blas = "auto")`, the default, takes the first of these that applies:
#'
#' 1. NVIDIA's FP64 tensor cores, on the A100, H100 and their like. Floats are summed as doubles.
#' 2. R's own BLAS and LAPACK, on the device's memory, for doubles on a CPU.
#' 3. CLBlast on a GPU, if it is installed. `ROPENCL_CLBLAST` may give its path. Its temporary
#'    memory is not counted, and it keeps its driver's context until R ends.
#' 4. The package's portable kernels, which also take over if one of the others fails to build.
#'
#' `"portable"` and `"clblast"` force a choice. Products that fuse keep their own kernels, unless it
#' is `"clblast"`. With `"portable"`, `qr`, `svd` and symmetric `eigen` also run in the package's
#' kernels, at any size and on any device.
#'
#' @section Differences from R:
#' * Where R stops for a matrix that is singular, not positive definite or not finite, the error is
#'   a `ropencl_numeric_error`.
#' * For `float`, the default `tol` is 2^-23 in `solve()`, and 1e-4 in `qr()` and `qr.solve()`. So
#'   data as nearly collinear as [longley] lose a column there, and need `double`.
#' * Singular vectors and eigenvectors may have the other sign, and those of a repeated value may be
#'   another basis.
#' * `qr.X()` gives all columns of a wide matrix. NA in the `y` of `qr.coef()` and its kin gives NA.
#' * `chol(pivot = TRUE)` has zeros in the rows after its `rank`, and refuses NA.
#' * Of two pivots that agree to six digits, `solve()` and `det()` may take the smaller.
#'
#' @examplesIf cl_available()
#' x <- cl_array(cbind(1, as.matrix(mtcars[c("wt", "hp")])))
#' cl_collect(x %*% c(37, -4, -0.03))[1:3, ]
#' cl_collect(chol(crossprod(x)))
#' @name array-algebra
#' @eval c("@aliases", s4_aliases(algebra_generics))
#' @evalNamespace paste0("exportMethods(\"", algebra_generics, "\")")
NULL

algebra_generics <- c(
  "%*%", "crossprod", "tcrossprod", "norm", "chol2inv", "backsolve", "forwardsolve", "solve",
  "determinant", "qr.Q", "qr.R", "qr.X", "qr.coef", "qr.solve", "qr.qy", "qr.qty", "qr.fitted",
  "qr.resid", "svd", "eigen", "rcond", "kronecker", "cov", "var", "cor", "dist"
)

#' Multiply two matrices, as one of R's three functions does
#' @param x,y Arrays or R values, of which one is an array. `y` may be `NULL`, for `x`.
#' @param name String: `"%*%"`, `"crossprod"` or `"tcrossprod"`.
#' @noRd
product_of <- function(x, y, name) {
  column <- if (is.null(.Options$ropencl.blas)) .Call(ffi_linalg_matrix_vector, x, y, name)
  if (!is.null(column)) {
    column
  } else if (isS4(x) && !is_array(x)) {
    product_with(x, x, y, name)
  } else if (isS4(y) && !is_array(y)) {
    product_with(y, x, y, name)
  } else {
    dense_product(x, y, name)
  }
}

#' Multiply an array and an S4 object. Higher layers have methods for other kinds of matrix.
#' @param other The S4 object, which is `x` or `y`.
#' @param x,y,name As for product_of().
#' @noRd
product_with <- function(other, x, y, name) {
  UseMethod("product_with")
}

#' @export
product_with.default <- function(other, x, y, name) { # nolint: object_name_linter.
  dense_product(x, y, name)
}

#' Multiply two dense matrices
#' @param x,y,name As for product_of().
#' @noRd
dense_product <- function(x, y, name) {
  if (is.complex(x) || is.complex(y)) {
    return(complex_product(x, y, name))
  }
  operands <- as_reals(x, y)
  x <- operands[[1]]
  y <- operands[[2]] %||% x
  layout <- product_layout(x, y, name, is.null(operands[[2]]))
  backend <- backend_of(x)
  extents <- layout$shape[["dim"]]
  if (all(min(extents) == 1, layout$depth > 0, layout$depth < 2^31, backend != "only_clblast")) {
    return(vector_product(x, y, name, layout))
  }
  apply_primitive(
    product_primitive,
    x = x, y = y, name = name, shape = layout$shape, depth = layout$depth, backend = backend
  )
}

#' Multiply two dense matrices of which one is complex, by the products of their parts
#' @param x,y,name As for product_of().
#' @noRd
complex_product <- function(x, y, name) {
  like <- leading_array(list(x, y))
  parts <- function(z) {
    z <- if (!is.null(z)) as_array_like(z, like)
    if (is.complex(z)) lapply(list(Re(z), Im(z)), cl_compute) else list(z)
  }
  a <- parts(x)
  b <- parts(y)
  if (is.null(y)) {
    mixed <- product_layout(x, x, name, TRUE)$shape
    mixed <- with_shape(dense_product(a[[1]], a[[2]], name), mixed)
    real <- dense_product(a[[1]], NULL, name) - dense_product(a[[2]], NULL, name)
    return(apply_operation("complex", list(real, mixed + t(mixed))))
  }
  terms <- unlist(lapply(a, function(one) lapply(b, dense_product, x = one, name = name)), FALSE)
  if (length(terms) == 4) terms <- list(terms[[1]] - terms[[4]], terms[[2]] + terms[[3]])
  apply_operation("complex", terms)
}

#' Work out a product that has one row or one column, as that of a matrix and a vector
#' @param x,y,name As for product_of(). They are arrays of one real type, and not empty.
#' @param layout A list, from product_layout().
#' @noRd
vector_product <- function(x, y, name, layout) {
  extents <- layout$shape[["dim"]]
  is_left <- extents[[2]] == 1
  flips <- if (is_left) name == "crossprod" else name != "tcrossprod"
  sides <- c(prod(extents), layout$depth)
  matrix <- with_shape(if (is_left) x else y, matrix_shape(if (flips) rev(sides) else sides))
  vector <- flat(if (is_left) y else x)
  column <- .Call(ffi_linalg_matrix_vector, matrix, vector, if (flips) "crossprod" else "%*%")
  with_shape(column, layout$shape)
}

#' Multiply two arrays of one real type
#' @param x,y,name As for product_of().
#' @param shape,depth What product_layout() gave.
#' @param backend String: what runs it, from backend_of().
#' @noRd
product_primitive <- list(
  name = "product",
  result = function(x, y, name, shape, depth, backend) {
    result_spec(prod(shape[["dim"]]), shape, type = cl_type(x))
  },
  lower = function(x, y, name, shape, depth, backend) {
    extents <- shape[["dim"]]
    if (name != "tcrossprod" && fuses_into_gram(x, y, name, extents, depth, backend)) {
      tall <- if (name == "crossprod") x else view(x, c(depth, extents[[1]]), c(extents[[1]], 1))
      return(fused_gram(tall, y, extents, depth, backend))
    }
    a <- strided_of(x, c(extents[[1]], depth), name == "crossprod")
    b <- strided_of(y, c(depth, extents[[2]]), name == "tcrossprod")
    gemm(a, b, new_strided(x, extents), backend)$buffer
  },
  derivative = function(g, r, wants, x, y, name, shape, depth, backend) {
    extents <- shape[["dim"]]
    g <- with_shape(g, matrix_shape(extents))
    # An NA that is left out later has a cotangent of 0, and must add nothing.
    finite <- function(x, extents, flips) {
      with_shape(ifelse(is.finite(x), x, 0L), matrix_shape(if (flips) rev(extents) else extents))
    }
    a <- finite(x, c(extents[[1]], depth), name == "crossprod")
    b <- finite(y, c(depth, extents[[2]]), name == "tcrossprod")
    list(
      x = if (wants(x)) {
        switch(name, `%*%` = tcrossprod(g, b), crossprod = tcrossprod(b, g), g %*% b)
      },
      y = if (wants(y)) {
        switch(name, `%*%` = crossprod(a, g), crossprod = a %*% g, crossprod(g, a))
      }
    )
  }
)

#' Work out the size and names of a product
#' @param x,y Arrays or sparse matrices: the factors.
#' @param name A string, as for product_of().
#' @param is_alone A flag: whether no `y` was given.
#' @return A list of the result's `shape`, and the `depth` that is summed over.
#' @noRd
product_layout <- function(x, y, name, is_alone) {
  kept <- c(1 + (name == "crossprod"), 2 - (name == "tcrossprod"))
  left <- shape_of(x)[["dim"]]
  right <- shape_of(y)[["dim"]]
  # In the usual cases, a vector runs along the depth.
  if (name != "tcrossprod" && length(left) + length(right) == 2) {
    left <- left %||% c(length(x), 1)[c(3 - kept[[1]], kept[[1]])]
    right <- right %||% c(length(y), 1)
  }
  depth <- left[3 - kept[[1]]]
  if (length(left) != 2 || length(right) != 2 || depth != right[[3 - kept[[2]]]]) {
    return(asked_product_layout(x, y, name, is_alone))
  }
  extents <- c(left[[kept[[1]]]], right[[kept[[2]]]])
  list(shape = matrix_shape(extents, product_labels(x, y, kept)), depth = depth)
}

#' Give the dimnames of a product
#' @param x,y Arrays or sparse matrices: the factors.
#' @param kept A numeric vector: the dimension of each that is not summed over.
#' @noRd
product_labels <- function(x, y, kept = 1:2) {
  left <- shape_of(x)$dimnames[kept[[1]]]
  right <- shape_of(y)$dimnames[kept[[2]]]
  c(if (is.null(left)) list(NULL) else left, if (is.null(right)) list(NULL) else right)
}

#' Ask base R for the layout of a product that is not of the usual kinds
#'
#' Whether a vector is a row or a column has many cases, which change with R's version. So R gets
#' small arrays whose extents are equal, 0 or 1 just where the real ones are.
#' @param x,y,name,is_alone As for product_layout().
#' @noRd
asked_product_layout <- function(x, y, name, is_alone) {
  operands <- lapply(list(x, y), function(one) if (length(dim(one)) > 2) flat(one) else one)
  extents <- lapply(operands, function(one) dim(one) %||% length(one))
  sizes <- unique(c(0, 1, unlist(extents)))
  known <- unlist(lapply(operands, dimnames), FALSE)
  small <- Map(function(one, extents) {
    codes <- base::match(extents, sizes) - 1
    labels <- Map(function(own, code) {
      if (length(own)) rep(Position(function(other) identical(other, own), known), code)
    }, dimnames(one), codes[seq_along(dimnames(one))])
    if (length(dim(one))) array(0, codes, labels) else numeric(codes)
  }, operands, extents)
  product <- get(name, baseenv())
  answer <- tryCatch(product(small[[1]], if (!is_alone) small[[2]]), error = function(error) {
    fail_nonconforming(extents)
  })
  extents <- sizes[dim(answer) + 1]
  check_extents(extents)
  labels <- lapply(dimnames(answer), function(tag) if (length(tag)) known[[as.integer(tag[[1]])]])
  list(
    shape = as_shape(as.integer(extents), labels),
    depth = if (all(extents > 0)) length(x) / extents[[1]] else 0
  )
}

#' Raise the error for operands whose sizes do not fit
#' @param extents A list of two numeric vectors: dimensions, or a length.
#' @noRd
fail_nonconforming <- function(extents) {
  shown <- vapply(
    extents, function(one) paste0(if (length(one) == 1) "of length ", format_dim(one)), ""
  )
  fail(
    "argument", "non-conformable arguments: one is ", shown[[1]], ", the other ", shown[[2]], "."
  )
}

set_methods("%*%", 2, function(x, y) product_of(x, not_null(y), "%*%"))

set_methods("crossprod", 2, function(x, y = NULL, ...) product_of(x, y, "crossprod"))

set_methods("tcrossprod", 2, function(x, y = NULL, ...) product_of(x, y, "tcrossprod"))
