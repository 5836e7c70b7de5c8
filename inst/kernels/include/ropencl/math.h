// R's NA and arithmetic, for users' kernels. See ?"kernel-headers".
#ifndef ROPENCL_MATH_H
#define ROPENCL_MATH_H

// clang-format off
#include "enter.h"
#include "../../math/missing.h"
#include "../../math/integer.h"

#define REAL_BITS 32
#include "../../math/precision.h"
#include "../../math/arithmetic.h"
#include "../../math/rounding.h"
#include "../../math/gamma.h"
#include "../../math/elementary.h"
#include "../../math/probability.h"
#include "../../math/logistic.h"
#include "../../math/normal.h"
#include "../../math/operators.h"

#if FP64
#undef REAL_BITS
#define REAL_BITS 64
#include "../../math/precision.h"
#include "../../math/arithmetic.h"
#include "../../math/rounding.h"
#include "../../math/gamma.h"
#include "../../math/elementary.h"
#include "../../math/probability.h"
#include "../../math/logistic.h"
#include "../../math/normal.h"
#include "../../math/operators.h"
#endif

#include "leave.h"
// clang-format on

#endif
