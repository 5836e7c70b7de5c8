// Products of compressed rows with dense matrices: see sparse.cl.
#include "../array/array.h"
#include "../graph/activity.h"
#include "../graph/dry_run.h"
#include "../graph/schedule.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "../runtime/system/fields.h"
#include "axpby.h"
#include "entries.h"
#include "kernel.h"

// A GPU's work-item puts HELD products in local memory, or half as many if that is not roomy.
// For one column it is NARROW_HELD.
enum { CPU_PATH = 16384, HELD = 16, NARROW_HELD = 12, WIDTH = 4, ROOMY_LOCAL_BYTES = 40000 };

// With so many entries for each of its rows, a dense matrix is worth copying to lie by row.
enum { MANY_READS = 8 };

// Gives the buffer of one of a sparse matrix's arrays.
static const buffer_t *part(SEXP parts, const char *name, const target_t *target) {
  SEXP node = array_node(field(parts, name));
  if (node_context(node) != target->context) {
    fail_contexts();
  }
  activity_check_read(node);
  schedule_compute(node);
  return node_buffer(node);
}

// Gives the plan for tiles of length `path`. The environment `plans` keeps it for later products.
static const buffer_t *plan_of(SEXP plans, const target_t *target, const buffer_t *starts,
                               int64_t tiles, int64_t path, bool is_wide) {
  SEXP name = Rf_install(is_wide ? "wide" : "narrow");
  if (R_existsVarInFrame(plans, name)) {
    return handle_get_in(Rf_eval(name, plans), KIND_BUFFER, "A sparse matrix", target->context);
  }
  buffer_t *plan = indices_new(target, tiles + 1);
  const int64_t items = group_items_for(target, 64);
  launch_on(target, (kernel_spec_t){.file = "linalg/sparse.cl", .name = "make_plan"},
            (groups_t){divide_up(tiles + 1, items), 64, 32 * items},
            ARGUMENTS(buffer_argument("starts", starts), buffer_argument("plan", plan),
                      number_argument("rows", starts->length - 1), number_argument("tiles", tiles),
                      number_argument("path", path)));
  if (!is_dry_run) {
    Rf_defineVar(name, PROTECT(handle_new_child(plan, target->handle)), plans);
    UNPROTECT(1);
  }
  return plan;
}

// Sets y to the product of a sparse matrix with x. `parts` has its `starts`, `columns` and
// `values`.
SEXP ffi_sparse_multiply(SEXP parts, SEXP plans, SEXP x_, SEXP y_, SEXP backend) {
  const target_t target = target_of(y_, backend);
  matrix_t x = matrix_of(x_, &target);
  const matrix_t y = matrix_of(y_, &target);
  if (is_empty(y)) {
    return R_NilValue;
  }
  const buffer_t *starts = part(parts, "starts", &target);
  const buffer_t *values = part(parts, "values", &target);
  const int64_t entries = (int64_t)values->length;
  const bool is_wide = y.columns > 1;
  const bool has_room = queue_traits(target.context->queue)->local_bytes >= ROOMY_LOCAL_BYTES;
  const int held = !is_wide ? NARROW_HELD : has_room ? HELD : HELD / 2;
  const int width = !is_wide ? 1 : has_room ? WIDTH : WIDTH / 2;
  const int own = target.config.cpu ? CPU_PATH : held / width;
  const int64_t path = own * group_items_for(&target, 256);
  const int64_t tiles = divide_up(y.rows + entries, path);
  const buffer_t *plan = plan_of(plans, &target, starts, tiles, path, is_wide);
  const matrix_t carries = matrix_new(&target, tiles, y.columns);
  if (is_wide && is_by_column(x) && entries >= MANY_READS * x.rows && entries > 0) {
    const matrix_t by_row = matrix_new(&target, x.columns, x.rows);
    axpby(&target, transposed(x), by_row, 1, 0, KEEP_ALL);
    x = transposed(by_row);
  }
  launch_on(&target,
            (kernel_spec_t){
                "linalg/sparse.cl",
                "sparse",
                {{"OWN", own}, {"WIDTH", width}, {"STREAMS", target.backend >= BACKEND_TENSOR_8}},
                false},
            (groups_t){tiles * divide_up(y.columns, width), 256, 4 * path * width},
            ARGUMENTS(buffer_argument("starts", starts), buffer_argument("plan", plan),
                      matrix_argument("carries", carries), matrix_argument("y", y),
                      number_argument("entries", entries), number_argument("y_columns", y.columns),
                      buffer_argument("columns", part(parts, "columns", &target)),
                      buffer_argument("values", values), matrix_argument("x", x)));
  if (tiles > 1) {
    const int64_t items = group_items_for(&target, 64);
    launch_on(&target, (kernel_spec_t){.file = "linalg/sparse.cl", .name = "add_carries"},
              (groups_t){divide_up(tiles * y.columns, items), 64, 8 * items},
              ARGUMENTS(buffer_argument("starts", starts), buffer_argument("plan", plan),
                        matrix_argument("carries", carries), matrix_argument("y", y),
                        number_argument("tiles", tiles), number_argument("y_columns", y.columns),
                        number_argument("path", path)));
  }
  return R_NilValue;
}
