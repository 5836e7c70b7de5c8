// Blocks of device memory. Each is one `cl_mem`, and knows the commands that last used it.
#ifndef ROPENCL_BLOCK_H
#define ROPENCL_BLOCK_H

#include "../system/driver.h"
#include "../system/list.h"
#include "history.h"

// Describes a block, apart from its size. Only `access` is set unless it is an image.
typedef struct {
  cl_mem_flags access;
  cl_mem_object_type image_type;
  cl_image_format format;
  // In pixels. Layers count as the last dimension, and unused dimensions are 1.
  size_t extent[3];
} memory_desc_t;

// A block. It belongs to one buffer or image, or else to its context's pool.
typedef struct {
  cl_mem id;
  size_t bytes;
  memory_desc_t desc;
  // Whether no buffer has used it before.
  bool fresh;
  // Whether no command has used it since it was handed out, so that its contents mean nothing.
  bool holds_garbage;
  history_t history;
  link_t in_bin;
  link_t by_age;
} block_t;

#endif
