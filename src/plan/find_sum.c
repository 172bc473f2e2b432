/* Every expression becomes a sum: its pools and functions are worked out, and stand in it as dice.
 * An endless one is a single die, whose highest face is its remainder. */
#include "plan/job.h"

static ndice_status gather_finite(nd_terms *terms, const nd_job *job)
{
    nd_progress *progress = terms->scope->progress;
    if (job->shape.has_operations) {
        ND_TRY(nd_admit(job->shape.terms_cost, progress->ctx));
        nd_progress_expect(progress, job->shape.terms_cost.nanoseconds);
    }
    return nd_gather(terms, job->expr->root, ND_USE_ONCE);
}

/* The remainder starts at a place that depends on the need alone, not on how far the work went. */
static ndice_status cut_off(ndice_dist *table, nd_need need)
{
    if (!table->is_open)
        return NDICE_OK;
    const int64_t last = need.remainder ? nd_dist_last_before(table, need.remainder) : INT64_MIN;
    return nd_dist_fold(table,
                        ND_MAX(ND_MAX(last, need.exact_through), nd_dist_lowest(table) - 1) + 1);
}

static ndice_status gather_endless(nd_terms *terms, nd_job *job, nd_need need)
{
    if (!job->shape.is_unbounded)
        need = (nd_need){INT64_MAX, NULL};
    ndice_dist table;
    nd_dist_init(&table);
    ndice_status status =
        nd_evaluate_enough(&table, job->expr->root, ND_USE_ONCE, need, terms->scope);
    if (status == NDICE_OK)
        status = cut_off(&table, need);
    if (status == NDICE_OK) {
        job->unknown_from = nd_dist_unknown_from(&table);
        status = nd_terms_add_table(terms, &table.rows, ND_USE_ONCE);
    }
    nd_dist_clear(&table);
    return status;
}

ndice_status nd_job_find_sum(nd_job *job, nd_need need, nd_scope *scope)
{
    nd_terms terms = nd_evaluated_terms(scope);
    job->unknown_from = INT64_MAX;
    const ndice_status status =
        job->shape.has_endless ? gather_endless(&terms, job, need) : gather_finite(&terms, job);
    if (status != NDICE_OK) {
        nd_sum_release(&terms.sum);
        return status;
    }
    job->survey.sum = terms.sum;
    nd_sum_settle(&job->survey.sum, (int64_t)terms.lowest);
    if (!nd_query_needs_counts(&job->query))
        nd_sum_take_scale(&job->unused_scale, &job->survey.sum);
    job->is_surveyed = true;
    return nd_survey_complete(&job->survey);
}
