/* A row's exact numbers. Any may be asked for, so each step beyond the job's plan is admitted. */
#include "plan/row.h"

#include <stdlib.h>

#include "number/decimal.h"
#include "number/reduce.h"
#include "plan/residue_source.h"
#include "plan/source.h"
#include "plan/text_cost.h"

enum {
    /* An operation on fewer limbs than this takes under a millisecond. */
    LONG_LIMBS = 8192
};

void nd_row_init(ndice_row *row, const nd_job *job, nd_progress *progress)
{
    *row = (ndice_row){.job = job, .progress = progress, .copies = 1};
    mpz_inits(row->own_count, row->total, row->primes, row->divisor, row->quotient, NULL);
    nd_interval_init(&row->unit);
    nd_interval_init(&row->bounds);
    nd_formatter_init(&row->formatter);
}

void nd_row_clear(ndice_row *row)
{
    mpz_clears(row->own_count, row->total, row->primes, row->divisor, row->quotient, NULL);
    nd_interval_clear(&row->unit);
    nd_interval_clear(&row->bounds);
    nd_formatter_clear(&row->formatter);
    if (row->job->source->clear)
        row->job->source->clear(row);
    free(row->stripper);
    for (size_t i = 0; i < row->denominator_count; i++) {
        mpz_clear(row->denominators[i].divisor);
        nd_buffer_release(&row->denominators[i].text);
    }
    free(row->denominators);
    nd_buffer_release(&row->text);
}

ndice_status nd_row_admit(ndice_row *row, nd_cost step, double bits)
{
    const size_t limbs = mpz_size(row->total) + mpz_size(row->primes) + mpz_size(row->own_count) +
                         mpz_size(row->divisor) + mpz_size(row->quotient);
    size_t bytes = 8 * limbs + row->text.capacity;
    for (size_t i = 0; i < row->denominator_count; i++)
        bytes += row->denominators[i].text.capacity;
    step.bytes = row->copies * (step.bytes + (double)bytes);
    ND_TRY(nd_admit_step(row->progress, step));
    if (!row->progress->root)
        nd_progress_expect(row->progress, step.nanoseconds);
    return nd_admit_integer(bits, row->progress->ctx);
}

/* The estimate covers it if a fraction is shown, and with a short total it is negligible. */
ndice_status nd_row_admit_ratio(ndice_row *row)
{
    if (row->has_admitted_ratio || mpz_size(row->total) < LONG_LIMBS ||
        nd_query_shows_any(&row->job->query, ND_IS_REDUCED))
        return NDICE_OK;
    const double bits = (double)nd_bit_length(row->total);
    ND_TRY(nd_row_admit(row, nd_ratio_cost(bits), bits));
    row->has_admitted_ratio = true;
    return NDICE_OK;
}

ndice_status nd_row_poll(ndice_row *row, const mpz_t operand)
{
    return mpz_size(operand) < LONG_LIMBS ? NDICE_OK : nd_progress_poll(row->progress);
}

nd_real nd_row_ratio(ndice_row *row, mp_limb_t numerator, mp_limb_t denominator)
{
    row->ratio_limbs[0] = numerator;
    row->ratio_limbs[1] = denominator;
    return (nd_real){.numerator = mpz_roinit_n(row->ratio[0], &row->ratio_limbs[0], 1),
                     .denominator = mpz_roinit_n(row->ratio[1], &row->ratio_limbs[1], 1)};
}

void nd_row_forget_total(ndice_row *row)
{
    row->has_total = row->has_admitted_ratio = false;
    row->unit_precision = 0;
    for (size_t i = 0; i < row->denominator_count; i++)
        mpz_set_ui(row->denominators[i].divisor, 0);
}

ndice_status nd_row_need_total(ndice_row *row)
{
    if (row->has_total)
        return NDICE_OK;
    ND_TRY(nd_explain(row->job->source->total(row), row->progress->ctx));
    row->has_total = true;
    return nd_row_poll(row, row->total);
}

static ndice_status find_own_count(ndice_row *row)
{
    if (row->entry.has_count) {
        const double bits = 64 * (double)row->entry.count.size;
        if (row->entry.count.size >= LONG_LIMBS)
            ND_TRY(nd_row_admit(row, nd_ratio_cost(bits), bits));
        return nd_decimal_to_integer(row->own_count, &row->entry.count);
    }
    if (row->certainty == ND_UNCERTAIN)
        return row->job->source->count(row->own_count, row);
    mpz_set_ui(row->own_count, 0);
    if (row->certainty == ND_CERTAIN_EVENT) {
        ND_TRY(nd_row_need_total(row));
        mpz_set(row->own_count, row->total);
    }
    return NDICE_OK;
}

ndice_status nd_row_need_count(mpz_t view, ndice_row *row)
{
    nd_limbs count = row->entry.count;
    if (!row->entry.has_count || nd_row_is_decimal(row)) {
        if (!row->has_own_count)
            ND_TRY(nd_explain(find_own_count(row), row->progress->ctx));
        row->has_own_count = true;
        count = nd_limbs_of(row->own_count);
    }
    nd_limbs_view(view, &count);
    return NDICE_OK;
}

