/* Merges the rows of several rolls by outcome, and gives them one remainder row. */
#include "render/side_by_side.h"

/* INT64_MAX if there is none. An endless roll may yet have one, as min(d6!,9) has. */
static ndice_status greatest_outcome(int64_t *highest, const ndice_document *document, size_t roll)
{
    int64_t lowest = 0;
    uint64_t count = 0;
    ndice_status status =
        ndice_roll_support(&lowest, highest, &count, document->rolls[roll], document->ctx);
    if (status != NDICE_ERROR_NO_METHOD)
        return status;
    /* Opposed endless dice have no table. */
    ndice_stats *stats = NULL;
    mpq_t one;
    mpq_init(one);
    mpq_set_ui(one, 1, 1);
    status = ndice_roll_stats(&stats, document->rolls[roll], document->ctx);
    if (status == NDICE_OK)
        status = ndice_stats_quantile(highest, stats, one);
    ndice_stats_free(stats);
    mpq_clear(one);
    *highest = status == NDICE_OK ? *highest : INT64_MAX;
    return status == NDICE_ERROR_NO_VALUE || status == NDICE_ERROR_NO_METHOD ? NDICE_OK : status;
}

static bool is_unbounded(const ndice_document *document, size_t roll)
{
    int64_t highest = 0;
    return ndice_roll_is_endless(document->rolls[roll]) &&
           greatest_outcome(&highest, document, roll) == NDICE_OK && highest == INT64_MAX;
}

/* Where the roll's table would end if it stood alone. */
static ndice_status own_end(int64_t *end, const ndice_document *document, size_t roll)
{
    ND_TRY(greatest_outcome(end, document, roll));
    if (*end < INT64_MAX)
        return NDICE_OK;
    ndice_query doubles = nd_default_query;
    doubles.range = document->query.range;
    ND_TRY(ndice_query_set_columns(&doubles, &(ndice_column){NDICE_COLUMN_DOUBLE}, 1));
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status = ndice_roll_rows(&rows, document->rolls[roll], &doubles, document->ctx);
    while (status == NDICE_OK && (status = ndice_rows_next(&row, rows)) == NDICE_OK && row)
        *end = ndice_row_outcome(row);
    ndice_rows_free(rows);
    return status;
}

ndice_status nd_shared_query(ndice_query *query, const ndice_document *document)
{
    *query = document->query;
    if (document->roll_count == 1 || query->is_event || query->range.at_most < INT64_MAX)
        return NDICE_OK;
    bool has_endless = false;
    for (size_t i = 0; i < document->roll_count && !has_endless; i++)
        has_endless = is_unbounded(document, i);
    for (size_t i = 0; i < document->roll_count && has_endless; i++) {
        int64_t end = INT64_MIN;
        ND_TRY(own_end(&end, document, i));
        query->range.at_most = i == 0 ? end : ND_MAX(query->range.at_most, end);
    }
    return NDICE_OK;
}

ndice_status nd_side_by_side_open(nd_side_by_side *self, const ndice_document *document,
                                  const ndice_query *query)
{
    *self = (nd_side_by_side){.document = document, .query = *query};
    for (size_t i = 0; i < document->roll_count; i++)
        ND_TRY(ndice_roll_joint_rows(&self->streams[i], document->rolls[i], query, document->ctx));
    return NDICE_OK;
}

void nd_side_by_side_close(nd_side_by_side *self)
{
    for (size_t i = 0; i < self->document->roll_count; i++)
        ndice_rows_free(self->streams[i]);
}

static ndice_status advance_each(nd_side_by_side *self)
{
    for (size_t i = 0; i < self->document->roll_count; i++) {
        ND_TRY(ndice_rows_next(&self->rows[i], self->streams[i]));
        if (!self->lead)
            self->lead = self->rows[i];
    }
    return NDICE_OK;
}

/* A roll that has an end has no remainder row, so an event stands in for it. */
static ndice_status take_remainders(nd_side_by_side *self)
{
    const ndice_document *document = self->document;
    self->is_ending = true;
    ND_TRY(advance_each(self));
    if (!self->lead)
        return NDICE_OK;
    ndice_query rest = self->query;
    ndice_query_set_event(&rest, ndice_row_outcome(self->lead) + 1, INT64_MAX);
    for (size_t i = 0; i < document->roll_count; i++) {
        if (self->rows[i])
            continue;
        ndice_rows_free(self->streams[i]);
        ND_TRY(ndice_roll_rows(&self->streams[i], document->rolls[i], &rest, document->ctx));
        ND_TRY(ndice_rows_next(&self->rows[i], self->streams[i]));
    }
    return NDICE_OK;
}

ndice_status nd_side_by_side_next(nd_side_by_side *self)
{
    const size_t count = self->document->roll_count;
    self->lead = NULL;
    if (self->is_ending)
        return NDICE_OK;
    if (count == 1 || self->query.is_event)
        return advance_each(self);

    int64_t coming[NDICE_MAX_ROLLS];
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        ND_TRY(ndice_rows_peek(&coming[i], self->streams[i]));
        least = ND_MIN(least, coming[i]);
    }
    if (least == INT64_MAX)
        return take_remainders(self);
    for (size_t i = 0; i < count; i++)
        ND_TRY(coming[i] == least ? ndice_rows_next(&self->rows[i], self->streams[i])
                                  : ndice_rows_seek(&self->rows[i], self->streams[i], least));
    self->lead = self->rows[0];
    return NDICE_OK;
}
