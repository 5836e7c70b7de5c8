// Makes reductions of arrays, and reads what those of a whole array report.
#include "../graph/activity.h"
#include "../graph/admit.h"
#include "../graph/dry_run.h"
#include "../graph/reduction.h"
#include "../graph/tape.h"
#include "../runtime/objects/handle.h"
#include "../runtime/system/argument.h"
#include "../runtime/system/scalar.h"
#include "../runtime/transfers/transfer.h"
#include "array.h"
#include "entries.h"

#include <math.h>
#include <string.h>

// A `report_t` of reducers.h, which says what each reducer puts in it.
typedef struct {
  double a, b, c, d;
  // Whether the elements were reals, and whether `a` and `b` are a pair of floats.
  bool is_real;
  bool is_pair;
} report_t;

// Makes a list of up to four numbers. The names end with an empty one.
static SEXP named_numbers(const char **names, const double *numbers) {
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
  for (R_xlen_t i = 0; i < XLENGTH(list); i++) {
    SET_VECTOR_ELT(list, i, Rf_ScalarReal(numbers[i]));
  }
  UNPROTECT(1);
  return list;
}

// Gives the `sum`, the `mean` with one rounding, and the `count` of the elements that it took.
static SEXP finish_sum(report_t s) {
  const char *names[] = {"sum", "mean", "count", ""};
  if (!s.is_real) {
    const double sum = s.a == 0 ? s.d : NA_REAL;
    return named_numbers(names, (double[]){sum, sum / s.c, s.c});
  }
  if (!s.is_pair && s.d != 0) {
    const double scaled = s.d + (s.a + s.b) * 0x1p-64;
    return named_numbers(names, (double[]){scaled * 0x1p64, scaled / s.c * 0x1p64, s.c});
  }
  if (!isfinite(s.a)) {
    return named_numbers(names, (double[]){s.a, isnan(s.a) ? s.a : s.a / s.c, s.c});
  }
  // A pair of floats fits one double, with what was carried out of it: see totals.h.
  const double high = s.is_pair ? s.d * 0x1p100 + s.a + s.b : s.a;
  const double low = s.is_pair ? 0 : s.b;
  const double rough = high / s.c;
  const double mean = isfinite(rough) ? rough + (fma(-rough, s.c, high) + low) / s.c : rough;
  return named_numbers(names, (double[]){high + low, isnan(high + low) ? high + low : mean, s.c});
}

// Gives a product as a `fraction` and an `exponent` of two.
static SEXP finish_product(report_t s) {
  const bool adds_low = s.is_pair && isfinite(s.a) && s.a != 0;
  return named_numbers((const char *[]){"fraction", "exponent", ""},
                       (double[]){adds_low ? s.a + s.b : s.a, s.d});
}

// Gives the `min` and `max`, which cross if there is no number, and whether it `has_na`, or else
// `has_nan`.
static SEXP finish_extremes(report_t s) {
  const char *names[] = {"min", "max", "has_na", "has_nan", ""};
  return named_numbers(names, s.is_real ? (double[]){s.a, s.b, s.c == 2, s.c == 1}
                                        : (double[]){s.c, s.d, s.a > 0, 0});
}

// Gives the `position` of the first least element, from 1, or 0 if there is none.
static SEXP finish_argmin(report_t s) {
  return named_numbers((const char *[]){"position", ""}, &s.c);
}

// What R code gets of each reducer that it may ask to report.
static SEXP (*const finishers[N_REDUCERS])(report_t) = {[REDUCE_SUM] = finish_sum,
                                                        [REDUCE_PRODUCT] = finish_product,
                                                        [REDUCE_EXTREMES] = finish_extremes,
                                                        [REDUCE_ARGMIN] = finish_argmin};

// Reads a reducer's name and whether it leaves out NA.
static method_t method_of(SEXP reducer, SEXP skips_na) {
  return (method_t){.reducer = as_choice(reducer, "The reducer", reducer_names) & 15U,
                    .skips_na = Rf_asLogical(skips_na) == TRUE};
}

// Reads the report that a stored reduction has, and frees that.
static report_t read_report(SEXP node) {
  const reduction_t *reduction = node_reduction(node);
  const bool is_wide = reduction->method.is_wide;
  const bool is_real = element_types[reduction->domain].is_real;
  // These few bytes are the launch's result, and so no download for cl_trace().
  uint64_t bytes[MAX_STATE_BYTES / sizeof(uint64_t)];
  transfer_read_scalars(node_buffer(node), 0, is_wide ? 32 : 24, STORAGE_RAW, bytes);
  handle_release(&node_buffer(node)->resource);
  const scalar_t total = is_wide ? SCALAR_DOUBLE : SCALAR_FLOAT;
  double totals[2];
  int64_t counts[2];
  scalars_convert(total, bytes, SCALAR_DOUBLE, totals, 2);
  memcpy(counts, (const char *)bytes + 2 * scalar_bytes(total), sizeof counts);
  report_t report = {totals[0], totals[1], (double)counts[0], (double)counts[1], is_real, !is_wide};
  if (reduction->method.reducer == REDUCE_SUM && is_real && is_wide) {
    memcpy(&report.d, &counts[1], sizeof report.d);
  }
  return report;
}

// Gives the report for no elements.
static report_t empty_report(reducer_t reducer) {
  const bool is_extremes = reducer == REDUCE_EXTREMES;
  const double identity = reducer == REDUCE_PRODUCT ? 1 : 0;
  return (report_t){
      .a = is_extremes ? INFINITY : identity, .b = is_extremes ? -INFINITY : 0, .is_real = true};
}

// Does the work of summary_of().
SEXP ffi_reduce(SEXP x, SEXP reducer, SEXP skips_na, SEXP is_first) {
  check_not_dry_run();
  SEXP operand = PROTECT(array_node(x));
  node_context(operand);
  if (is_recording) {
    tape_note_read(tape_slot(node_data(operand)->notes.serial), R_NilValue);
  }
  tape_pause();
  method_t method = method_of(reducer, skips_na);
  method.reports = true;
  // A position has no derivative to lose.
  if (method.reducer != REDUCE_ARGMIN) {
    activity_check_read(operand);
  }
  activity_suspend();
  report_t report = empty_report(method.reducer);
  if (node_data(operand)->length > 0) {
    SEXP node = PROTECT(reduction_new(operand, R_NilValue, 1, false, method));
    node_data(node)->notes.is_further_pass = !Rf_asLogical(is_first);
    report = read_report(admit_node(node));
    UNPROTECT(1);
  }
  UNPROTECT(1);
  return finishers[method.reducer](report);
}

// Does the work of reduction_of().
SEXP ffi_reduction_of(SEXP x, SEXP reducer, SEXP count_, SEXP of_rows, SEXP skips_na, SEXP shape) {
  const bool is_dot = TYPEOF(x) == VECSXP;
  SEXP operand = PROTECT(array_node(is_dot ? VECTOR_ELT(x, 0) : x));
  SEXP other = PROTECT(is_dot ? array_node(VECTOR_ELT(x, 1)) : R_NilValue);
  const uint64_t count = as_count(count_, "The number of results", 1);
  const uint64_t length = node_data(operand)->length;
  if (length == 0 || length % count != 0 || (is_dot && node_data(other)->length != length)) {
    fail_changed_slots();
  }
  SEXP node = admit_node(
      reduction_new(operand, other, count, Rf_asLogical(of_rows), method_of(reducer, skips_na)));
  UNPROTECT(2);
  return array_new(node, shape);
}
