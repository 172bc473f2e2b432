/* Estimated costs, and the limits that a job must meet before it allocates. GMP aborts when memory
 * runs out, so refusing first is the only defence. */
#ifndef ND_BASE_BUDGET_H
#define ND_BASE_BUDGET_H

#include "ndice.h"

typedef struct {
    double nanoseconds;
    double bytes; /* at the peak */
} nd_cost;

/* NDICE_ERROR_LIMIT, with both figures in the message, for a job past a limit of the context. */
ndice_status nd_admit(nd_cost cost, ndice_ctx *ctx);

/* The same verdict, with no message. */
bool nd_is_affordable(nd_cost cost, ndice_ctx *ctx);

/* A step that needs less is not worth asking the system about. */
#define ND_SMALL_STEP_BYTES 0x1p20

/* What the process may still map under `ulimit -v`; infinite with no such limit. */
double nd_address_space_left(void);

/* If nd_asks_system, NDICE_ERROR_LIMIT if that is less than these new bytes. It allows for
 * what no job knows of, such as other rolls and the host program's own data. */
ndice_status nd_admit_allocation(double bytes, ndice_ctx *ctx);

/* The context's limit on memory. */
double nd_max_bytes(ndice_ctx *ctx);

/* The context's limit on work, and the failure of a running job that has reached it. */
double nd_max_seconds(const ndice_ctx *ctx);
ndice_status nd_refuse_more_work(ndice_ctx *ctx);

/* GMP aborts near 2^37 bits, which leaves room for a product. */
#define ND_MAX_INTEGER_BITS 0x1p36

/* NDICE_ERROR_LIMIT for an integer that GMP cannot hold, whatever the memory. */
ndice_status nd_admit_integer(double bits, ndice_ctx *ctx);

/* One job after the other, where the first one's memory is still held. */
static inline nd_cost nd_cost_plus(nd_cost a, nd_cost b)
{
    return (nd_cost){a.nanoseconds + b.nanoseconds, a.bytes + b.bytes};
}

#endif
