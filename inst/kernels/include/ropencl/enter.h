// Sets aside the user's macros that the package's files have names for. leave.h restores them.
#pragma push_macro("real")
#undef real
#pragma push_macro("R")
#undef R
#pragma push_macro("K")
#undef K
#pragma push_macro("FP64")
#undef FP64
#pragma push_macro("REAL_BITS")
#undef REAL_BITS

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define FP64 1
#else
#define FP64 0
#endif
#pragma OPENCL FP_CONTRACT OFF
