/* The statistics of one expression, and what they share. */
#ifndef ND_PLAN_STATS_H
#define ND_PLAN_STATS_H

#include "plan/rows.h"
#include "push/series.h"

struct ndice_stats {
    ndice_roll *roll;
    ndice_roll *own_roll; /* for a caller who gave only an expression */
    ndice_ctx *ctx;
    ndice_ctx fallback;   /* for a caller who gave none */
    nd_progress progress; /* one for all its questions, so that the share told never falls */
    nd_series cumulants;
    bool has_cumulants;
    size_t cumulant_bits; /* each is within 2^-bits of the truth, or ND_UNROUNDED */
    nd_job job;           /* prepared; each question routes a copy */
};

/* Gives a public call the whole of the limits, beside what the roll now keeps. */
ndice_status nd_stats_begin(ndice_stats *stats);

/* Prepares the job, leaving less than `remainder` of an endless roll; NULL for the default. It then
 * has a table in `kept`, or else a survey. Either lasts until the roll is next asked. */
ndice_status nd_stats_survey(ndice_stats *stats, mpq_srcptr remainder);

/* Rows of the surveyed job for another query, planned but not opened. */
ndice_status nd_stats_plan(ndice_rows *rows, ndice_stats *stats, const ndice_query *query);

/* After the roll's table was refused with `refusal`: the least x with P(X <= x) >= limit, or if
 * `upper` with P(X > x) <= limit, by a search over events. */
ndice_status nd_stats_search(int64_t *x, ndice_stats *stats, const mpq_t limit, bool upper,
                             ndice_status refusal);

/* Whether the roll is a named distribution with no error, and the context allows its own routes. It
 * leaves no message. */
bool nd_stats_is_named(ndice_stats *stats);

ndice_status nd_stats_mode(int64_t *mode, ndice_stats *stats);

/* Whether a few events give all the chances of a finite roll, far sooner than its table. */
bool nd_stats_has_pieces(ndice_stats *stats);

#endif
