// Runs the runtime's code for loaders, threads, timers and paths without R, so that its branches
// for Windows can be tried under Wine. tools/check-os builds and runs it.
//   main threads | timers | stderr     checks those
//   main loader                        opens ROPENCL_LOADER, and prints what it answers or lacks
#include "driver.h"
#include "os.h"
#include "wake.h"
#include "workers.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) { \
    printf("failed: %s\n", #condition); \
    exit(1); \
  }

enum { MEGABYTE = 1024 * 1024, TASKS = 1000 };

static _Atomic int depth_reached;

// Uses a megabyte of stack for each level, as a driver's compiler may.
static int descend(int levels) {
  volatile char frame[MEGABYTE];
  frame[0] = frame[MEGABYTE - 1] = 1;
  return levels == 0 ? 0 : descend(levels - 1) + frame[0];
}

static void *run_deeply(void *unused) {
  depth_reached = descend(40);
  wait_wake();
  return unused;
}

static void add_index(void *sums, size_t index) {
  ((size_t *)sums)[index] += index;
}

static void check_threads(void) {
  CHECK(os_core_count() >= 1);
  CHECK(os_process_id() > 0);
  os_pin_library();
  CHECK(os_start_thread(run_deeply, NULL, 64 * MEGABYTE));
  const double start = os_clock();
  for (uint64_t generation = wake_generation(); !depth_reached; generation = wake_generation()) {
    wait_pause(generation);
    CHECK(os_clock() - start < 60);
  }
  CHECK(depth_reached == 40);
  static size_t sums[TASKS];
  for (int round = 0; round < 20; round++) {
    workers_run((threading_t){4, round % 2}, add_index, sums, TASKS);
  }
  for (size_t i = 0; i < TASKS; i++) {
    CHECK(sums[i] == 20 * i);
  }
}

// Only lower bounds are checked, which no load can break.
static void check_timers(void) {
  const double spans[] = {5e-5, 4e-4, 1.5e-3, 0.02};
  for (size_t i = 0; i < sizeof spans / sizeof *spans; i++) {
    const double start = os_clock();
    for (int round = 0; round < 20; round++) {
      os_sleep(spans[i]);
    }
    CHECK(os_clock() - start >= 0.95 * 20 * spans[i]);
  }
  const double start = os_clock();
  wait_pause(wake_generation());
  CHECK(os_clock() - start > 1e-3);
}

static void show_stderr(void) {
  const int saved = os_mute_stderr();
  fputs("muted", stderr);
  fflush(stderr);
  os_unmute_stderr(saved);
  fputs("heard", stderr);
}

static void show_loader(void) {
  if (driver_open()) {
    printf("answers %d", (int)driver.clFinish(NULL));
  } else {
    printf("%s", driver_problem());
  }
}

int main(int count, char **words) {
  const struct {
    const char *name;
    void (*run)(void);
  } parts[] = {{"threads", check_threads},
               {"timers", check_timers},
               {"stderr", show_stderr},
               {"loader", show_loader}};
  for (size_t i = 0; count == 2 && i < sizeof parts / sizeof *parts; i++) {
    if (strcmp(words[1], parts[i].name) == 0) {
      parts[i].run();
      return 0;
    }
  }
  return 2;
}
