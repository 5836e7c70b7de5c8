// Blocks of device memory, and the pool in which freed ones wait to be used again.
#ifndef ROPENCL_POOL_H
#define ROPENCL_POOL_H

#include "driver.h"
#include "history.h"
#include "list.h"

#include <stdint.h>

// What a block is, besides its size. Only `access` is set unless it is an image.
typedef struct {
  cl_mem_flags access;
  cl_mem_object_type image_type;
  cl_image_format format;
  // In pixels. Layers count as the last dimension, and unused dimensions are 1.
  size_t extent[3];
} form_t;

typedef struct {
  cl_mem id;
  size_t bytes;
  form_t form;
  // Whether no buffer has used it before.
  bool fresh;
  history_t history;
  link_t in_bin;
  link_t by_age;
} block_t;

// Eight bins for each power of two.
enum { POOL_BINS = 64 * 8 };

typedef struct {
  link_t bins[POOL_BINS];
  link_t by_age;
  uint64_t bytes;
} pool_t;

void pool_init(pool_t *pool);
void pool_put(pool_t *pool, block_t *block);

// A block of `least` to `most` bytes, or NULL. It prefers one whose pending commands, if any, are
// all on `queue`, and gives another only if `may_wait`.
block_t *pool_take(pool_t *pool, size_t least, size_t most, const form_t *form,
                   const queue_t *queue, bool may_wait);

// Frees the oldest idle blocks until at most `bytes` are pooled.
void pool_trim(pool_t *pool, uint64_t bytes);

#endif
