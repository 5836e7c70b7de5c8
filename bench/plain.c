// The benchmarks' work in plain C and OpenCL, without checks, pooling or staging. R calls these
// through .C(). Each writes 1 to `ok` if its result was right.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void plain_open(char *const *device_name, char *const *source, int32_t *ok);
void plain_data(const double *length);
void plain_upload(int32_t *ok);
void plain_download(int32_t *ok);
void plain_round_trip(int32_t *ok);
void plain_tidy(void);
void plain_launches(const int32_t *count, const int32_t *with_event, int32_t *ok);

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static size_t n;
static double *values;
static double *result;
static cl_mem resident;
static cl_mem buffers[3];

static cl_device_id find_device(const char *wanted) {
  cl_platform_id platforms[16];
  cl_uint n_platforms = 0;
  clGetPlatformIDs(16, platforms, &n_platforms);
  for (cl_uint p = 0; p < n_platforms && p < 16; p++) {
    cl_device_id devices[16];
    cl_uint n_devices = 0;
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, &n_devices);
    for (cl_uint d = 0; d < n_devices && d < 16; d++) {
      char name[1024] = "";
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      if (strstr(name, wanted)) {
        return devices[d];
      }
    }
  }
  return NULL;
}

void plain_open(char *const *device_name, char *const *source, int32_t *ok) {
  cl_device_id device = find_device(*device_name);
  const char *text = *source;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  kernel = clCreateKernel(program, "add", NULL);
  *ok = kernel != NULL;
}

static cl_mem new_buffer(void) {
  return clCreateBuffer(context, CL_MEM_READ_WRITE, n * sizeof(double), NULL, NULL);
}

static cl_mem upload(void) {
  cl_mem buffer = new_buffer();
  const cl_int status =
      clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, n * sizeof(double), values, 0, NULL, NULL);
  return status == CL_SUCCESS ? buffer : NULL;
}

static int32_t download(cl_mem buffer, double factor) {
  result = malloc(n * sizeof(double));
  const cl_int status =
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, n * sizeof(double), result, 0, NULL, NULL);
  return status == CL_SUCCESS && result[n / 2] == factor * values[n / 2] &&
         result[n - 1] == factor * values[n - 1];
}

static void launch(cl_event *event) {
  for (cl_uint i = 0; i < 3; i++) {
    clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
  }
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, event);
}

static void upload_operands(void) {
  buffers[0] = upload();
  buffers[1] = upload();
  buffers[2] = new_buffer();
}

void plain_data(const double *length) {
  n = (size_t)*length;
  values = malloc(n * sizeof(double));
  for (size_t i = 0; i < n; i++) {
    values[i] = drand48();
  }
  resident = upload();
}

void plain_upload(int32_t *ok) {
  buffers[0] = upload();
  *ok = buffers[0] != NULL;
}

void plain_download(int32_t *ok) {
  *ok = download(resident, 1);
}

void plain_round_trip(int32_t *ok) {
  upload_operands();
  launch(NULL);
  *ok = download(buffers[2], 2);
}

void plain_tidy(void) {
  for (size_t i = 0; i < 3; i++) {
    if (buffers[i]) {
      clReleaseMemObject(buffers[i]);
    }
    buffers[i] = NULL;
  }
  free(result);
  result = NULL;
}

void plain_launches(const int32_t *count, const int32_t *with_event, int32_t *ok) {
  upload_operands();
  for (int32_t i = 0; i < *count; i++) {
    cl_event event = NULL;
    launch(*with_event ? &event : NULL);
    if (event) {
      clReleaseEvent(event);
    }
  }
  *ok = download(buffers[2], 2);
}
