/* The roll that numbers are judged against, and the questions that are put to it. */
#ifndef ND_VERIFY_SUBJECT_H
#define ND_VERIFY_SUBJECT_H

#include "plan/query.h"

typedef struct {
    ndice_roll *roll; /* borrowed */
    ndice_ctx *ctx;
    ndice_stats *stats;
    /* Once nd_subject_find_support has been called, as ndice_expr_support gives them. */
    int64_t lowest, highest;
    uint64_t outcome_count;
} nd_subject;

/* A subject starts with only its roll and its context set. */
void nd_subject_close(nd_subject *subject);

ndice_status nd_subject_find_support(nd_subject *subject);

ndice_status nd_subject_rows(ndice_rows **out, nd_subject *subject, const ndice_query *query);

/* The one row of an event, in the query's columns. Free the rows even after a failure. */
ndice_status nd_subject_event(ndice_row **row, ndice_rows **rows, nd_subject *subject,
                              ndice_query query, nd_event event);

/* The quantile, or the upper quantile; INT64_MAX or INT64_MIN where an endless roll has none. */
ndice_status nd_subject_quantile(int64_t *x, nd_subject *subject, const mpq_t level, bool upper);

/* Whether so many separate events, each like the typical one, cost less than the window's rows. */
bool nd_subject_prefers_events(nd_subject *subject, const ndice_query *window, nd_event typical,
                               size_t count);

/* Every row of the quantity, for rounded values. */
ndice_query nd_rounded_query(ndice_quantity quantity);

/* NDICE_ERROR_INPUT for a roll of several results. */
ndice_status nd_require_verifiable(const ndice_roll *roll, ndice_ctx *ctx);

#endif
