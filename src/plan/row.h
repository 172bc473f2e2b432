/* One row: an event, its count once that is known, and the ways to write it. */
#ifndef ND_PLAN_ROW_H
#define ND_PLAN_ROW_H

#include "base/buffer.h"
#include "number/limbs.h"
#include "plan/job.h"

/* What a cursor hands to a row. */
typedef struct {
    int64_t outcome;
    bool has_count; /* if not, the row finds it */
    nd_limbs count; /* borrowed */
} nd_entry;

/* It is reused for each entry, and keeps what they share. Each thread has its own. */
struct ndice_row {
    const nd_job *job;
    nd_progress *progress; /* with the context for errors */

    nd_entry entry;
    nd_certainty certainty;
    uint64_t first; /* the event's window, as k */
    uint64_t last;
    bool has_fraction;
    mpq_t fraction;
    mpz_t own_count;

    bool has_total;
    mpz_t total;
    mpz_t primes;
    size_t inverse_precision; /* 0 until needed */
    nd_interval inverse;      /* of the total */
    nd_interval bounds;
    nd_formatter formatter;
    ndice_buffer text;
};

void nd_row_init(ndice_row *row, const nd_job *job, nd_progress *progress);
void nd_row_clear(ndice_row *row);

/* Makes the row that of the entry, doing any work that the entry leaves to it. */
ndice_status nd_row_load(ndice_row *row, nd_entry entry);

#endif
