/* How often each outcome was rolled, and the files that say so. The calls that read fail as those
 * of read/reading.h do. */
#ifndef ND_VERIFY_SAMPLES_HISTOGRAM_H
#define ND_VERIFY_SAMPLES_HISTOGRAM_H

#include "verify/read/reading.h"

typedef struct {
    int64_t outcome;
    uint64_t count;
} nd_histogram_row;

typedef struct {
    nd_histogram_row *rows; /* by ascending outcome, none repeated, each count above 0 */
    size_t count;
    uint64_t total; /* of the counts, at most INT64_MAX */
    /* Only a histogram that is a bare list, with a count for each outcome of a roll with gaps:
     * `outcome` is then a rank among the outcomes that can occur, from 0. */
    bool by_rank;
    char shape[ND_READ_SHAPE_BYTES];
    size_t capacity, sorted; /* rows */
} nd_histogram;

/* {0} is an empty histogram. Its rows are in order only once it is finished. */
ndice_status nd_histogram_add(nd_histogram *histogram, int64_t outcome, uint64_t times,
                              ndice_ctx *ctx);
ndice_status nd_histogram_finish(nd_histogram *histogram, ndice_ctx *ctx);

/* Stores up to `size` bytes, and returns how many: 0 at the end, or -1 with errno set. */
typedef ptrdiff_t (*nd_read_fn)(void *data, char *bytes, size_t size);

/* Rolled outcomes, from a stream of any length, in memory that follows the distinct outcomes. */
ndice_status nd_read_samples(nd_histogram *out, nd_read_fn read, void *data,
                             const nd_read_hints *hints, ndice_ctx *ctx);

/* Any table or list that nd_read_values reads, if its values are whole and not negative. */
ndice_status nd_read_histogram(nd_histogram *out, const char *bytes, size_t length,
                               const nd_read_hints *hints, ndice_ctx *ctx);
void nd_histogram_release(nd_histogram *histogram);

#endif
