// The LU factorisation, in place. It recurs on halves, so that nearly all of its work is in large
// products.
#include "../runtime/objects/handle.h"
#include "../runtime/system/count.h"
#include "entries.h"
#include "lapack.h"
#include "product.h"
#include "steps.h"
#include "triangle.h"

// A panel has so many columns if its rows are held in registers, and else half as many.
enum { PANEL = 32, MAX_GROUPS = 128, SWAP_COLUMNS = 8 };

// It takes at most this many columns before it updates the rest. More would only add launches.
enum { WIDEST = 1024 };

typedef struct {
  const target_t *target;
  matrix_t whole;
  buffer_t *pivots;
  const buffer_t *gate;
  // What lu_rows.cl needs if there is a gate.
  const buffer_t *offers;
} factoring_t;

// Gives the work-items of a work-group that holds rows, of a panel that has so many.
static int64_t row_items(const target_t *target, int64_t rows) {
  return group_items_for(target, rows <= 512 ? 512 : 256);
}

// Tells whether the rows of a panel fit the registers of the work-groups that can run together.
static bool holds_rows(const factoring_t *job, int64_t rows) {
  const int64_t n_groups =
      job->gate ? smaller(max_step_groups(job->target, job->gate), MAX_GROUPS) : 1;
  return row_items(job->target, rows) >= PANEL && rows <= n_groups * row_items(job->target, rows);
}

// Factors a panel from column `first`, and exchanges the rows of all other columns alike. With
// a `spare` matrix for the panel, which must be held in registers, it also updates the later ones.
static void lu_panel(const factoring_t *job, int64_t first, int64_t count, const matrix_t *spare) {
  const target_t *target = job->target;
  const matrix_t a = corner_from(job->whole, first, first);
#define PANEL_ARGUMENTS \
  buffer_argument("pivots", job->pivots), number_argument("panel_columns", count), \
      number_argument("done", first)
  const bool is_held = holds_rows(job, a.rows);
  if (is_held) {
    const int64_t items = row_items(target, a.rows);
    const kernel_spec_t spec = {
        "linalg/lu_rows.cl",
        "lu_rows",
        {{"WIDTH", PANEL}, {"MAX_GROUPS", MAX_GROUPS}, {"RESIDENT", a.rows > items}},
        false};
    launch_on(target, spec, (groups_t){divide_up(a.rows, items), items, items * count * PANEL},
              ARGUMENTS(PANEL_ARGUMENTS, matrix_argument("a", a),
                        matrix_argument("panel", spare ? *spare : a),
                        buffer_argument("offers", job->offers), buffer_argument("gate", job->gate),
                        number_argument("panel_rows", a.rows)));
  } else {
    const kernel_spec_t spec = {
        "linalg/lu_panel.cl", "lu_panel", {{"OWN_ROWS", 2}, {"WIDTH", PANEL / 2}}, false};
    launch_on(
        target, spec, (groups_t){1, 1024, a.rows * count * count / 2},
        ARGUMENTS(PANEL_ARGUMENTS, matrix_argument("a", a), number_argument("panel_rows", a.rows)));
  }
  const kernel_spec_t spec = {
      "linalg/swap_rows.cl",
      "swap_rows",
      {{"WIDTH", PANEL}, {"CHUNK", SWAP_COLUMNS}, {"UPDATES", spare != NULL}},
      false};
  launch_on(target, spec,
            (groups_t){divide_up(job->whole.columns, SWAP_COLUMNS), 256,
                       (spare ? a.rows : 8) * count * SWAP_COLUMNS},
            ARGUMENTS(PANEL_ARGUMENTS, matrix_argument("a", job->whole),
                      number_argument("columns", job->whole.columns),
                      number_argument("with_panel", is_held),
                      matrix_argument("panel", spare ? *spare : a),
                      number_argument("rows", job->whole.rows)));
}

// Factors `count` columns from `first`, and updates those after them up to `end`.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the count
static void lu(const factoring_t *job, int64_t first, int64_t count, int64_t end) {
  const target_t *target = job->target;
  const int64_t rows = job->whole.rows - first;
  const double terms = (double)(count * count) * (double)(3 * rows - count) / 6;
  const bool is_done =
      suits_host(target, terms) && host_lu(target, job->whole, first, count, job->pivots);
  if (!is_done && count <= (holds_rows(job, rows) ? PANEL : PANEL / 2)) {
    lu_panel(job, first, count, NULL);
  } else if (!is_done) {
    const int64_t cut = first_half(count, PANEL / 2);
    lu(job, first, cut, first + count);
    lu(job, first + cut, count - cut, first + count);
  }
  const matrix_t a = corner_from(column_range(job->whole, 0, end), first, first);
  const matrix_t upper = block_of(a, 0, count, count, a.columns - count);
  substitute(target, (triangle_t){block_of(a, 0, 0, count, count), false, true}, upper);
  subtract_product(target, block_of(a, count, 0, a.rows - count, count), upper,
                   corner_from(a, count, count));
}

// Replaces `a` by L and U. It has no more rows than columns, and those past its square become what
// L leaves of them. `pivots` gets the row, from 1, that each row in turn was exchanged with.
SEXP ffi_linalg_lu(SEXP a_, SEXP pivots, SEXP gate, SEXP backend) {
  const target_t target = target_of(a_, backend);
  const matrix_t a = matrix_of(a_, &target);
  const factoring_t job = {
      &target, a, handle_get(pivots, KIND_BUFFER, "The pivots"), gate_of(gate, &target),
      gate == R_NilValue ? NULL : matrix_new(&target, PANEL + 4, 2 * (int64_t)MAX_GROUPS).buffer};
  const int64_t widest = is_on_host(&target) ? a.rows : WIDEST;
  // The last rows are so few that launches take longer than their work.
  const int64_t few = a.columns - a.rows > 2 * (int64_t)WIDEST ? 0 : WIDEST;
  int64_t first = 0;
  for (; first < a.rows && (a.rows - first > few || !holds_rows(&job, a.rows - first));
       first += widest) {
    lu(&job, first, smaller(widest, a.rows - first), a.columns);
  }
  if (first < a.rows) {
    const matrix_t spare = matrix_new(&target, a.rows - first, PANEL);
    for (; first < a.rows; first += PANEL) {
      lu_panel(&job, first, smaller(PANEL, a.rows - first), &spare);
    }
  }
  return R_NilValue;
}
