// Random numbers, for users' kernels. See ?"kernel-headers".
#ifndef ROPENCL_RANDOM_H
#define ROPENCL_RANDOM_H

// clang-format off
#include "enter.h"
#include "../../math/philox.h"

#define REAL_BITS 32
#include "../../math/precision.h"
#include "../../math/uniform.h"
#include "../../math/draws.h"

#if FP64
#undef REAL_BITS
#define REAL_BITS 64
#include "../../math/precision.h"
#include "../../math/uniform.h"
#include "../../math/draws.h"
#endif

#include "leave.h"
// clang-format on

#endif
