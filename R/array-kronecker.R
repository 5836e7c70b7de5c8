# Kronecker products, which are views of their operands.

#' Give the dimnames of a Kronecker product, as `make.dimnames` does
#' @param x,y Arrays or sparse matrices: the operands.
#' @param left,right Numeric vectors of one length: their dimensions.
#' @noRd
kronecker_labels <- function(x, y, left, right) {
  if (is.null(dimnames(x)) && is.null(dimnames(y))) {
    return(NULL)
  }
  lapply(seq_along(left), function(k) {
    own <- function(z, extents) dimnames(z)[k][[1]] %||% character(extents[[k]])
    paste(rep(own(x, left), each = right[[k]]), own(y, right), sep = ":", recycle0 = TRUE)
  })
}

# nolint start: object_name_linter.

#' Work out kronecker() where an operand is an array
#' @param X,Y,FUN,make.dimnames,... As for that.
#' @noRd
dense_kronecker <- function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
  like <- leading_array(list(X, Y))
  operands <- lapply(list(X, Y), function(x) {
    x <- as_array_like(if (is.data.frame(x)) frame_as_matrix(x) else x, like)
    if (is.null(dim(x))) {
      with_shape(x, as_shape(length(x), if (length(names(x))) list(names(x))))
    } else {
      x
    }
  })
  rank <- max(lengths(lapply(operands, dim)))
  extents <- lapply(operands, function(x) c(dim(x), rep(1, rank))[seq_len(rank)])
  check_extents(extents[[1]] * extents[[2]])
  # In each dimension, the second operand's place changes faster.
  turns <- c(rbind(extents[[2]], extents[[1]]))
  x <- view(operands[[1]], turns, c(rbind(0, strides_of(extents[[1]]))))
  y <- view(operands[[2]], turns, c(rbind(strides_of(extents[[2]]), 0)))
  # R works this one out as a matrix product, which is never an integer.
  if (identical(FUN, "*") && is_integral(x) && is_integral(y)) x <- x / 1
  result <- match.fun(FUN)(x, y, ...)
  if (length(result) != length(x)) {
    fail("argument", "`FUN` must give a value for each pair, but gave ", length(result), ".")
  }
  dim(result) <- extents[[1]] * extents[[2]]
  if (as_option(make.dimnames, "make.dimnames")) {
    dimnames(result) <- kronecker_labels(operands[[1]], operands[[2]], extents[[1]], extents[[2]])
  }
  result
}

# nolint end

# Base R's function calls the methods package's generic for any S4 object.
local(for (classes in list(c("cl_array", "ANY"), c("ANY", "cl_array"), rep("cl_array", 2))) {
  setMethod("kronecker", classes, dense_kronecker, topenv())
})
