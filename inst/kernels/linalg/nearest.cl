// Keeps the k nearest points for each query, in heaps whose root is the farthest. A work-item has
// one heap, for one query and one slice of the candidates.
//
// `a` has the candidates' distances, a row for each query. `before` is the index before the first
// candidate's, or -1 if `indices` has them, laid out as `a`. Element e of slice s is in column
// e * n_slices + s of `heap`, and at the same place in `ranks`.
#include "matrix.h"

typedef struct {
  real distance;
  int index;
} point_t;

// NA comes last, and ties go by index. An empty place is NA with the largest index.
static inline bool is_nearer(point_t a, point_t b) {
  const bool is_tie = a.distance == b.distance || (isnan(a.distance) && isnan(b.distance));
  return is_tie ? (uint)a.index < (uint)b.index : a.distance < b.distance || isnan(b.distance);
}

#define POINT(e) ((point_t){heap[(e)*step], ranks[(e)*step]})
#define SET_POINT(e, point) (heap[(e)*step] = point.distance, ranks[(e)*step] = point.index)

static inline void replace_root(global real *heap, global int *ranks, long step, long count,
                                point_t point) {
  long place = 0;
  for (long child = 1; child < count; child = 2 * place + 1) {
    child += child + 1 < count && is_nearer(POINT(child), POINT(child + 1));
    const point_t farther = POINT(child);
    if (!is_nearer(point, farther)) {
      break;
    }
    SET_POINT(place, farther);
    place = child;
  }
  SET_POINT(place, point);
}

KERNEL nearest(SLICE, INPUT(a), global const int *indices, OUTPUT(heap), global int *ranks,
               long n_queries, long n_candidates, long k, long n_slices, long before,
               long starts_empty, long sorts) {
  const long query = GLOBAL_ID % n_queries;
  const long slice = GLOBAL_ID / n_queries;
  if (slice >= n_slices) {
    return;
  }
  const long step = n_slices * heap_at.z;
  ranks += &AT(heap, query, slice) - heap;
  heap = &AT(heap, query, slice);
  for (long e = 0; starts_empty && e < k; e++) {
    SET_POINT(e, ((point_t){NAN, -1}));
  }
  point_t root = POINT(0);
  for (long first = slice; first < n_candidates; first += 8 * n_slices) {
    real distances[8];
    UNROLLED(l, 8) distances[l] = AT(a, query, min(first + l * n_slices, n_candidates - 1));
    bool has_nearer = false;
    UNROLLED(l, 8) has_nearer |= !(distances[l] > root.distance);
    for (long j = first; has_nearer && j < min(first + 8 * n_slices, n_candidates); j += n_slices) {
      const point_t point = {AT(a, query, j),
                             before < 0 ? indices[&AT(a, query, j) - a] : before + j + 1};
      if (is_nearer(point, root)) {
        replace_root(heap, ranks, step, k, point);
        root = POINT(0);
      }
    }
  }
  for (long count = k - 1; sorts && count > 0; count--) {
    const point_t last = POINT(count);
    root = POINT(0);
    SET_POINT(count, root);
    replace_root(heap, ranks, step, count, last);
  }
}
