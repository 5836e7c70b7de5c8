skip_without_matrix <- function() {
  testthat::skip_if_not_installed("Matrix", "1.5")
  array_types_here()
}

# Small whole numbers, so that sums and products are exact in any order.
random_sparse <- function(rows, columns, count) {
  Matrix::sparseMatrix(
    sample(rows, count, TRUE), sample(columns, count, TRUE),
    x = as.double(sample(c(-4:-1, 1:4), count, TRUE)), dims = c(rows, columns)
  )
}

shipped_matrix <- function(name) {
  path <- system.file("external", paste0(name, ".mtx"), package = "Matrix")
  if (nzchar(path)) {
    return(Matrix::readMM(path))
  }
  found <- get(utils::data(list = name, package = "Matrix", envir = environment()))
  if (is.list(found)) found$mm else found
}

# The five-point Laplacian of a square grid.
grid_matrix <- function(side) {
  line <- Matrix::bandSparse(side, k = -1:1, diagonals = lapply(c(-1, 2, -1), rep, side))
  Matrix::kronecker(line, Matrix::Diagonal(side)) + Matrix::kronecker(Matrix::Diagonal(side), line)
}

plain_matrix <- function(x) {
  x <- as.matrix(x) + 0
  if (is.null(unlist(dimnames(x)))) dimnames(x) <- NULL
  x
}

expect_sparse <- function(actual, expected, tolerance = 0) {
  testthat::expect_s4_class(actual, "cl_sparse")
  collected <- cl_collect(actual)
  testthat::expect_true(inherits(collected, "dgCMatrix") && validObject(collected))
  expect_like_r(plain_matrix(collected), plain_matrix(expected), tolerance)
}
