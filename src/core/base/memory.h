/* How much memory the process can still take. */
#ifndef DGM_BASE_MEMORY_H
#define DGM_BASE_MEMORY_H

#include <stdint.h>

/* In bytes, without swapping, and within the limits that a container or a batch system sets through
 * control groups. INT64_MAX where the system does not tell. */
int64_t dgm_available_memory(void);

#endif
