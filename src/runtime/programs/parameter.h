// Checks the R values of a kernel call against its parameters, and puts them on the device.
#ifndef ROPENCL_PARAMETER_H
#define ROPENCL_PARAMETER_H

#include "../memory/buffer.h"
#include "../transfers/host.h"
#include "program.h"

// What kind of value a parameter was given.
typedef enum {
  GIVEN_ELEMENT,
  GIVEN_LOCAL,
  GIVEN_BUFFER,
  GIVEN_VALUES,
  GIVEN_OUTPUT,
  GIVEN_RECORD,
  GIVEN_SAMPLER
} given_t;

// One checked argument of a launch. The scope holds its buffer.
typedef struct {
  const parameter_t *parameter;
  SEXP value;
  given_t given;
  type_t type;
  // In elements.
  uint64_t length;
  // For GIVEN_VALUES and GIVEN_RECORD; an output has only its storage set.
  host_t host;
  // For images, and pointers to global or constant memory. A null pointer is a GIVEN_BUFFER that
  // has none.
  buffer_t *buffer;
  uint64_t element[MAX_ELEMENT_BYTES / sizeof(uint64_t)];
} binding_t;

// Checks a value against its parameter, and fills `binding`. It allocates nothing on the device, so
// that a bad call fails before any upload. A `stored` value follows OpenCL's own rules: a pointer
// takes only a buffer, of any access and vector width.
void binding_check(binding_t *binding, const parameter_t *parameter, SEXP value,
                   const queue_t *queue, bool stored);

// Makes the buffer, in the current scope, for an R vector or a cl_output().
void binding_upload(binding_t *binding, queue_t *queue);

// Sets the kernel's argument from an uploaded binding, and gives the driver's status.
cl_int binding_set(const binding_t *binding, cl_kernel kernel, cl_uint index);

// Sets `extent` to the global size that a writable argument suggests. Gives its rank, or 0 for a
// null pointer.
cl_uint binding_extent(const binding_t *binding, size_t extent[3]);

// Gives an unprotected list of the names, dim and dimnames that the result of a binding with its
// own buffer will have.
SEXP binding_shape(const binding_t *binding);

// Sets the attributes from binding_shape() on a result, in place.
void shape_apply(SEXP shape, SEXP result);

#endif
