#include "lineup.h"

#include <string.h>

/* Only an explosion can be endless, and the support of any other pool may cost its table. */
static bool is_endless(const job *work, size_t index)
{
    int64_t lowest = 0;
    int64_t highest = 0;
    uint64_t count = 0;
    return strchr(work->rolls->names[index], '!') &&
           ndice_expr_support(&lowest, &highest, &count, work->rolls->at[index], work->ctx) ==
               NDICE_OK &&
           highest == INT64_MAX;
}

/* Where the expression's table would end if it stood alone. */
static ndice_status own_end(int64_t *end, const job *work, size_t index)
{
    const ndice_expr *expr = work->rolls->at[index];
    int64_t lowest = 0;
    uint64_t count = 0;
    ndice_status status = ndice_expr_support(&lowest, end, &count, expr, work->ctx);
    if (status != NDICE_OK || *end < INT64_MAX)
        return status;
    const question doubles = {.low = work->asked.low,
                              .high = INT64_MAX,
                              .columns = {{NDICE_COLUMN_DOUBLE}, 1},
                              .digits = 1};
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    status = question_rows(&rows, &doubles, expr, work->ctx);
    while (status == NDICE_OK && (status = ndice_rows_next(&row, rows)) == NDICE_OK && row)
        *end = ndice_row_outcome(row);
    ndice_rows_free(rows);
    return status;
}

ndice_status share_bound(job *work)
{
    question *asked = &work->asked;
    if (work->rolls->count == 1 || asked->is_event || asked->high < INT64_MAX)
        return NDICE_OK;
    bool has_endless = false;
    for (size_t i = 0; i < work->rolls->count && !has_endless; i++)
        has_endless = is_endless(work, i);
    if (!has_endless)
        return NDICE_OK;
    int64_t furthest = INT64_MIN;
    for (size_t i = 0; i < work->rolls->count; i++) {
        int64_t end = INT64_MIN;
        const ndice_status status = own_end(&end, work, i);
        if (status != NDICE_OK)
            return status;
        furthest = end > furthest ? end : furthest;
    }
    asked->high = furthest;
    return NDICE_OK;
}

ndice_status lineup_open(lineup *self, const job *work)
{
    *self = (lineup){.work = work};
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < work->rolls->count && status == NDICE_OK; i++)
        status = question_rows(&self->streams[i], &work->asked, work->rolls->at[i], work->ctx);
    return status;
}

void lineup_close(lineup *self)
{
    for (size_t i = 0; i < self->work->rolls->count; i++)
        ndice_rows_free(self->streams[i]);
}

static ndice_status advance_each(ndice_row **lead, lineup *self)
{
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < self->work->rolls->count && status == NDICE_OK; i++) {
        status = ndice_rows_next(&self->rows[i], self->streams[i]);
        if (status == NDICE_OK && !*lead)
            *lead = self->rows[i];
    }
    return status;
}

/* A roll that has an end has no remainder row, so an event stands in for it. */
static ndice_status take_remainders(ndice_row **lead, lineup *self)
{
    const job *work = self->work;
    self->is_ending = true;
    ndice_status status = advance_each(lead, self);
    if (!*lead)
        return status;
    question rest = work->asked;
    rest.is_event = true;
    rest.low = ndice_row_outcome(*lead) + 1;
    rest.high = INT64_MAX;
    for (size_t i = 0; i < work->rolls->count && status == NDICE_OK; i++) {
        if (self->rows[i])
            continue;
        ndice_rows_free(self->streams[i]);
        status = question_rows(&self->streams[i], &rest, work->rolls->at[i], work->ctx);
        if (status == NDICE_OK)
            status = ndice_rows_next(&self->rows[i], self->streams[i]);
    }
    return status;
}

ndice_status lineup_next(ndice_row **lead, lineup *self)
{
    const size_t count = self->work->rolls->count;
    *lead = NULL;
    if (self->is_ending)
        return NDICE_OK;
    if (count == 1 || self->work->asked.is_event)
        return advance_each(lead, self);

    int64_t coming[MAX_EXPRESSIONS];
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const ndice_status status = ndice_rows_peek(&coming[i], self->streams[i]);
        if (status != NDICE_OK)
            return status;
        least = coming[i] < least ? coming[i] : least;
    }
    if (least == INT64_MAX)
        return take_remainders(lead, self);
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < count && status == NDICE_OK; i++)
        status = coming[i] == least ? ndice_rows_next(&self->rows[i], self->streams[i])
                                    : ndice_rows_seek(&self->rows[i], self->streams[i], least);
    *lead = self->rows[0];
    return status;
}
