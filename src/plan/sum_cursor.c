/* Reading a sum's rows in order. The cursor's state is a table's reader, a running stream, or for
 * the other routes nothing. */
#include "plan/sum_cursor.h"

#include <stdlib.h>

#include "base/memory.h"
#include "plan/routes.h"
#include "plan/stream_check.h"

typedef struct {
    nd_stream *stream;
    uint64_t k; /* where it stands */
    bool is_checked;
    nd_stream_check check;
} running_stream;

static ndice_status open_table(nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    const nd_sum *sum = &job->survey.sum;
    nd_table_reader *reader = cursor->state = nd_table_reader_new(nd_table_new());
    if (!reader)
        return NDICE_ERROR_MEMORY;
    ndice_dist *dist = &reader->table->dist;
    ND_TRY(nd_build_table(&dist->rows, &job->survey, &job->table, progress));
    nd_poly_place(&dist->rows, sum->offset, sum->stride);
    if (job->query.quantity == NDICE_QUANTITY_PMF)
        return NDICE_OK;
    if (job->query.quantity != NDICE_QUANTITY_CDF || job->table.from_top)
        nd_sum_total(dist->total, sum);
    if (job->table.from_top) {
        nd_poly_count_between(reader->below, &dist->rows, INT64_MIN, INT64_MAX);
        mpz_sub(reader->below, dist->total, reader->below);
    }
    return NDICE_OK;
}

static ndice_status check_step(running_stream *run, const nd_job *job, nd_progress *progress)
{
    return nd_stream_check_row(&run->check, job, run->k, nd_stream_count(run->stream),
                               nd_stream_value(run->stream), progress);
}

static ndice_status open_stream(nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    running_stream *run = cursor->state = nd_allocate(1, sizeof *run);
    if (!run)
        return NDICE_ERROR_MEMORY;
    ND_TRY(nd_stream_new(&run->stream, &job->survey.sum, nd_job_stream(job, job->radix), progress));
    run->k = job->window.first;
    run->is_checked = progress->ctx->check;
    if (!run->is_checked)
        return NDICE_OK;
    ND_TRY(nd_stream_check_start(&run->check, job, progress));
    return check_step(run, job, progress);
}

ndice_status nd_sum_cursor_open(nd_cursor *cursor, nd_progress *progress)
{
    if (cursor->job->route == ND_ROUTE_TABLE)
        return open_table(cursor, progress);
    return cursor->job->route == ND_ROUTE_STREAM ? open_stream(cursor, progress) : NDICE_OK;
}

static running_stream *stream_of(const nd_cursor *cursor)
{
    return cursor->job->route == ND_ROUTE_STREAM ? cursor->state : NULL;
}

void nd_sum_cursor_close(nd_cursor *cursor)
{
    running_stream *run = stream_of(cursor);
    if (run) {
        nd_stream_free(run->stream);
        free(run);
    } else {
        nd_table_reader_free(cursor->state);
    }
}

static ndice_status run_to(running_stream *run, uint64_t k, const nd_job *job,
                           nd_progress *progress)
{
    while (run->k < k) {
        run->k = run->is_checked ? run->k + 1 : k;
        ND_TRY(nd_stream_advance(run->stream, run->k, progress));
        if (run->is_checked)
            ND_TRY(check_step(run, job, progress));
    }
    return NDICE_OK;
}

ndice_status nd_sum_cursor_peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    const nd_support *support = &job->survey.support;
    if (job->route == ND_ROUTE_TABLE) {
        *outcome = nd_table_next(cursor->state, cursor->left);
        return NDICE_OK;
    }
    uint64_t k = 0;
    uint64_t last = 0;
    if (!nd_sum_window(&k, &last, &job->survey.sum, cursor->left.at_least, cursor->left.at_most))
        return NDICE_OK;
    /* A support that is not known is found by running the stream. */
    running_stream *run = support->count == 0 ? stream_of(cursor) : NULL;
    for (k = nd_support_next(support, k); run && k <= last; k++) {
        ND_TRY(run_to(run, k, job, progress));
        if (k == run->k && nd_stream_count(run->stream)->size > 0)
            break;
    }
    if (k <= last)
        *outcome = nd_sum_outcome(&job->survey.sum, k);
    return NDICE_OK;
}

/* Between two k, the ways at or above are those of the upper, and the others those of the lower. */
static ndice_status read_stream(nd_entry *entry, running_stream *run, const nd_job *job,
                                nd_progress *progress)
{
    const nd_sum *sum = &job->survey.sum;
    const ndice_quantity quantity = job->query.quantity;
    const uint64_t distance = nd_distance(sum->offset, entry->outcome);
    const bool between = distance % sum->stride != 0;
    const uint64_t k = distance / sum->stride + (between && quantity == NDICE_QUANTITY_AT_LEAST);
    if (k < run->k || (between && quantity == NDICE_QUANTITY_PMF))
        return NDICE_OK;
    ND_TRY(run_to(run, k, job, progress));
    entry->count = *nd_stream_value(run->stream);
    entry->has_count = true;
    return NDICE_OK;
}

ndice_status nd_sum_cursor_read(nd_entry *entry, nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    if (!cursor->state || entry->outcome < job->rows.at_least || entry->outcome > job->rows.at_most)
        return NDICE_OK;
    if (job->route == ND_ROUTE_STREAM)
        return read_stream(entry, cursor->state, job, progress);
    mpz_srcptr count = NULL;
    ND_TRY(nd_table_count(&count, cursor->state, nd_entry_event(entry, job), progress));
    entry->count = nd_limbs_of(count);
    entry->has_count = true;
    return NDICE_OK;
}

/* The window may end in a gap, and the check ends only with the window. */
ndice_status nd_sum_cursor_finish(nd_cursor *cursor, nd_progress *progress)
{
    running_stream *run = stream_of(cursor);
    return run && run->is_checked ? run_to(run, cursor->job->window.last, cursor->job, progress)
                                  : NDICE_OK;
}
