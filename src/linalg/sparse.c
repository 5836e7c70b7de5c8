// Products of compressed rows with dense matrices: see sparse.cl.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "blend.h"
#include "call.h"
#include "entries.h"

// A GPU's work-item puts HELD products in local memory, or half as many if that is not roomy.
enum { CPU_PATH = 16384, HELD = 16, WIDTH = 4, ROOMY_LOCAL_BYTES = 40000 };

// With so many entries for each of its rows, a dense matrix is worth copying to lie by row.
enum { MANY_READS = 8 };

// The members of the list that R code keeps for a sparse matrix whose parts it has checked.
enum { STARTS, COLUMNS, VALUES, PLAN, WIDE_PLAN };

static const buffer_t *part(SEXP parts, R_xlen_t which, const site_t *site) {
  return handle_get_in(VECTOR_ELT(parts, which), KIND_BUFFER, "A sparse matrix", site->context);
}

static const buffer_t *plan_of(SEXP parts, R_xlen_t which, const site_t *site, int64_t rows,
                               int64_t tiles, int64_t path) {
  if (VECTOR_ELT(parts, which) == R_NilValue) {
    buffer_t *plan = buffer_new(site->context, element_type(VALUE_INTEGER), (uint64_t)tiles + 1,
                                CL_MEM_READ_WRITE, site->context->queue);
    call_t call;
    call_start(&call, site, 64, "sparse make_plan PLANNING");
    call_buffer(&call, part(parts, STARTS, site), USE_READ);
    call_buffer(&call, plan, USE_REPLACE);
    call_numbers(&call, rows, 0, tiles, path);
    call_launch(&call, divide_up(tiles + 1, group_items_for(site, 64)),
                32 * group_items_for(site, 64));
    SET_VECTOR_ELT(parts, which, handle_new_child(plan, site->handle));
  }
  return part(parts, which, site);
}

// y = parts x. This fills in the plan, in place, the first time.
SEXP ffi_sparse_multiply(SEXP parts, SEXP x_, SEXP y_) {
  const site_t site = site_of(y_, R_NilValue);
  matrix_t x = matrix_of(x_, &site);
  const matrix_t y = matrix_of(y_, &site);
  if (is_empty(y)) {
    return R_NilValue;
  }
  const buffer_t *starts = part(parts, STARTS, &site);
  const buffer_t *values = part(parts, VALUES, &site);
  const int64_t entries = (int64_t)values->length;
  const bool is_wide = y.columns > 1;
  const bool has_room = queue_traits(site.context->queue)->local_bytes >= ROOMY_LOCAL_BYTES;
  const int held = has_room ? HELD : HELD / 2;
  const int width = !is_wide ? 1 : has_room ? WIDTH : WIDTH / 2;
  const int own = site.style.cpu ? CPU_PATH : held / width;
  const int64_t path = own * group_items_for(&site, 256);
  const int64_t tiles = divide_up(y.rows + entries, path);
  const buffer_t *plan = plan_of(parts, is_wide ? WIDE_PLAN : PLAN, &site, y.rows, tiles, path);
  const matrix_t carries = matrix_new(&site, tiles, y.columns);
  if (is_wide && is_by_column(x) && entries >= MANY_READS * x.rows && entries > 0) {
    const matrix_t by_row = matrix_new(&site, x.columns, x.rows);
    blend(&site, transposed(x), by_row, 1, 0, KEEP_ALL);
    x = transposed(by_row);
  }
  call_t call;
  call_start(&call, &site, 256, "sparse sparse OWN=%d WIDTH=%d", own, width);
  call_buffer(&call, starts, USE_READ);
  call_buffer(&call, plan, USE_READ);
  call_matrix(&call, carries, USE_REPLACE, 0);
  call_matrix(&call, y, write_mode(y, 0), 0);
  call_numbers(&call, y.rows, entries, tiles, y.columns);
  call_buffer(&call, part(parts, COLUMNS, &site), USE_READ);
  call_buffer(&call, values, USE_READ);
  call_matrix(&call, x, USE_READ, 0);
  call_launch(&call, tiles * divide_up(y.columns, width), 4 * path * width);
  if (tiles > 1) {
    call_start(&call, &site, 64, "sparse mend MENDING");
    call_buffer(&call, starts, USE_READ);
    call_buffer(&call, plan, USE_READ);
    call_matrix(&call, carries, USE_READ, 0);
    call_matrix(&call, y, USE_UPDATE, 0);
    call_numbers(&call, y.rows, entries, tiles, y.columns);
    call_number(&call, path);
    call_launch(&call, divide_up(tiles * y.columns, group_items_for(&site, 64)),
                8 * group_items_for(&site, 64));
  }
  return R_NilValue;
}
