// Products of a matrix and a vector. They are reductions, and so fuse with what is around them.
#include <string.h>

#include "../array/array.h"
#include "../array/vector.h"
#include "../graph/admit.h"
#include "../graph/reduction.h"
#include "../graph/view.h"
#include "entries.h"

// Gives the extents of a matrix without names, or NULL for any other R value.
static const int *bare_extents(SEXP x) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  return Rf_xlength(dim) == 2 && Rf_getAttrib(x, R_DimNamesSymbol) == R_NilValue ? INTEGER_RO(dim)
                                                                                 : NULL;
}

// Gives the node of a vector or column of that length, in the type and context of another node.
// Gives R_NilValue for anything else.
static SEXP column_node(SEXP x, R_xlen_t length, SEXP like) {
  const int *extents = bare_extents(x);
  const bool is_resident = is_array(x) && vector_within(x) != R_NilValue;
  if (!(is_resident || (TYPEOF(x) == REALSXP && !Rf_isObject(x))) || XLENGTH(x) != length ||
      (extents ? extents[1] != 1 : Rf_isArray(x))) {
    return R_NilValue;
  }
  SEXP context = VECTOR_ELT(like, NODE_CONTEXT);
  SEXP node = is_resident ? array_node(x) : upload_values(x, node_data(like)->type, context);
  return node_data(node)->type == node_data(like)->type && VECTOR_ELT(node, NODE_CONTEXT) == context
             ? node
             : R_NilValue;
}

// Takes the product that `name` stands for, of a matrix of reals and a vector, and gives a column.
// Gives NULL if they are not of that kind, or have dimnames, or are empty. Steps of a fit are
// mostly these, and so are spared R's checks.
SEXP ffi_linalg_matrix_vector(SEXP matrix_, SEXP vector_, SEXP name_) {
  const char *name = CHAR(STRING_ELT(name_, 0));
  const int *extents =
      is_array(matrix_) && vector_within(matrix_) != R_NilValue ? bare_extents(matrix_) : NULL;
  if (!extents || XLENGTH(matrix_) == 0 || TYPEOF(matrix_) != REALSXP ||
      strcmp(name, "tcrossprod") == 0) {
    return R_NilValue;
  }
  const bool of_rows = strcmp(name, "crossprod") != 0;
  const int count = extents[!of_rows];
  SEXP matrix = PROTECT(array_node(matrix_));
  SEXP vector = PROTECT(column_node(vector_, extents[of_rows], matrix));
  if (vector == R_NilValue) {
    UNPROTECT(2);
    return R_NilValue;
  }
  const term_t terms[] = {{(uint64_t)extents[0], !of_rows}, {(uint64_t)extents[1], of_rows}};
  SEXP repeated = PROTECT(
      count == 1 ? vector : admit_node(view_new(vector, node_data(matrix)->length, 0, terms, 2)));
  SEXP node = admit_node(
      reduction_new(matrix, repeated, (uint64_t)count, of_rows, (method_t){.reducer = REDUCE_DOT}));
  SEXP product = PROTECT(array_new(node, R_NilValue));
  SEXP dim = PROTECT(Rf_allocVector(INTSXP, 2));
  INTEGER(dim)[0] = count;
  INTEGER(dim)[1] = 1;
  Rf_setAttrib(product, R_DimSymbol, dim);
  UNPROTECT(5);
  return product;
}
