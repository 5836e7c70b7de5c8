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
  // In bytes: where each part ends within a column of the result.
  size_t *ends;
  size_t column_bytes, bytes;
  char *result;
} join_t;

// Fills one huge page's worth of the result, from the parts that reach into it.
static void copy_task(void *data, size_t index) {
  const join_t *join = data;
  const size_t end = smaller((index + 1) * HUGE_PAGE_BYTES, join->bytes);
  size_t part = 0;
  for (size_t at = index * HUGE_PAGE_BYTES; at < end;) {
    const size_t within = at % join->column_bytes;
    part = within == 0 ? 0 : part;
    while (join->ends[part] <= within) {
      part++;
    }
    const size_t start = part == 0 ? 0 : join->ends[part - 1];
    const size_t from = at / join->column_bytes * (join->ends[part] - start) + within - start;
    const size_t bytes = smaller(join->ends[part] - within, end - at);
    memcpy(join->result + at, join->parts[part] + from, bytes);
    at += bytes;
  }
}

// Joins parts by rows, into a vector without attributes. `parts` is a list of one or more plain
// vectors of one type: double, integer or logical. Each has `columns` columns, which is at least 1.
SEXP ffi_host_stack(SEXP parts, SEXP columns_) {
  const size_t count = (size_t)XLENGTH(parts);
  const size_t columns = (size_t)Rf_asReal(columns_);
  const storage_t storage = host_view(VECTOR_ELT(parts, 0), "A result").storage;
  const type_t type = {storage_scalar(storage), 1};
  join_t join = {.parts = (const char **)scope_allocate(count, sizeof(const char *)),
                 .ends = scope_allocate(count, sizeof(size_t))};
  for (size_t i = 0; i < count; i++) {
    SEXP part = VECTOR_ELT(parts, (R_xlen_t)i);
    join.parts[i] = DATAPTR_RO(part);
    join.column_bytes += (size_t)XLENGTH(part) / columns * type_bytes(type);
    join.ends[i] = join.column_bytes;
  }
  join.bytes = join.column_bytes * columns;
  const threading_t threading = {workers_allowed(), false};
  void *memory = NULL;
  SEXP result = host_new(storage, type, join.bytes / type_bytes(type), &memory);
  join.result = memory;
  os_prefer_huge_pages(memory, join.bytes);
  workers_run(threading, copy_task, &join, divide_up(join.bytes, HUGE_PAGE_BYTES));
  return result;
}
