// The process's life with a driver in it: first use, forks and exit.
#ifndef ROPENCL_PROCESS_H
#define ROPENCL_PROCESS_H

#include <stdbool.h>

// Sets the test that exit waits for, for a few seconds at most: whether drivers have no work left.
void process_set_idle_test(bool (*is_idle)(void));

// Notes that this process uses a driver, so that forked children are refused and exit waits for
// work. Call it before the first driver call.
void process_claim(void);

// Tells whether this is a forked child of a process that had used a driver.
bool process_is_fork(void);

// Raises an error in a forked child.
void process_check(void);

#endif
