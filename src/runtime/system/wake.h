// Lets R's thread sleep until another thread has news. Nothing here calls R or OpenCL.
#ifndef ROPENCL_WAKE_H
#define ROPENCL_WAKE_H

#include <stdint.h>

// Gives the count of wakes so far. Take it, test whether the work is done, and if it is not, pass
// it to wait_pause(). A wake in between is then not missed.
uint64_t wake_generation(void);

// Waits until wait_wake() has been called since `generation` was taken, or for 20 ms at most.
void wait_pause(uint64_t generation);

// Wakes R's thread. Any thread may call this.
void wait_wake(void);

#endif
