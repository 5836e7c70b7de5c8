#include "history.h"

#include "command.h"

#include <stdlib.h>

bool history_reserve(history_t *history) {
  if (history->n_readers < history->capacity) {
    return true;
  }
  const size_t capacity = 2 * history->capacity + 2;
  command_t **readers = realloc(history->readers, capacity * sizeof(command_t *));
  if (readers) {
    history->readers = readers;
    history->capacity = capacity;
  }
  return readers != NULL;
}

// Tells whether a wait for the later reader makes one for the earlier needless.
static bool supersedes(const command_t *later, const command_t *earlier) {
  return later == earlier || !command_pending(earlier) ||
         (earlier->queue == later->queue && later->queue->in_order);
}

void history_record(history_t *history, command_t *command, bool writes) {
  size_t kept = 0;
  object_retain(command);
  for (size_t i = 0; i < history->n_readers; i++) {
    if (writes || supersedes(command, history->readers[i])) {
      object_release(history->readers[i]);
    } else {
      history->readers[kept++] = history->readers[i];
    }
  }
  history->n_readers = kept;
  if (writes) {
    object_release(history->writer);
    history->writer = command;
  } else {
    history->readers[history->n_readers++] = command;
  }
}

command_t *history_pending(const history_t *history, const queue_t *queue) {
  for (size_t i = 0; i <= history->n_readers; i++) {
    command_t *command = i < history->n_readers ? history->readers[i] : history->writer;
    if (command_pending(command) && command->queue != queue) {
      return command;
    }
  }
  return NULL;
}

void history_clear(history_t *history) {
  object_release(history->writer);
  for (size_t i = 0; i < history->n_readers; i++) {
    object_release(history->readers[i]);
  }
  free(history->readers);
  *history = (history_t){0};
}
