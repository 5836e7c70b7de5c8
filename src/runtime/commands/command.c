#include "command.h"

void command_destroy(void *self) {
  const command_t *command = self;
  if (command->event) {
    driver.clReleaseEvent(command->event);
  }
  object_release(command->keep_alive);
  object_release(command->cause);
}
