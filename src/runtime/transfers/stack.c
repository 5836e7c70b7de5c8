// Joins R's vectors or matrices by rows. R's own c() and rbind() take far longer than downloading
// the parts did.
#include "../system/count.h"
#include "../system/entries.h"
#include "../system/os.h"
#include "../system/scope.h"
#include "../system/threads.h"
#include "convert.h"
#include "host.h"

#include <string.h>

typedef struct {
  const char **parts;
  // In bytes: where each part ends within a column of the whole.
  size_t *ends;
  size_t column_bytes, bytes;
  char *whole;
} pile_t;

static void copy_task(void *data, size_t index) {
  const pile_t *pile = data;
  const size_t end = smaller((index + 1) * HUGE_PAGE_BYTES, pile->bytes);
  size_t part = 0;
  for (size_t at = index * HUGE_PAGE_BYTES; at < end;) {
    const size_t within = at % pile->column_bytes;
    part = within == 0 ? 0 : part;
    while (pile->ends[part] <= within) {
      part++;
    }
    const size_t start = part == 0 ? 0 : pile->ends[part - 1];
    const size_t from = at / pile->column_bytes * (pile->ends[part] - start) + within - start;
    const size_t bytes = smaller(pile->ends[part] - within, end - at);
    memcpy(pile->whole + at, pile->parts[part] + from, bytes);
    at += bytes;
  }
}

// `parts` is a list of one or more plain vectors of one type, double, integer or logical. Each is
// `columns` columns, which is at least 1.
SEXP ffi_host_stack(SEXP parts, SEXP columns_) {
  const size_t count = (size_t)XLENGTH(parts);
  const size_t columns = (size_t)Rf_asReal(columns_);
  const storage_t storage = host_view(VECTOR_ELT(parts, 0), "A result").storage;
  const type_t type = {storage_scalar(storage), 1};
  pile_t pile = {.parts = (const char **)scope_allocate(count, sizeof(const char *)),
                 .ends = scope_allocate(count, sizeof(size_t))};
  for (size_t i = 0; i < count; i++) {
    SEXP part = VECTOR_ELT(parts, (R_xlen_t)i);
    pile.parts[i] = DATAPTR_RO(part);
    pile.column_bytes += (size_t)XLENGTH(part) / columns * type_bytes(type);
    pile.ends[i] = pile.column_bytes;
  }
  pile.bytes = pile.column_bytes * columns;
  const crew_t crew = {workers_allowed(), false};
  void *memory = NULL;
  SEXP whole = host_new(storage, type, pile.bytes / type_bytes(type), &memory);
  pile.whole = memory;
  os_prefer_huge_pages(memory, pile.bytes);
  workers_run(crew, copy_task, &pile, divide_up(pile.bytes, HUGE_PAGE_BYTES));
  return whole;
}
