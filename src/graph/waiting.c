#include "waiting.h"

#include "../runtime/memory/allocator.h"
#include "../runtime/system/count.h"

// They may hold and need this much together, and this share of the memory limit.
enum { MAX_WAITING_BYTES = 256 * 1024 * 1024, WAITING_SHARE = 16 };

static uint64_t waiting_bytes;

// A pairlist of weak references, after an empty head. The key of each is a call's reservation: an
// external pointer whose address is its bytes, whose tag is the reference, and which holds the
// call.
static SEXP references;

// Gives the bytes that waiting calls may have together.
static uint64_t budget_of(const context_t *context) {
  return smaller(allocator_limit(context) / WAITING_SHARE, MAX_WAITING_BYTES);
}

// Takes a reservation's bytes off those that are waiting.
static void end_reservation(SEXP reservation) {
  waiting_bytes -= (uintptr_t)R_ExternalPtrAddr(reservation);
  R_ClearExternalPtr(reservation);
  R_SetExternalPtrProtected(reservation, R_NilValue);
}

// Drops the references that have ended, each time that the list has doubled.
static void prune(void) {
  static size_t n_listed;
  static size_t n_kept;
  if (++n_listed < 2 * n_kept + 64) {
    return;
  }
  n_kept = 0;
  for (SEXP before = references; CDR(before) != R_NilValue;) {
    if (R_WeakRefKey(CADR(before)) == R_NilValue) {
      SETCDR(before, CDDR(before));
    } else {
      before = CDR(before);
      n_kept++;
    }
  }
  n_listed = n_kept;
}

bool waiting_add(SEXP call, uint64_t bytes) {
  const context_t *context = node_context(call);
  if (waiting_bytes + bytes > budget_of(context) ||
      !allocator_has_room(context, 2 * budget_of(context))) {
    return false;
  }
  if (!references) {
    references = Rf_cons(R_NilValue, R_NilValue);
    R_PreserveObject(references);
  }
  prune();
  SEXP reservation = SET_VECTOR_ELT(VECTOR_ELT(call, NODE_DEFINITION), CALL_RESERVATION,
                                    R_MakeExternalPtr(NULL, R_NilValue, call));
  R_SetExternalPtrTag(reservation, R_MakeWeakRefC(reservation, R_NilValue, end_reservation, FALSE));
  SETCDR(references, Rf_cons(R_ExternalPtrTag(reservation), CDR(references)));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed
  R_SetExternalPtrAddr(reservation, (void *)(uintptr_t)bytes);
  waiting_bytes += bytes;
  return true;
}

void waiting_remove(SEXP call) {
  SEXP reservation = call_member(call, CALL_RESERVATION);
  if (reservation != R_NilValue) {
    R_RunWeakRefFinalizer(R_ExternalPtrTag(reservation));
  }
}

bool waiting_lacks_room(const context_t *context, uint64_t bytes) {
  return waiting_bytes > 0 &&
         (bytes == UINT64_MAX || !allocator_has_room(context, bytes + 2 * budget_of(context)));
}

SEXP waiting_calls(const context_t *context) {
  SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue));
  for (SEXP rest = references ? CDR(references) : R_NilValue; rest != R_NilValue;
       rest = CDR(rest)) {
    SEXP reservation = R_WeakRefKey(CAR(rest));
    SEXP call = reservation == R_NilValue ? R_NilValue : R_ExternalPtrProtected(reservation);
    if (call != R_NilValue && R_ExternalPtrAddr(VECTOR_ELT(call, NODE_CONTEXT)) == context &&
        allocator_has_room(context, (uintptr_t)R_ExternalPtrAddr(reservation))) {
      SETCDR(head, Rf_cons(call, CDR(head)));
    }
  }
  UNPROTECT(1);
  return CDR(head);
}
