// The process's life with a driver in it: first use, forks and exit.
#ifndef ROPENCL_PROCESS_H
#define ROPENCL_PROCESS_H

#include <stdbool.h>

// Sets the test that exit waits for, for a few seconds at most: whether drivers have no work left.
void process_set_idle_test(bool (*is_idle)(void));

// Call before the first driver call. From then on, forked children are refused.
void process_claim(void);

bool process_is_fork(void);

// Raises an error in a forked child.
void process_check(void);

#endif
