#include "plan/cursor.h"

static ndice_status open_table(nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    const int64_t first = (int64_t)job->window.first;
    ND_TRY(nd_build_table(&cursor->table, &job->survey, &job->table, progress));
    cursor->next_row = nd_poly_find(&cursor->table, first);
    if (job->query.quantity == NDICE_QUANTITY_PMF)
        return NDICE_OK;
    if (job->query.quantity != NDICE_QUANTITY_CDF || job->table.from_top)
        nd_sum_total(cursor->total, &job->survey.sum);
    if (job->table.from_top) {
        nd_poly_count_between(cursor->below, &cursor->table, first, INT64_MAX);
        mpz_sub(cursor->below, cursor->total, cursor->below);
    } else {
        nd_poly_count_between(cursor->below, &cursor->table, 0, first - 1);
    }
    return NDICE_OK;
}

static ndice_status open_stream(nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    cursor->checking = progress->ctx->check;
    if (cursor->checking)
        ND_TRY(nd_stream_check_start(&cursor->check, job, progress));
    return nd_stream_new(&cursor->stream, &job->survey.sum, nd_job_stream(job, job->radix),
                         progress);
}

ndice_status nd_cursor_open(nd_cursor *cursor, const nd_job *job, nd_progress *progress)
{
    *cursor = (nd_cursor){.job = job, .finished = !job->has_rows, .k = job->window.first};
    mpz_inits(cursor->below, cursor->total, cursor->value, NULL);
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

static mpz_srcptr table_value(nd_cursor *cursor, const mpz_t count)
{
    const ndice_quantity quantity = cursor->job->query.quantity;
    if (quantity == NDICE_QUANTITY_PMF)
        return count;
    mpz_add(cursor->below, cursor->below, count);
    if (quantity == NDICE_QUANTITY_CDF)
        return cursor->below;
    mpz_sub(cursor->value, cursor->total, cursor->below);
    if (quantity == NDICE_QUANTITY_AT_LEAST)
        mpz_add(cursor->value, cursor->value, count);
    return cursor->value;
}

/* Each of these moves k to the next row, or past the last. */

static void find_in_table(nd_entry *entry, nd_cursor *cursor)
{
    const size_t row = cursor->next_row++;
    cursor->k = row < cursor->table.length ? (uint64_t)cursor->table.outcomes[row] : UINT64_MAX;
    if (cursor->k <= cursor->job->window.last)
        entry->count = nd_limbs_of(table_value(cursor, cursor->table.counts[row]));
}

static ndice_status find_in_stream(nd_entry *entry, nd_cursor *cursor, nd_progress *progress)
{
    for (; cursor->k <= cursor->job->window.last; cursor->k++) {
        ND_TRY(nd_stream_advance(cursor->stream, cursor->k, progress));
        const nd_limbs *count = nd_stream_count(cursor->stream);
        if (cursor->checking)
            ND_TRY(nd_stream_check_row(&cursor->check, cursor->job, cursor->k, count,
                                       nd_stream_value(cursor->stream), progress));
        if (count->size > 0)
            break;
    }
    entry->count = *nd_stream_value(cursor->stream);
    return NDICE_OK;
}

ndice_status nd_cursor_next(nd_entry *entry, bool *found, nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    *found = false;
    if (cursor->finished)
        return NDICE_OK;
    *entry = (nd_entry){.has_count = job->route == ND_ROUTE_TABLE || job->route == ND_ROUTE_STREAM};
    switch (job->route) {
    case ND_ROUTE_EVENT:
        entry->outcome = job->query.event.at_least;
        *found = cursor->finished = true;
        return NDICE_OK;
    case ND_ROUTE_TABLE:
        find_in_table(entry, cursor);
        break;
    case ND_ROUTE_STREAM:
        ND_TRY(find_in_stream(entry, cursor, progress));
        break;
    case ND_ROUTE_CLOSED_FORM:
        cursor->k = nd_support_next(&job->survey.support, cursor->k);
        break;
    }
    *found = cursor->k <= job->window.last;
    cursor->finished = cursor->k >= job->window.last;
    if (*found)
        entry->outcome = nd_sum_outcome(&job->survey.sum, cursor->k++);
    return NDICE_OK;
}
