#' Coming from ROpenCL or from CRAN's OpenCL package
#'
#' A script written for ROpenCL runs after changing its `library()` line. These functions are a
#' thin layer over the `cl_*` ones, and handles pass freely between the two. Where ROpenCL printed
#' a message and went on, or read bytes as another type, these convert the value or raise a
#' [classed error][ropencl-errors].
#'
#' @section From ROpenCL:
#' | ROpenCL | ropencl's own |
#' |---|---|
#' | `getPlatformIDs()` | [cl_platforms()] |
#' | `getDeviceIDs(p)` | `cl_devices(p)` |
#' | `getGPUDeviceIDs(p)`, `getCPUDeviceIDs(p)` | `cl_devices(p, "gpu")`, `cl_devices(p, "cpu")` |
#' | `getPlatformName(p)`, `getDeviceType(d)` | `cl_info(p, "name")`, `cl_info(d, "type")` |
#' | `getPlatformInfo()`, `getDeviceInfo()`, `getKernelWorkGroupInfo()` | [cl_info()] |
#' | `getContextInfo()`, `getProgramInfo()` | `cl_info(x, name)` |
#' | `getDeviceSingleFP(d)` and its kin | `cl_info(d, "single_fp_config")` |
#' | `deviceSupportsDoublePrecision(d)` and its kin | `length(cl_info(d)$double_fp_config) > 0` |
#' | `createContext(d)`, `createContextFromType(t)` | `cl_context(d)`, `cl_context(type = t)` |
#' | `createCommandQueue()` | [cl_queue()], or none: a context has its own |
#' | `createBuffer()` and its typed kin | `cl_buffer(length = n, type = "float")`, or `"int"` |
#' | `createProgramWithSource()`, `buildProgram()` | [cl_program()] |
#' | `createKernel()`, `buildKernel()`, `createProgram()` | [cl_kernel()] |
#' | `setKernelArgMem()` and its kin, `assignKernelArg()` | arguments of the kernel's function |
#' | `enqueueNDRangeKernel()` and its kin | `kernel(..., .global = , .local = )` |
#' | `enqueueWriteBuffer()` and its typed kin | [cl_write()] |
#' | `enqueueReadBuffer()` and its typed kin | [cl_read()] |
#'
#' @section From CRAN's OpenCL:
#' ropencl does not define these, so both packages can be attached.
#'
#' | OpenCL | ropencl |
#' |---|---|
#' | `oclPlatforms()`, `oclDevices()` | [cl_platforms()], [cl_devices()] |
#' | `oclInfo(x)` | `cl_info(x)` |
#' | `oclContext(device)` | `cl_context(device)`, or none: see [cl_current()] |
#' | `clBuffer(context, n, mode)` | `cl_buffer(length = n, type = )`; `"single"` is `"float"` |
#' | `as.clBuffer(x, context)` | `cl_buffer(x)` |
#' | `is.clBuffer(x)`, `is.clLocal(x)` | `inherits(x, "cl_buffer")`, `inherits(x, "cl_local")` |
#' | `buffer[]`, `buffer[] <- x` | `cl_read(buffer)`, `cl_write(buffer, x)` |
#' | `oclSimpleKernel(context, name, code)` | `cl_kernel(code, name)` |
#' | the type `numeric` in a kernel | `defines = list(numeric = "double")` |
#' | `oclRun(kernel, n, ...)` | `kernel(cl_output(n), n, ...)`, then `$` and the output's name |
#' | `clLocal(n, mode)` | `cl_local(n)` |
#' | `oclMemLimits()` | [cl_memory()] and `options(ropencl.memory_limit)` |
#'
#' @section Reading in place:
#' `enqueueReadBuffer()` and its kin write into the vector that they are given, because ROpenCL's
#' scripts never assign the result. **This is the package's only exception to copy-on-modify**:
#' every variable that shares the vector changes with it.
#'
#' They read from the start of the buffer into the vector at `offset`, and stop at the vector's
#' end. Three kinds of vector are not written in place: an ALTREP one, such as `1:10` or a long
#' shared vector that was given a `dim`; one of length 1, which may be a constant in your code; and
#' an integer one given to `enqueueReadBufferFloatVector()`. Then the result is a copy. If the
#' argument was a name, or a part of one such as `x$a`, that is set to the copy, and so is each
#' caller's variable that was passed down by name.
#'
#' @section Stored arguments:
#' A kernel keeps the arguments that were set, and each is checked when it is set and again at each
#' launch. A scalar is converted to its parameter's type if it fits. A buffer must have the
#' parameter's scalar type, but a buffer of `float` serves a `float4 *`, and one that is
#' `CL_MEM_READ_ONLY` serves a pointer that is not `const`. A `local` pointer takes [cl_local()].
#' Calling the kernel as a function neither uses nor changes what is stored.
#'
#' @param platform A platform.
#' @param device,deviceID A device. `createContext()` also takes a list of them.
#' @param context,sContext A context.
#' @param queue,sQueue A queue.
#' @param buffer,sMemBuffer A buffer.
#' @param program A program.
#' @param kernel A kernel.
#' @param name A string: an OpenCL constant such as `"CL_PROGRAM_SOURCE"`, or for `createKernel()`
#'   the kernel's name.
#' @param listName A string: the name of the caller's list to which the flags are appended, which
#'   is made if there is none. Or `NULL`.
#' @param type A string such as `"CL_DEVICE_TYPE_GPU"`.
#' @param flags,sMemFlag A string of `CL_MEM_*` names, parted by spaces or `|`. Nothing is uploaded,
#'   so `CL_MEM_COPY_HOST_PTR` and `CL_MEM_USE_HOST_PTR` are errors.
#' @param n,sGlobalWorkSize A whole number of elements.
#' @param size A whole number of elements to transfer. A write pads a shorter vector with zeros.
#' @param object,sObject A double or integer vector. In `createBuffer()` it only picks the type:
#'   `float` for a double vector, and otherwise `int`.
#' @param offset A whole number: where in the vector to put the first value, from 0.
#' @param source,kernelSrc A character vector of OpenCL C.
#' @param kernelName A string.
#' @param ... Buffers and numbers: the kernel's first arguments, by position. Leave them unnamed:
#'   R takes a name such as `c` or `k` for the start of `context` or `kernelSrc`.
#' @param index A whole number: the parameter's position, from 0 in `setKernelArg*()` and from 1 in
#'   `assignKernelArg()`.
#' @param x,item A buffer or a number.
#' @param globalWorkSize A numeric vector of 1 to 3 whole numbers.
#' @param localWorkSize A numeric vector of the same length. `NULL` or zeros leave it to the driver.
#' @return The `get*IDs()` functions give plain lists, empty if there are none. The `get*Info()`
#'   functions give lists named by OpenCL's constants, or one value, with constants' names for
#'   enumerations and lists for fields that hold several values. The `create*()` and `build*()`
#'   functions give handles, those that set an argument give the kernel, and reads give the vector.
#'   A launch gives its event and a write its buffer, invisibly.
#' @examplesIf cl_available()
#' device <- cl_device()
#' context <- createContext(device)
#' queue <- createCommandQueue(context, device)
#'
#' x <- c(1, 4, 9)
#' buffer <- createBuffer(context, "CL_MEM_READ_WRITE", 4, x)
#' kernel <- buildKernel(context, "
#'   __kernel void root(__global float *x, int n) {
#'     int i = get_global_id(0);
#'     if (i < n) x[i] = sqrt(x[i]);
#'   }", "root", buffer, length(x))
#' enqueueWriteBuffer(queue, buffer, 4, x)
#' enqueueNDRangeKernel(queue, kernel, 4, 2)
#' enqueueReadBuffer(queue, buffer, 4, x)
#' @name ropencl-migration
NULL
