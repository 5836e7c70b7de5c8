// Programs and their kernels.
#ifndef ROPENCL_PROGRAM_H
#define ROPENCL_PROGRAM_H

#include "../objects/context.h"
#include "../system/type.h"

// A program. Its handle keeps its spec, which only R code reads.
typedef struct {
  resource_t resource;
  cl_program id;
  // Its build, if that was started ahead of time.
  struct build_job *build;
} program_t;

// How an argument reaches the kernel.
typedef enum {
  PASS_VALUE,
  PASS_GLOBAL,
  PASS_CONSTANT,
  PASS_LOCAL,
  PASS_IMAGE,
  PASS_SAMPLER,
  PASS_UNSUPPORTED
} passing_t;

// The families of functions that read and write images, as read_imagef() and write_imagef() are
// one.
typedef enum { FAMILY_FLOAT, FAMILY_INT, FAMILY_UINT, FAMILY_COUNT } image_family_t;

// What a kernel does with an image parameter.
typedef struct {
  cl_mem_object_type type;
  bool reads;
  bool writes;
  // Whether the kernel may call each family of functions on it.
  bool may_call[FAMILY_COUNT];
} image_usage_t;

// One parameter of a kernel, as read from its signature.
typedef struct {
  passing_t passing;
  bool writable;
  // False for `void *`, which takes any type.
  bool typed;
  type_t type;
  // The size of a struct, or 0. Structs are passed as `uchar`, and R code packs them.
  size_t record_bytes;
  // For errors: "Argument `out` of kernel `add`", and "global double *".
  char *label;
  char *declared;
  // Set only for an image.
  image_usage_t image_usage;
  // A struct's layout, and the call `missing(name)`. The kernel's handle keeps both alive.
  SEXP detail;
  SEXP missing_call;
} parameter_t;

// What one device allows a kernel.
typedef struct {
  uint64_t own_local_bytes;
  size_t max_group_items;
} kernel_limits_t;

// The fields of a kernel's handle. KERNEL_STORED lists the arguments for ffi_launch_stored(), since
// the driver does not retain them. The name and the program's spec are for save_kernel() in R.
enum { KERNEL_PROGRAM, KERNEL_SIGNATURE, KERNEL_STORED, KERNEL_NAME, KERNEL_SPEC };

// A kernel. It retains its program, and owns its name, parameters and limits.
typedef struct {
  resource_t resource;
  cl_kernel id;
  program_t *program;
  char *name;
  // NULL until ffi_kernel_bind().
  parameter_t *parameters;
  size_t n_parameters;
  // One for each device of the context.
  kernel_limits_t *limits;
  // Zeros, unless the source has reqd_work_group_size.
  size_t required_group[3];
  // For direct.c: the seconds that a compute unit took for an operation, or 0 until it is timed.
  double seconds_per_op;
} kernel_t;

#endif
