// The commands that last used a block of memory. Later ones are ordered after them.
#ifndef ROPENCL_HISTORY_H
#define ROPENCL_HISTORY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct command command_t;
typedef struct queue queue_t;

typedef struct {
  command_t *writer;
  // Those since the last write. Of an in-order queue, only the latest is kept.
  command_t **readers;
  size_t n_readers;
  size_t capacity;
} history_t;

// Makes room for a reader, so that history_record() cannot fail.
bool history_reserve(history_t *history);
void history_record(history_t *history, command_t *command, bool writes);

// A command that is still pending outside `queue`, or NULL. `queue` may be NULL.
command_t *history_pending(const history_t *history, const queue_t *queue);

void history_clear(history_t *history);

#endif
