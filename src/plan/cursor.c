#include "plan/cursor.h"

static ndice_status open_table(nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    const nd_sum *sum = &job->survey.sum;
    ND_TRY(nd_build_table(&cursor->table, &job->survey, &job->table, progress));
    nd_poly_place(&cursor->table, sum->offset, sum->stride);
    if (job->query.quantity == NDICE_QUANTITY_PMF)
        return NDICE_OK;
    if (job->query.quantity != NDICE_QUANTITY_CDF || job->table.from_top)
        nd_sum_total(cursor->total, sum);
    if (job->table.from_top) {
        nd_poly_count_between(cursor->below, &cursor->table, INT64_MIN, INT64_MAX);
        mpz_sub(cursor->below, cursor->total, cursor->below);
    }
    return NDICE_OK;
}

static ndice_status check_step(nd_cursor *cursor, nd_progress *progress)
{
    return nd_stream_check_row(&cursor->check, cursor->job, cursor->k,
                               nd_stream_count(cursor->stream), nd_stream_value(cursor->stream),
                               progress);
}

static ndice_status open_stream(nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    ND_TRY(
        nd_stream_new(&cursor->stream, &job->survey.sum, nd_job_stream(job, job->radix), progress));
    cursor->k = job->window.first;
    cursor->checking = progress->ctx->check;
    if (!cursor->checking)
        return NDICE_OK;
    ND_TRY(nd_stream_check_start(&cursor->check, job, progress));
    return check_step(cursor, progress);
}

void nd_cursor_init(nd_cursor *cursor, const nd_job *job)
{
    const ndice_query *query = &job->query;
    *cursor = (nd_cursor){.job = job, .left = job->rows};
    cursor->has_remainder_row = nd_job_is_open(job) && !query->is_event &&
                                query->quantity == NDICE_QUANTITY_PMF &&
                                query->shard == query->shard_count;
    mpz_inits(cursor->below, cursor->total, cursor->value, NULL);
}

ndice_status nd_cursor_open(nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    if (job->route == ND_ROUTE_TABLE)
        return open_table(cursor, progress);
    return job->route == ND_ROUTE_STREAM ? open_stream(cursor, progress) : NDICE_OK;
}

void nd_cursor_close(nd_cursor *cursor)
{
    nd_stream_free(cursor->stream);
    nd_poly_release(&cursor->table);
    mpz_clears(cursor->below, cursor->total, cursor->value, NULL);
}

static ndice_status run_stream_to(nd_cursor *cursor, uint64_t k, nd_progress *progress)
{
    while (cursor->k < k) {
        cursor->k = cursor->checking ? cursor->k + 1 : k;
        ND_TRY(nd_stream_advance(cursor->stream, cursor->k, progress));
        if (cursor->checking)
            ND_TRY(check_step(cursor, progress));
    }
    return NDICE_OK;
}

/* Moves next_row to the first row at or above the outcome, in either direction. */
static void walk_table_to(nd_cursor *cursor, int64_t outcome)
{
    const nd_poly *table = &cursor->table;
    const bool cumulative = cursor->job->query.quantity != NDICE_QUANTITY_PMF;
    for (; cursor->next_row > 0 && table->outcomes[cursor->next_row - 1] >= outcome;
         cursor->next_row--)
        if (cumulative)
            mpz_sub(cursor->below, cursor->below, table->counts[cursor->next_row - 1]);
    for (; cursor->next_row < table->length && table->outcomes[cursor->next_row] < outcome;
         cursor->next_row++)
        if (cumulative)
            mpz_add(cursor->below, cursor->below, table->counts[cursor->next_row]);
}

/* The next k that can occur. A support that is not known is found by running the stream. */
static ndice_status next_possible(uint64_t *k, nd_cursor *cursor, uint64_t last,
                                  nd_progress *progress)
{
    const nd_support *support = &cursor->job->survey.support;
    *k = nd_support_next(support, *k);
    for (; support->count == 0 && cursor->stream && *k <= last; ++*k) {
        ND_TRY(run_stream_to(cursor, *k, progress));
        if (*k == cursor->k && nd_stream_count(cursor->stream)->size > 0)
            break;
    }
    return NDICE_OK;
}

