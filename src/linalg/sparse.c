// Products of compressed rows with dense matrices: see sparse.cl.
#include "call.h"
#include "entries.h"

enum { CPU_PATH = 16384, GPU_OWN = 8, WIDTH = 4 };

// The members of the list that R code keeps for a sparse matrix whose parts it has checked.
enum { STARTS, COLUMNS, VALUES, PLAN };

static int64_t own_steps(const site_t *site) {
  return site->style.cpu ? CPU_PATH : knob("OWN", GPU_OWN);
}

static const buffer_t *part(SEXP parts, R_xlen_t which, const site_t *site) {
  return handle_get_in(VECTOR_ELT(parts, which), KIND_BUFFER, "A sparse matrix", site->context);
}

static const buffer_t *plan_of(SEXP parts, const site_t *site, int64_t rows, int64_t tiles,
                               int64_t path) {
  if (VECTOR_ELT(parts, PLAN) == R_NilValue) {
    buffer_t *plan = buffer_new(site->context, element_type(VALUE_INTEGER), (uint64_t)tiles + 1,
                                CL_MEM_READ_WRITE, site->context->queue);
    call_t call;
    call_start(&call, site, 64, "sparse make_plan PLANNING");
    call_buffer(&call, part(parts, STARTS, site), USE_READ);
    call_buffer(&call, plan, USE_REPLACE);
    call_numbers(&call, rows, 0, tiles, path);
    call_launch(&call, pieces(tiles + 1, group_items_for(site, 64)));
    SET_VECTOR_ELT(parts, PLAN, handle_new_child(plan, site->handle));
  }
  return part(parts, PLAN, site);
}

// y = parts x. This fills in the plan, in place, the first time.
SEXP ffi_sparse_multiply(SEXP parts, SEXP x_, SEXP y_) {
  const site_t site = site_of(y_, R_NilValue);
  const matrix_t x = matrix_of(x_, &site);
  const matrix_t y = matrix_of(y_, &site);
  if (is_empty(y)) {
    return R_NilValue;
  }
  const buffer_t *starts = part(parts, STARTS, &site);
  const buffer_t *values = part(parts, VALUES, &site);
  const int64_t entries = (int64_t)values->length;
  const int64_t path = own_steps(&site) * group_items_for(&site, knob("SP_ITEMS", 256));
  const int64_t tiles = pieces(y.rows + entries, path);
  const buffer_t *plan = plan_of(parts, &site, y.rows, tiles, path);
  const matrix_t carries = matrix_new(&site, tiles, y.columns);
  call_t call;
  call_start(&call, &site, knob("SP_ITEMS", 256), "sparse sparse OWN=%d%s", (int)own_steps(&site),
             y.columns == 1 && !site.style.cpu ? " SINGLE" : "");
  call_buffer(&call, starts, USE_READ);
  call_buffer(&call, plan, USE_READ);
  call_matrix(&call, carries, USE_REPLACE, 0);
  call_matrix(&call, y, write_mode(y, 0), 0);
  call_numbers(&call, y.rows, entries, tiles, y.columns);
  call_buffer(&call, part(parts, COLUMNS, &site), USE_READ);
  call_buffer(&call, values, USE_READ);
  call_matrix(&call, x, USE_READ, 0);
  call_number(&call, knob("WIDTH", WIDTH));
  call_launch(&call, tiles * pieces(y.columns, knob("WIDTH", WIDTH)));
  if (tiles > 1) {
    call_start(&call, &site, 64, "sparse mend MENDING");
    call_buffer(&call, starts, USE_READ);
    call_buffer(&call, plan, USE_READ);
    call_matrix(&call, carries, USE_READ, 0);
    call_matrix(&call, y, USE_UPDATE, 0);
    call_numbers(&call, y.rows, entries, tiles, y.columns);
    call_number(&call, path);
    call_launch(&call, pieces(tiles * y.columns, group_items_for(&site, 64)));
  }
  return R_NilValue;
}
