// Slices: the indices that are ranges, which need no positions on the device.
//
// R code has a range as four doubles: the extent that it lies in, its first position from 1, its
// length, and its step. Those of several dimensions are the columns of a matrix.
#include "../graph/admit.h"
#include "../graph/view.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "array.h"
#include "entries.h"
#include "vector.h"

#include <math.h>
#include <stdlib.h>

enum { SCANNED_RUN = 256 };

typedef struct {
  double extent, first, count, by;
} range_t;

// Tells whether a vector is one that R keeps as its two ends, as it does `a:b`.
static bool is_compact(SEXP i) {
  static SEXP classes[2];
  for (size_t k = 0; k < 2 && !classes[k]; k++) {
    SEXP sample = R_ParseEvalString(k == 0 ? "1:2" : "2^31:(2^31 + 1)", R_BaseEnv);
    classes[k] = ALTREP(sample) ? ALTREP_CLASS(sample) : R_NilValue;
  }
  return ALTREP(i) && ALTREP_CLASS(i) == classes[TYPEOF(i) == REALSXP] && !DATAPTR_OR_NULL(i);
}

// Gives an element of a numeric vector.
static double number_at(SEXP i, R_xlen_t k) {
  return TYPEOF(i) == REALSXP              ? REAL_ELT(i, k)
         : INTEGER_ELT(i, k) == NA_INTEGER ? NA_REAL
                                           : INTEGER_ELT(i, k);
}

// Tells whether each element of a numeric vector is `by` more than the one before. A loop that
// cannot stop early is quicker, so it takes a few at a time.
static bool has_step(SEXP i, double by) {
  const R_xlen_t count = XLENGTH(i);
  const double *reals = TYPEOF(i) == REALSXP ? REAL_RO(i) : NULL;
  const int *integers = reals ? NULL : INTEGER_RO(i);
  const int64_t step = (int64_t)by;
  bool holds = true;
  for (R_xlen_t begin = 1; holds && begin < count; begin += SCANNED_RUN) {
    const R_xlen_t end = smaller(begin + SCANNED_RUN, count);
    for (R_xlen_t k = begin; reals && k < end; k++) {
      holds &= reals[k] == reals[k - 1] + by;
    }
    for (R_xlen_t k = begin; integers && k < end; k++) {
      holds &= integers[k] == integers[k - 1] + step;
    }
  }
  return holds;
}

// Reads an index as a range that is not empty and lies in `range->extent`, or gives false.
static bool read_range(SEXP i, range_t *range) {
  const double extent = range->extent;
  if (Rf_inherits(i, "ropencl_empty_subscript")) {
    *range = (range_t){extent, 1, extent, 1};
    return extent > 0;
  }
  if ((TYPEOF(i) != INTSXP && TYPEOF(i) != REALSXP) || XLENGTH(i) == 0 || Rf_isObject(i) ||
      Rf_isMatrix(i)) {
    return false;
  }
  const double count = (double)XLENGTH(i);
  const double first = number_at(i, 0);
  const double last = number_at(i, XLENGTH(i) - 1);
  const double by = count > 1 ? (last - first) / (count - 1) : 1;
  const double least = fmin(first, last);
  const double greatest = fmax(first, last);
  if (first != floor(first) || by != floor(by) || least <= INT32_MIN || greatest > extent ||
      !(is_compact(i) || has_step(i, by))) {
    return false;
  }
  if (least >= 1) {
    *range = (range_t){extent, first, count, by};
    return true;
  }
  // Negative numbers leave a range if they take off one end.
  const double begin = greatest >= -1 ? 1 - least : 1;
  const double end = greatest >= -1 ? extent : fmin(-greatest - 1, extent);
  *range = (range_t){extent, begin, end - begin + 1, 1};
  return greatest <= 0 && least < 0 && fabs(by) <= 1 && (greatest >= -1 || -least >= extent) &&
         end >= begin;
}

// Gives the ranges of a list of indices, each in its one of `extents`, or NULL if one is no range.
SEXP ffi_ranges(SEXP indices, SEXP extents) {
  const R_xlen_t rank = XLENGTH(indices);
  if (rank != Rf_xlength(extents) || rank > MAX_SLICES) {
    return R_NilValue;
  }
  SEXP ranges = PROTECT(Rf_allocMatrix(REALSXP, 4, (int)rank));
  bool are_ranges = true;
  for (R_xlen_t d = 0; are_ranges && d < rank; d++) {
    range_t *range = (range_t *)REAL(ranges) + d;
    range->extent = number_at(extents, d);
    are_ranges = read_range(VECTOR_ELT(indices, d), range);
  }
  UNPROTECT(1);
  return are_ranges ? ranges : R_NilValue;
}

// Gives the node of an array whose length the ranges' extents must make up.
static SEXP node_within(SEXP x, const range_t *ranges, size_t rank) {
  SEXP node = array_node(x);
  double length = 1;
  for (size_t d = 0; d < rank; d++) {
    length *= ranges[d].extent;
  }
  if (length != (double)node_data(node)->length) {
    fail_changed_slots();
  }
  return node;
}

