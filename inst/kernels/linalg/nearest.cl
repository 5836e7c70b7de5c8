// Keeps the k nearest points for each query, in heaps whose root is the farthest. A work-item has
// one heap, for one query and one slice of the candidates.
//
// Element e of slice s is in column e * n_slices + s of `heap`, and at the same place in `ranks`.
// `before` is the index before the first candidate's.
#include "product.h"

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

// Puts a point in the place of a heap's root.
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

// Fills a heap with empty places.
static inline void empty_heap(global real *heap, global int *ranks, long step, long count) {
  for (long e = 0; e < count; e++) {
    SET_POINT(e, ((point_t){NAN, -1}));
  }
}

// Sorts a heap, with the nearest point first.
static inline void sort_heap(global real *heap, global int *ranks, long step, long count) {
  while (--count > 0) {
    const point_t last = POINT(count);
    const point_t root = POINT(0);
    SET_POINT(count, root);
    replace_root(heap, ranks, step, count, last);
  }
}

#if BUILDS_nearest
#if SCREENED == 32
typedef float score_t;
#else
typedef real score_t;
#endif
#define SCORES_INPUT(m) global const score_t *restrict m, long4 m##_at

// Gives the largest score that may belong to a nearer point than the root.
#define LIMIT(root) (SCREENED ? root.distance * scale * (root.distance * scale) : root.distance)

// Gives the Euclidean distance of a query from a point, as `search` does.
static inline real distance_between(global const real *query, long query_step,
                                    global const real *point, long point_step, int depth) {
  real total = 0;
#pragma unroll 16
  for (int d = 0; d < depth; d++) {
    const real difference = query[d * query_step] - point[d * point_step];
    total = fma(difference, difference, total);
  }
  return sqrt(total);
}

// `a` has the candidates' scores, a row for each query. If `before` is -1, `indices` has their
// indices, laid out as `a`. A score is the distance, unless they are SCREENED. It then has that
// many bits, and is a lower bound on the square of `scale` times the distance between rows of
// `queries` and `points`. That distance is worked out only where the bound lets a candidate pass.
KERNEL nearest(SLICE, SCORES_INPUT(a), global const int *indices, OUTPUT(heap), global int *ranks,
               long n_queries, long n_candidates, long k, long n_slices, long before,
               long starts_empty, long sorts, INPUT(queries), INPUT(points), long depth,
               real scale) {
  const long query = GLOBAL_ID % n_queries;
  const long slice = GLOBAL_ID / n_queries;
  if (slice >= n_slices) {
    return;
  }
  const long step = n_slices * heap_at.z;
  ranks += &AT(heap, query, slice) - heap;
  heap = &AT(heap, query, slice);
  empty_heap(heap, ranks, step, starts_empty ? k : 0);
  point_t root = POINT(0);
  for (long first = slice; first < n_candidates; first += AHEAD * n_slices) {
    score_t scores[AHEAD];
    EACH(l, AHEAD) scores[l] = AT(a, query, min(first + l * n_slices, n_candidates - 1));
    const real limit = LIMIT(root);
    uint passed = 0;
    EACH(l, AHEAD) passed |= (uint)(!(scores[l] > limit)) << (AHEAD - 1 - l);
    while (passed != 0) {
      const int bit = 31 - clz(passed);
      passed ^= 1U << bit;
      const long j = first + (AHEAD - 1 - bit) * n_slices;
      if (j < n_candidates && !(AT(a, query, j) > LIMIT(root))) {
        const point_t point = {SCREENED ? distance_between(&AT(queries, query, 0), queries_at.z,
                                                           &AT(points, before + j, 0), points_at.z,
                                                           depth)
                                        : AT(a, query, j),
                               before < 0 ? indices[&AT(a, query, j) - a] : before + j + 1};
        if (is_nearer(point, root)) {
          replace_root(heap, ranks, step, k, point);
          root = POINT(0);
        }
      }
    }
  }
  sort_heap(heap, ranks, step, sorts ? k : 0);
}

#else
// Works out the distances itself, between the queries in `a` and the candidates in `b`, so that
// none is stored. It has one slice. A work-group holds a BATCH of candidates at a time.
KERNEL search(SLICE, INPUT(a), INPUT(b), OUTPUT(heap), global int *ranks, long n_queries,
              long n_candidates, long depth, real alpha, long k, long before, long sorts) {
  local real4 batch[MAX_DEPTH][BATCH / 4];
  const bool has_query = GLOBAL_ID < n_queries;
  const long query = has_query ? GLOBAL_ID : 0;
  const long step = heap_at.z;
  ranks += &AT(heap, query, 0) - heap;
  heap = &AT(heap, query, 0);
  empty_heap(heap, ranks, step, has_query && before == 0 ? k : 0);
  point_t root = has_query ? POINT(0) : (point_t){0, 0};
  for (int first = 0; first < n_candidates; first += BATCH) {
    SYNC();
    for (uint i = get_local_id(0); i < depth * BATCH; i += GROUP_ITEMS) {
      ((local real *)batch)[i] = AT(b, min((long)first + i % BATCH, n_candidates - 1), i / BATCH);
    }
    SYNC();
    global const real *own = &AT(a, query, 0);
    real totals[BATCH] = {0};
    real n_missing[BATCH] = {0};
    real peaks[BATCH] = {0};
    _Pragma("unroll 4") for (int d = 0; d < (int)depth; d++, own += a_at.z) {
      const real x = *own;
      real others[BATCH];
      UNROLLED(i, BATCH / 4) vstore4(batch[d][i], i, others);
      UNROLLED(l, BATCH) COMBINE(real, totals[l], n_missing[l], peaks[l], x, others[l]);
    }
    UNROLLED(l, BATCH) {
      const point_t point = {finished(totals[l], n_missing[l], peaks[l], depth, alpha),
                             (int)before + first + l + 1};
      const bool is_kept = has_query && first + l < n_candidates && is_nearer(point, root);
      root = is_kept ? point : root;
      if (k > 1 && is_kept) {
        replace_root(heap, ranks, step, k, point);
        root = POINT(0);
      }
    }
  }
  if (has_query) {
    SET_POINT(0, root);
    sort_heap(heap, ranks, step, sorts ? k : 0);
  }
}
#endif
