// An environment that lives as long as an external pointer, but is not saved with it.
#include "entries.h"
#include "error.h"

// Gives the tag of a memo's external pointer.
static SEXP memo_tag(void) {
  static SEXP tag;
  return tag ? tag : (tag = Rf_install("ropencl_memo"));
}

// Makes an external pointer for ffi_memo(), which has no environment yet.
SEXP ffi_memo_new(void) {
  return R_MakeExternalPtr(NULL, memo_tag(), R_NilValue);
}

// Gives the pointer's environment. It starts empty, also after the pointer has been read from disk.
SEXP ffi_memo(SEXP pointer) {
  if (TYPEOF(pointer) != EXTPTRSXP || R_ExternalPtrTag(pointer) != memo_tag()) {
    fail("argument", "This object is not valid: its slots were changed.");
  }
  if (!R_ExternalPtrAddr(pointer)) {
    SEXP memo = PROTECT(R_NewEnv(R_EmptyEnv, FALSE, 0));
    R_MakeWeakRef(pointer, memo, R_NilValue, FALSE);
    R_SetExternalPtrAddr(pointer, memo);
    UNPROTECT(1);
  }
  return R_ExternalPtrAddr(pointer);
}