// Gives the slice of an array at some ranges, with no names. It has dimensions if there are several
// ranges, unless `drops` leaves at most one that is longer than 1.
SEXP ffi_array_slice(SEXP x, SEXP ranges_, SEXP drops) {
  const range_t *ranges = (const range_t *)REAL_RO(ranges_);
  const size_t rank = (size_t)XLENGTH(ranges_) / 4;
  SEXP node = PROTECT(node_within(x, ranges, rank));
  term_t terms[MAX_SLICES];
  size_t n_terms = 0;
  int extents[MAX_SLICES];
  size_t n_kept = 0;
  double offset = 0;
  double stride = 1;
  double length = 1;
  bool is_whole = true;
  for (const range_t *range = ranges; range < ranges + rank; range++) {
    offset += (range->first - 1) * stride;
    length *= range->count;
    is_whole = is_whole && range->count == range->extent && range->by == 1;
    if (range->count > 1) {
      terms[n_terms++] = (term_t){(uint64_t)range->count, (uint64_t)(int64_t)(range->by * stride)};
    }
    if (rank > 1 && (range->count > 1 || !Rf_asLogical(drops))) {
      extents[n_kept++] = (int)range->count;
    }
    stride *= range->extent;
  }
  SEXP slice = PROTECT(array_new(
      is_whole ? node
               : admit_node(view_new(node, (uint64_t)length, (uint64_t)offset, terms, n_terms)),
      R_NilValue));
  if (n_kept > 1) {
    SEXP dim = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)n_kept));
    for (size_t d = 0; d < n_kept; d++) {
      INTEGER(dim)[d] = extents[d];
    }
    Rf_setAttrib(slice, R_DimSymbol, dim);
    UNPROTECT(1);
  }
  UNPROTECT(2);
  return slice;
}

// Tells whether an array has no attributes but its class and plain dimensions, of which it has none
// or several.
static bool is_bare(SEXP x) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  return vector_within(x) != R_NilValue &&
         !(attribute_kinds(x) & (HAS_NAMES | HAS_OTHER_ATTRIBUTES)) && Rf_xlength(dim) != 1 &&
         Rf_getAttrib(dim, R_NamesSymbol) == R_NilValue;
}

// Gives the ranges of an array's indices, as ffi_ranges() does.
SEXP ffi_array_ranges(SEXP x, SEXP indices) {
  SEXP extents = PROTECT(XLENGTH(indices) == 1 ? ffi_array_length(x)
                                               : field(PROTECT(ffi_array_shape(x)), "dim"));
  SEXP ranges = ffi_ranges(indices, extents);
  UNPROTECT(XLENGTH(indices) == 1 ? 1 : 2);
  return ranges;
}

// Does all the work of `[` if the indices are ranges and the array has no names. Else it gives
// NULL.
SEXP ffi_array_extract(SEXP x, SEXP indices, SEXP drops) {
  const bool is_plain = XLENGTH(indices) > 0 && Rf_isLogical(drops) && XLENGTH(drops) == 1 &&
                        Rf_asLogical(drops) != NA_LOGICAL && is_bare(x) &&
                        !(XLENGTH(indices) == 1 && Rf_isObject(VECTOR_ELT(indices, 0)));
  SEXP ranges = PROTECT(is_plain ? ffi_array_ranges(x, indices) : R_NilValue);
  SEXP slice = ranges == R_NilValue ? ranges : ffi_array_slice(x, ranges, drops);
  UNPROTECT(1);
  return slice;
}

// Gives an array with a slice replaced by `value`, which has its type. That has one element, or one
// for each of the slice's.
SEXP ffi_array_update(SEXP x, SEXP ranges_, SEXP value) {
  const range_t *ranges = (const range_t *)REAL_RO(ranges_);
  const size_t rank = (size_t)XLENGTH(ranges_) / 4;
  SEXP old = PROTECT(node_within(x, ranges, rank));
  SEXP given = PROTECT(array_node(value));
  const bool is_single = node_data(given)->length == 1;
  slice_t slices[MAX_SLICES];
  // Where a range goes down or stands still, the values are taken from the end.
  term_t terms[MAX_SLICES];
  uint64_t offset = 0;
  uint64_t stride = 1;
  uint64_t length = 1;
  for (size_t d = 0; d < rank; stride *= (uint64_t)ranges[d++].count) {
    const range_t range = ranges[d];
    const double least = fmin(range.first, range.first + (range.count - 1) * range.by);
    slices[d] =
        (slice_t){(uint64_t)range.extent, (uint64_t)least - 1,
                  range.by == 0 ? 1 : (uint64_t)range.count, (uint64_t)fmax(fabs(range.by), 1)};
    terms[d] = (term_t){slices[d].count, range.by > 0 ? stride : -stride};
    offset += range.by > 0 ? 0 : ((uint64_t)range.count - 1) * stride;
    length *= slices[d].count;
  }
  if ((!is_single && node_data(given)->length != stride) ||
      node_data(given)->type != node_data(old)->type) {
    fail_changed_slots();
  }
  SEXP values = PROTECT(is_single    ? admit_node(view_new(given, length, 0, NULL, 0))
                        : offset > 0 ? admit_node(view_new(given, length, offset, terms, rank))
                                     : given);
  SEXP node =
      length == node_data(old)->length ? values : admit_node(update_new(old, values, slices, rank));
  UNPROTECT(3);
  return array_new(node, array_shape(x));
}
