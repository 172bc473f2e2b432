/* Questions to the roll that numbers are judged against. */
#include "verify/subject.h"

#include "base/budget.h"
#include "base/context.h"
#include "plan/joint.h"

void nd_subject_close(nd_subject *subject)
{
    ndice_stats_free(subject->stats);
    *subject = (nd_subject){0};
}

ndice_status nd_subject_find_support(nd_subject *subject)
{
    return ndice_roll_support(&subject->lowest, &subject->highest, &subject->outcome_count,
                              subject->roll, subject->ctx);
}

ndice_status nd_subject_rows(ndice_rows **out, nd_subject *subject, const ndice_query *query)
{
    return ndice_roll_rows(out, subject->roll, query, subject->ctx);
}

ndice_status nd_subject_event(ndice_row **row, ndice_rows **rows, nd_subject *subject,
                              ndice_query query, nd_event event)
{
    ndice_query_set_event(&query, event.at_least, event.at_most);
    ND_TRY(nd_subject_rows(rows, subject, &query));
    return ndice_rows_next(row, *rows);
}

ndice_status nd_subject_quantile(int64_t *x, nd_subject *subject, const mpq_t level, bool upper)
{
    if (!subject->stats)
        ND_TRY(ndice_roll_stats(&subject->stats, subject->roll, subject->ctx));
    const ndice_status status =
        (upper ? ndice_stats_upper_quantile : ndice_stats_quantile)(x, subject->stats, level);
    const bool is_zero = mpq_sgn(level) == 0;
    if (status != NDICE_ERROR_NO_VALUE || (!is_zero && mpq_cmp_ui(level, 1, 1) != 0))
        return status;
    *x = is_zero == upper ? INT64_MAX : INT64_MIN;
    return NDICE_OK;
}

/* The estimated cost, if the job would be admitted. It leaves no message. */
static bool admits(nd_cost *cost, nd_subject *subject, const ndice_query *query)
{
    ndice_ctx quiet = *subject->ctx;
    quiet.wants_likely_sizes = true;
    ndice_estimate *estimate = NULL;
    const bool is_admitted =
        ndice_roll_estimate(&estimate, subject->roll, query, &quiet) == NDICE_OK &&
        ndice_estimate_admit(estimate, &quiet) == NDICE_OK;
    if (is_admitted)
        *cost = (nd_cost){1e9 * ndice_estimate_work_seconds(estimate),
                          ndice_estimate_memory_bytes(estimate)};
    ndice_estimate_free(estimate);
    return is_admitted;
}

bool nd_subject_prefers_events(nd_subject *subject, const ndice_query *window, nd_event typical,
                               size_t count)
{
    ndice_query event = *window;
    ndice_query_set_event(&event, typical.at_least, typical.at_most);
    nd_cost apart;
    nd_cost together;
    if (!admits(&apart, subject, &event))
        return false;
    apart.nanoseconds *= (double)count;
    return admits(&together, subject, window) ? apart.nanoseconds < together.nanoseconds
                                              : nd_is_affordable(apart, subject->ctx);
}

ndice_query nd_rounded_query(ndice_quantity quantity)
{
    ndice_query query = nd_default_query;
    query.quantity = quantity;
    query.columns = UINT32_C(1) << NDICE_COLUMN_DOUBLE;
    return query;
}

ndice_status nd_require_verifiable(const ndice_roll *roll, ndice_ctx *ctx)
{
    return nd_require_one_outcome(
        roll, "verify reads one outcome a row; join them in one number, as in 100*A+B", ctx);
}