nd_event nd_entry_event(const nd_entry *entry, const nd_job *job)
{
    const ndice_query *query = &job->query;
    if (query->is_event)
        return query->event;
    return nd_quantity_event(entry->is_remainder ? NDICE_QUANTITY_SF : query->quantity,
                             entry->outcome);
}

/* The remainder is known only as a whole. */
static bool splits_remainder(nd_event event, const nd_job *job)
{
    return nd_job_has_remainder(job) && event.at_least <= event.at_most &&
           (event.at_most == INT64_MAX ? event.at_least > job->unknown_from
                                       : event.at_most >= job->unknown_from);
}

ndice_status nd_row_load(ndice_row *row, nd_entry entry)
{
    const nd_job *job = row->job;
    row->entry = entry;
    row->event = nd_entry_event(&entry, job);
    row->has_own_count = false;
    if (splits_remainder(row->event, job))
        return ND_FAIL(row->progress->ctx, NDICE_ERROR_NO_VALUE,
                       "this lies in the remainder of an endless roll, beyond the range asked for");
    ND_TRY(nd_explain(job->source->classify(row), row->progress->ctx));
    if (row->certainty == ND_UNCERTAIN && !job->works_by_bounds && !nd_job_holds_residues(job)) {
        mpz_t count;
        if (!entry.has_count)
            ND_TRY(nd_row_need_count(count, row));
        if (entry.has_count ? entry.count.size == 0 : mpz_sgn(count) == 0)
            row->certainty = ND_IMPOSSIBLE_EVENT;
    }
    return nd_progress_add(row->progress, job->row_ns);
}

int64_t ndice_row_outcome(const ndice_row *row)
{
    return row->entry.outcome;
}

bool ndice_row_is_remainder(const ndice_row *row)
{
    return row->entry.is_remainder;
}

bool ndice_row_is_zero(const ndice_row *row)
{
    return row->certainty == ND_IMPOSSIBLE_EVENT;
}

static ndice_status restore_scale(mpz_t out, const mpz_t unscaled, ndice_row *row)
{
    const nd_sum *scale = &row->job->unused_scale;
    if (nd_job_is_endless(row->job))
        return ND_FAIL(row->progress->ctx, NDICE_ERROR_NO_VALUE,
                       "an endless roll has chances, but no count or total");
    mpz_set_ui(out, 0);
    if (mpz_sgn(unscaled) != 0 && row->job->source->whole_total) {
        ND_TRY(nd_explain(row->job->source->whole_total(out, row), row->progress->ctx));
        mpz_mul(out, out, unscaled);
        mpz_divexact(out, out, row->total);
    } else if (mpz_sgn(unscaled) != 0) {
        const double bits = scale->bits + (double)nd_bit_length(unscaled);
        if (bits >= 64 * LONG_LIMBS)
            ND_TRY(nd_row_admit(
                row, scale->bits > 0 ? nd_total_cost(bits) : (nd_cost){0, nd_integer_bytes(bits)},
                bits));
        nd_sum_scale(out, scale);
        mpz_mul(out, out, unscaled);
    }
    return NDICE_OK;
}

static ndice_status hand_out(mpz_t out, const mpz_t unscaled, ndice_row *row)
{
    const uint64_t modulus = row->job->query.modulus;
    ND_TRY(restore_scale(out, unscaled, row));
    if (modulus != 0)
        mpz_fdiv_r_ui(out, out, modulus);
    return NDICE_OK;
}

ndice_status nd_row_has_chance(const ndice_row *row)
{
    if (row->job->query.modulus == 0)
        return NDICE_OK;
    return ND_FAIL(row->progress->ctx, NDICE_ERROR_NO_VALUE,
                   "with a modulus, a row has a count and a total, but no chance");
}

ndice_status ndice_row_count(mpz_t count, ndice_row *row)
{
    mpz_t view;
    ND_TRY(nd_row_need_count(view, row));
    return hand_out(count, view, row);
}

ndice_status ndice_row_total(mpz_t total, ndice_row *row)
{
    ND_TRY(nd_row_need_total(row));
    return hand_out(total, row->total, row);
}

ndice_status ndice_row_probability(mpq_t p, ndice_row *row)
{
    ND_TRY(nd_row_has_chance(row));
    if (row->certainty != ND_UNCERTAIN) {
        mpq_set_ui(p, row->certainty == ND_CERTAIN_EVENT ? 1 : 0, 1);
        return NDICE_OK;
    }
    mpz_t count;
    ND_TRY(nd_row_need_count(count, row));
    ND_TRY(nd_row_need_total(row));
    ND_TRY(nd_row_admit_ratio(row));
    nd_reduce(p, count, row->total, row->primes);
    return NDICE_OK;
}
