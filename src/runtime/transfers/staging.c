#include "staging.h"

#include "../commands/failure.h"
#include "../commands/pending.h"
#include "../commands/wait.h"
#include "../memory/pinned.h"
#include "../system/count.h"
#include "../system/pages.h"
#include "../system/scope.h"
#include "route.h"

enum { SLOTS = 4, SLOT_BYTES = 8 * 1024 * 1024, MIN_PIECE_BYTES = 2 * 1024 * 1024 };

struct staging {
  object_t object;
  pinned_t *slots;
  // The last command to use each slot. After an interrupt, some may still be pending.
  command_t *last[SLOTS];
  bool busy;
};

// Frees the slots and their last commands.
static void staging_destroy(void *self) {
  const staging_t *staging = self;
  for (size_t slot = 0; slot < SLOTS; slot++) {
    object_release(staging->last[slot]);
  }
  object_release(staging->slots);
}

// Makes the slots free for the next transfer.
static void mark_idle(void *staging) {
  ((staging_t *)staging)->busy = false;
}

// Takes the slots of the queue's device until the scope ends. They are pinned at first use, and the
// context owns them.
static staging_t *claim_slots(queue_t *queue) {
  device_state_t *device_state = queue->device_state;
  if (!device_state->staging) {
    staging_t *staging = object_new(sizeof *staging, staging_destroy);
    staging->slots = object_retain(pinned_new(queue, (size_t)SLOTS * SLOT_BYTES));
    object_release(device_state->staging);
    device_state->staging = object_retain(staging);
  }
  scope_defer(mark_idle, device_state->staging);
  device_state->staging->busy = true;
  return device_state->staging;
}

bool staging_busy(const device_state_t *device_state) {
  return device_state->staging && device_state->staging->busy;
}

typedef struct {
  const span_t *span;
  staging_t *staging;
  size_t per_piece;
} pipeline_t;

// Counts the elements of a piece, of which the last may be short.
static size_t piece_length(const pipeline_t *pipeline, size_t piece) {
  return smaller(pipeline->span->count - piece * pipeline->per_piece, pipeline->per_piece);
}

// Gives the slot that a piece goes through.
static char *piece_memory(const pipeline_t *pipeline, size_t piece) {
  return pipeline->staging->slots->memory + piece % SLOTS * SLOT_BYTES;
}

// Starts a piece's copy across the bus, and notes it as its slot's last command.
static void copy_piece(const pipeline_t *pipeline, size_t piece) {
  command_t **last = &pipeline->staging->last[piece % SLOTS];
  command_t *command =
      span_copy(pipeline->span, piece * pipeline->per_piece, piece_length(pipeline, piece),
                piece_memory(pipeline, piece), NULL);
  object_release(*last);
  *last = object_retain(command);
  context_check(pipeline->span->queue->resource.context, commands_flush(pipeline->span->queue),
                "clFlush");
}

// Converts a piece between R's memory and its slot.
static void convert_piece(const pipeline_t *pipeline, size_t piece) {
  span_convert(pipeline->span, piece * pipeline->per_piece, piece_length(pipeline, piece),
               piece_memory(pipeline, piece));
}

void route_staged(const span_t *span) {
  const size_t size = type_bytes(span->conversion.type);
  // Even a short transfer is cut up, so that converting overlaps copying.
  const size_t share = span->count * size / (2 * (size_t)SLOTS);
  const size_t bytes = smaller(larger(share, MIN_PIECE_BYTES), SLOT_BYTES);
  const pipeline_t pipeline = {span, claim_slots(span->queue), bytes / size};
  command_t *const *last = pipeline.staging->last;
  const size_t n_pieces = divide_up(span->count, pipeline.per_piece);

  if (span->conversion.to_device) {
    for (size_t piece = 0; piece < n_pieces; piece++) {
      wait_for_command(last[piece % SLOTS]);
      convert_piece(&pipeline, piece);
      copy_piece(&pipeline, piece);
    }
    return;
  }
  for (size_t piece = 0; piece < SLOTS && piece < n_pieces; piece++) {
    copy_piece(&pipeline, piece);
  }
  // A slot spans too few huge pages to keep every thread busy with their faults.
  fault_in(span->conversion.threading, span->target,
           span->count * conversion_host_bytes(&span->conversion));
  for (size_t piece = 0; piece < n_pieces; piece++) {
    wait_and_check(span->queue->resource.context, last[piece % SLOTS]);
    convert_piece(&pipeline, piece);
    if (piece + SLOTS < n_pieces) {
      copy_piece(&pipeline, piece + SLOTS);
    }
  }
}