ndice_status nd_cursor_peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    const nd_event left = cursor->left;
    *outcome = INT64_MAX;
    if (left.at_least > left.at_most)
        return NDICE_OK;
    if (job->query.is_event) {
        *outcome = job->query.event.at_least;
    } else if (job->route == ND_ROUTE_TABLE) {
        walk_table_to(cursor, left.at_least);
        if (cursor->next_row < cursor->table.length &&
            cursor->table.outcomes[cursor->next_row] <= left.at_most)
            *outcome = cursor->table.outcomes[cursor->next_row];
    } else {
        nd_stretch window;
        if (!nd_sum_window(&window.first, &window.last, &job->survey.sum, left.at_least,
                           left.at_most))
            return NDICE_OK;
        ND_TRY(next_possible(&window.first, cursor, window.last, progress));
        if (window.first <= window.last)
            *outcome = nd_sum_outcome(&job->survey.sum, window.first);
    }
    return NDICE_OK;
}

static void read_table(nd_entry *entry, nd_cursor *cursor)
{
    const ndice_quantity quantity = cursor->job->query.quantity;
    const bool inclusive = quantity == NDICE_QUANTITY_CDF || quantity == NDICE_QUANTITY_SF;
    walk_table_to(cursor, entry->outcome + (inclusive ? 1 : 0));
    const size_t row = cursor->next_row;
    mpz_srcptr value = cursor->value;
    if (quantity == NDICE_QUANTITY_CDF)
        value = cursor->below;
    else if (quantity != NDICE_QUANTITY_PMF)
        mpz_sub(cursor->value, cursor->total, cursor->below);
    else if (row < cursor->table.length && cursor->table.outcomes[row] == entry->outcome)
        value = cursor->table.counts[row];
    entry->count = nd_limbs_of(value);
    entry->has_count = true;
}

/* Between two k, the ways at or above are those of the upper, and the others those of the lower. */
static ndice_status read_stream(nd_entry *entry, nd_cursor *cursor, nd_progress *progress)
{
    const nd_sum *sum = &cursor->job->survey.sum;
    const ndice_quantity quantity = cursor->job->query.quantity;
    const uint64_t distance = nd_distance(sum->offset, entry->outcome);
    const bool between = distance % sum->stride != 0;
    const uint64_t k = distance / sum->stride + (between && quantity == NDICE_QUANTITY_AT_LEAST);
    if (k < cursor->k || (between && quantity == NDICE_QUANTITY_PMF))
        return NDICE_OK;
    ND_TRY(run_stream_to(cursor, k, progress));
    entry->count = *nd_stream_value(cursor->stream);
    entry->has_count = true;
    return NDICE_OK;
}

ndice_status nd_cursor_seek(nd_entry *entry, nd_cursor *cursor, int64_t outcome,
                            nd_progress *progress)
{
    const nd_job *job = cursor->job;
    *entry = (nd_entry){.outcome = outcome};
    if (outcome >= job->rows.at_most || job->query.is_event)
        nd_cursor_stop(cursor);
    else
        cursor->left = (nd_event){ND_MAX(outcome + 1, job->rows.at_least), job->rows.at_most};
    if (outcome < job->rows.at_least || outcome > job->rows.at_most)
        return NDICE_OK;
    if (job->route == ND_ROUTE_TABLE)
        read_table(entry, cursor);
    return job->route == ND_ROUTE_STREAM ? read_stream(entry, cursor, progress) : NDICE_OK;
}

ndice_status nd_cursor_next(nd_entry *entry, bool *found, nd_cursor *cursor, nd_progress *progress)
{
    int64_t outcome = 0;
    *found = cursor->job->query.is_event && cursor->left.at_least <= cursor->left.at_most;
    ND_TRY(nd_cursor_peek(&outcome, cursor, progress));
    *found = *found || outcome != INT64_MAX;
    if (*found)
        return nd_cursor_seek(entry, cursor, outcome, progress);
    *entry = (nd_entry){.outcome = nd_job_bound(cursor->job), .is_remainder = true};
    *found = cursor->has_remainder_row;
    cursor->has_remainder_row = false;
    /* The window may end in a gap, and the check ends only with the window. */
    return cursor->checking ? run_stream_to(cursor, cursor->job->window.last, progress) : NDICE_OK;
}
