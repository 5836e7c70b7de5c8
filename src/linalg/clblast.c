#include "clblast.h"

#include "../runtime/system/count.h"
#include "../runtime/system/error.h"
#include "../runtime/system/os.h"
#include "../runtime/system/scope.h"
#include "axpby.h"
#include "entries.h"
#include "kernel.h"

// What one call is meant to take at most.
static const double CALL_SECONDS = 0.2;

// CLBlast's numbers for these are CBLAS's.
enum { BY_COLUMN = 102, AS_IT_IS = 111, TRANSPOSED = 112 };

// A symmetric result is made in so many strips, each only as far as the diagonal.
enum { STRIPS = 8, MIN_STRIP = 256 };

#define GEMM_TYPE(name, real) \
  typedef int name(int, int, int, size_t, size_t, size_t, real, cl_mem, size_t, size_t, cl_mem, \
                   size_t, size_t, real, cl_mem, size_t, size_t, cl_command_queue *, cl_event *)
GEMM_TYPE(sgemm_t, float);
GEMM_TYPE(dgemm_t, double);

static sgemm_t *sgemm;
static dgemm_t *dgemm;

// Opens the first of `paths` that is CLBlast, unless one is open already.
SEXP ffi_linalg_open_clblast(SEXP paths) {
  for (R_xlen_t i = 0; (!sgemm || !dgemm) && i < XLENGTH(paths); i++) {
    void *library = os_library_open(Rf_translateChar(STRING_ELT(paths, i)));
    sgemm = library ? (sgemm_t *)os_library_function(library, "CLBlastSgemm") : NULL;
    dgemm = library ? (dgemm_t *)os_library_function(library, "CLBlastDgemm") : NULL;
  }
  return Rf_ScalarLogical(sgemm && dgemm);
}

double clblast_max_terms(const target_t *target) {
  const traits_t *traits = queue_traits(target->context->queue);
  return CALL_SECONDS * (double)traits->compute_units * traits_unit_rate(traits, is_double(target));
}

typedef struct {
  product_t product;
  bool in_doubles;
  int status;
} attempt_t;

#define MATRIX(m) (m).buffer->id, (size_t)(m).offset, (size_t)leading_dimension(m)
#define GEMM(gemm, real, p) \
  gemm(BY_COLUMN, is_by_column((p)->a) ? AS_IT_IS : TRANSPOSED, \
       is_by_column((p)->b) ? TRANSPOSED : AS_IT_IS, (size_t)(p)->c.rows, (size_t)(p)->c.columns, \
       (size_t)(p)->a.columns, (real)(p)->alpha, MATRIX((p)->a), MATRIX((p)->b), (real)(p)->beta, \
       MATRIX((p)->c), &call->queue, NULL)

// Calls CLBlast. It takes no events to wait for, so its kernels go between two markers in a queue
// that keeps their order.
static cl_int enqueue_gemm(enqueue_t *call, void *data) {
  attempt_t *attempt = data;
  enqueue_t before = *call;
  before.event = NULL;
  const cl_int status = enqueue_marker(&before, NULL);
  call->routine = before.routine;
  if (status != CL_SUCCESS) {
    return status;
  }
  const int saved = os_mute_stderr();
  const product_t *p = &attempt->product;
  attempt->status = attempt->in_doubles ? GEMM(dgemm, double, p) : GEMM(sgemm, float, p);
  os_unmute_stderr(saved);
  return enqueue_marker(call, NULL);
}

// Queues one call of CLBlast, and tells whether it took that.
static bool submit(const target_t *target, product_t p) {
  if (is_only_reported("CLBlast", (matrix_t[]){p.c, p.a, p.b}, 3)) {
    return true;
  }
  const size_t mark = scope_mark();
  attempt_t attempt = {p, is_double(target), 0};
  const use_t uses[] = {{p.a.buffer->block, USE_READ},
                        {p.b.buffer->block, USE_READ},
                        {p.c.buffer->block, USE_UPDATE}};
  command_submit(&(request_t){.queue = target->context->queue,
                              .enqueue = enqueue_gemm,
                              .data = &attempt,
                              .work = "CLBlast",
                              .uses = uses,
                              .n_uses = 3,
                              .microseconds = (uint64_t)(1e6 * CALL_SECONDS * product_terms(&p) /
                                                         clblast_max_terms(target))});
  scope_unwind(mark);
  return attempt.status == 0;
}

bool clblast_multiply(const target_t *target, const product_t *product) {
  const product_t p = *product;
  // Some of its kernels would multiply a NaN by that 0.
  if (p.beta == 0) {
    axpby(target, p.c, p.c, 0, 0, KEEP_ALL);
  }
  // Only a result that is written afresh can be started again if a later strip fails.
  const bool has_strips = p.part == PART_UPPER && p.beta == 0;
  const int64_t strip =
      has_strips ? larger(divide_up(p.c.columns, STRIPS), MIN_STRIP) : p.c.columns;
  for (int64_t begin = 0; begin < p.c.columns; begin += strip) {
    const int64_t end = smaller(begin + strip, p.c.columns);
    const int64_t rows = has_strips ? smaller(end, p.c.rows) : p.c.rows;
    const product_t part = {row_range(p.a, 0, rows),
                            row_range(p.b, begin, end),
                            block_of(p.c, 0, begin, rows, end - begin),
                            p.alpha,
                            p.beta,
                            PART_ALL};
    if (!submit(target, part)) {
      call_package("give_up_clblast", target->handle);
      return false;
    }
  }
  return true;
}
