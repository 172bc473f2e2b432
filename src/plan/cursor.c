/* The order of a job's rows: its outcomes ascending, and then any remainder. */
#include "plan/cursor.h"

#include "plan/source.h"

void nd_cursor_init(nd_cursor *cursor, const nd_job *job)
{
    const ndice_query *query = &job->query;
    *cursor = (nd_cursor){.job = job, .left = job->rows};
    cursor->has_remainder_row = nd_job_has_remainder(job) && !query->is_event &&
                                query->quantity == NDICE_QUANTITY_PMF &&
                                query->shard == query->shard_count;
}

ndice_status nd_cursor_open(nd_cursor *cursor, nd_progress *progress)
{
    const nd_source *source = cursor->job->source;
    return source->open ? source->open(cursor, progress) : NDICE_OK;
}

void nd_cursor_close(nd_cursor *cursor)
{
    if (cursor->job->source->close)
        cursor->job->source->close(cursor);
}

ndice_status nd_cursor_peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    *outcome = INT64_MAX;
    if (cursor->left.at_least > cursor->left.at_most)
        return NDICE_OK;
    if (!job->query.is_event)
        return job->source->peek(outcome, cursor, progress);
    *outcome = job->query.event.at_least;
    return NDICE_OK;
}

static ndice_status read_count(nd_entry *entry, nd_cursor *cursor, nd_progress *progress)
{
    const nd_source *source = cursor->job->source;
    return source->read ? source->read(entry, cursor, progress) : NDICE_OK;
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
    return read_count(entry, cursor, progress);
}

ndice_status nd_cursor_next(nd_entry *entry, bool *found, nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    int64_t outcome = 0;
    *found = job->query.is_event && cursor->left.at_least <= cursor->left.at_most;
    ND_TRY(nd_cursor_peek(&outcome, cursor, progress));
    *found = *found || outcome != INT64_MAX;
    if (*found)
        return nd_cursor_seek(entry, cursor, outcome, progress);
    if (job->source->finish)
        ND_TRY(job->source->finish(cursor, progress));
    *entry = (nd_entry){.outcome = nd_job_last_outcome(job), .is_remainder = true};
    *found = cursor->has_remainder_row;
    cursor->has_remainder_row = false;
    return *found ? read_count(entry, cursor, progress) : NDICE_OK;
}
