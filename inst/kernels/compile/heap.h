// Local vectors in device memory. Each work-item has its own cells of eight bytes, and takes room
// from them in turn. Nothing is given back: a vector keeps its room, and at least doubles it to
// grow.
//
// On a GPU the cells of up to 32 neighbours alternate, so that their reads of one offset coalesce.

// It has at most 2^30 cells.
typedef struct {
  global long *cells;
  int next;
  int left;
  int stride;
} r_heap_t;

// Intel's GPU compiler crashes on a pointer that a loop may change, so this has a place instead.
typedef struct {
  int start;
  int room;
} r_vector_t;

#define HEAP_STRIDE(heap) (CPU ? 1 : (heap)->stride)
#define CELL(vector, at) heap->cells[(long)((vector).start + (at)) * HEAP_STRIDE(heap)]
#define INT_OF_CELL(cell) (int)(cell)
#define FLOAT_OF_CELL(cell) as_float((int)(cell))
#define DOUBLE_OF_CELL(cell) as_double(cell)
#define CELL_OF_INT(x) (long)(x)
#define CELL_OF_FLOAT(x) (long)as_int(x)
#define CELL_OF_DOUBLE(x) as_long(x)

// Gives the heap of this work-item, where `size` of them have `n_cells` each.
static inline r_heap_t r_heap(global long *cells, long n_cells, uint size) {
  const uint stride = CPU ? 1 : min(size, 32U);
  const uint item = get_global_id(0);
  return (r_heap_t){cells + (item - item % stride) * n_cells + item % stride, 0, n_cells, stride};
}

// Makes room for `length` elements, and keeps the first `kept`. Gives false if there is none.
static inline bool r_reserve(r_heap_t *heap, r_vector_t *vector, int length, int kept) {
  if (length <= vector->room) {
    return true;
  }
  const int room = max(length, 2 * vector->room);
  if (room > heap->left) {
    return false;
  }
  const r_vector_t grown = {heap->next, room};
  for (int at = 0; at < kept; at++) {
    CELL(grown, at) = CELL(*vector, at);
  }
  *vector = grown;
  heap->next += room;
  heap->left -= room;
  return true;
}

static inline void r_swap(r_vector_t *a, r_vector_t *b) {
  const r_vector_t kept = *a;
  *a = *b;
  *b = kept;
}
