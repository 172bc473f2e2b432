/* One row: an event, and its count once that is known. */
#ifndef ND_PLAN_ROW_H
#define ND_PLAN_ROW_H

#include "base/buffer.h"
#include "number/strip.h"
#include "plan/job.h"

/* What a cursor hands to a row. */
typedef struct {
    int64_t outcome;
    bool is_remainder;
    bool has_count; /* if not, the row finds it */
    nd_limbs count; /* borrowed, in the job's radix */
} nd_entry;

nd_event nd_entry_event(const nd_entry *entry, const nd_job *job);

/* The text of total / divisor. */
typedef struct {
    mpz_t divisor;
    ndice_buffer text;
} nd_denominator;

/* It is reused for each entry, and keeps what they share. Each thread has its own. */
struct ndice_row {
    const nd_job *job;
    nd_progress *progress; /* with the context for errors */

    nd_entry entry;
    nd_event event;
    nd_certainty certainty;
    nd_stretch window; /* the event, in the source's own terms */
    void *state;       /* the source's own */
    bool has_own_count;
    mpz_t own_count; /* in binary, when the entry's is not */

    bool has_total;
    mpz_t total;
    mpz_t primes;

    /* What has been admitted beyond the job's plan. */
    unsigned copies; /* of this row, one on each thread */
    nd_columns admitted_columns;
    bool has_admitted_ratio;
    size_t admitted_precision;

    /* For rounding. */
    mp_limb_t ratio_limbs[2];
    mpz_t ratio[2];
    nd_interval bounds;
    nd_interval unit; /* 10^unit_figures / total */
    int64_t unit_figures;
    size_t unit_precision; /* 0 until needed */
    nd_formatter formatter;

    /* For exact text. */
    mpz_t divisor;
    mpz_t quotient;
    nd_stripper *stripper;
    nd_denominator *denominators; /* a cache, by a hash of the divisor */
    size_t denominator_count;
    ndice_buffer text;
};

void nd_row_init(ndice_row *row, const nd_job *job, nd_progress *progress);
void nd_row_clear(ndice_row *row);

/* Makes the row that of the entry, doing any work that the entry leaves to it. */
ndice_status nd_row_load(ndice_row *row, nd_entry entry);

/* For a step that the job's estimate does not cover, and that makes integers of so many bits. */
ndice_status nd_row_admit(ndice_row *row, nd_cost step, double bits);

/* Before the count is divided by the total, or reduced. */
ndice_status nd_row_admit_ratio(ndice_row *row);

/* After an operation on the integer: if that was long, the callback may stop the job. */
ndice_status nd_row_poll(ndice_row *row, const mpz_t operand);

/* For a source whose rows differ in their totals. */
void nd_row_forget_total(ndice_row *row);

/* NDICE_ERROR_NO_VALUE for a row of residues. */
ndice_status nd_row_has_chance(const ndice_row *row);

/* A small exact chance, which lasts until the next call. */
nd_real nd_row_ratio(ndice_row *row, mp_limb_t numerator, mp_limb_t denominator);

/* These give the count, as a read-only view, and set `total` and `primes`. Both are without the
 * job's unused scale. */
ndice_status nd_row_need_count(mpz_t view, ndice_row *row);
ndice_status nd_row_need_total(ndice_row *row);

static inline bool nd_row_is_decimal(const ndice_row *row)
{
    return row->entry.has_count && row->job->radix == ND_DECIMAL;
}

/* Takes the chance, and says whether that settled its question. It must for an exact ratio. */
typedef bool (*nd_settle_fn)(ndice_row *row, const nd_real *chance, void *question);

/* Offers bounds of that accuracy, and if they do not settle it the exact ratio. */
ndice_status nd_row_settle(ndice_row *row, nd_accuracy accuracy, nd_settle_fn ask, void *question);

#endif
