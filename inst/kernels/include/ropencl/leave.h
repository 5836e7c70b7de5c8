// See enter.h.
#undef REAL_BITS
#define REAL_BITS 0
#include "../../math/precision.h"
#pragma OPENCL FP_CONTRACT DEFAULT
#pragma pop_macro("real")
#pragma pop_macro("R")
#pragma pop_macro("K")
#pragma pop_macro("FP64")
#pragma pop_macro("REAL_BITS")
