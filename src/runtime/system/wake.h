// Lets R's thread sleep until another thread has news. Nothing here calls R or OpenCL.
#ifndef ROPENCL_WAKE_H
#define ROPENCL_WAKE_H

#include <stdint.h>

// Take a ticket, test whether the work is done, and if not, pause: that returns once wait_wake()
// has been called since the ticket, or after a short time.
uint64_t wait_ticket(void);
void wait_pause(uint64_t generation);
void wait_wake(void);

#endif
