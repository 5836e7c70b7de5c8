// The linalg layer's routines that R calls, as in the runtime's entries.h.
#ifndef ROPENCL_LINALG_ENTRIES_H
#define ROPENCL_LINALG_ENTRIES_H

#include "../runtime/system/entries.h"

#define LINALG_ENTRIES(X) \
  X(ffi_linalg_axpby, 5) \
  X(ffi_linalg_batch, 3) \
  X(ffi_linalg_batch_multiply, 4) \
  X(ffi_linalg_cholesky, 3) \
  X(ffi_linalg_condense, 6) \
  X(ffi_linalg_diagonalise, 5) \
  X(ffi_linalg_distances, 4) \
  X(ffi_linalg_householder, 5) \
  X(ffi_linalg_is_lazy, 3) \
  X(ffi_linalg_lu, 4) \
  X(ffi_linalg_matrix_vector, 3) \
  X(ffi_linalg_multiply, 6) \
  X(ffi_linalg_multiply_upper, 4) \
  X(ffi_linalg_nearest, 6) \
  X(ffi_linalg_open_clblast, 1) \
  X(ffi_linalg_overlap, 2) \
  X(ffi_linalg_pairwise, 5) \
  X(ffi_linalg_pivoted_cholesky, 5) \
  X(ffi_linalg_reconstruct, 1) \
  X(ffi_linalg_reflect, 6) \
  X(ffi_linalg_strided, 3) \
  X(ffi_linalg_substitute, 5) \
  X(ffi_sparse_multiply, 5)

LINALG_ENTRIES(DECLARE_ENTRY)

#endif
