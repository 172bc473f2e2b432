/* How often each outcome occurred. Rows are appended, and sorted and merged whenever the array is
 * full. It grows only if that frees less than half, so it follows the distinct outcomes. */
#include "verify/samples/histogram.h"

#include <stdlib.h>

#include "base/budget.h"
#include "base/context.h"
#include "verify/read/reader.h"

enum {
    LEAST_CAPACITY = 1024,
    RADIX_BITS = 11
};

/* A radix sort on the distance from the least outcome: one pass for most dice. It ends in `spare`.
 */
static void sort_rows(nd_histogram_row *rows, nd_histogram_row *spare, size_t count)
{
    const size_t mask = (1 << RADIX_BITS) - 1;
    nd_histogram_row *from = rows, *to = spare;
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        least = ND_MIN(least, from[i].outcome);
        most = ND_MAX(most, from[i].outcome);
    }
    for (int shift = 0; shift < 64 && nd_distance(least, most) >> shift; shift += RADIX_BITS) {
        size_t starts[(1 << RADIX_BITS) + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(nd_distance(least, from[i].outcome) >> shift & mask) + 1]++;
        for (size_t digit = 0; digit < mask; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            to[starts[nd_distance(least, from[i].outcome) >> shift & mask]++] = from[i];
        nd_histogram_row *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != spare)
        memcpy(spare, from, count * sizeof *spare);
}

/* Each row is sorted once, and then merged, from the top down, with those that came before. */
ndice_status nd_histogram_finish(nd_histogram *histogram, ndice_ctx *ctx)
{
    nd_histogram_row *rows = histogram->rows;
    size_t old = histogram->sorted, added = histogram->count - old;
    if (added == 0)
        return NDICE_OK;
    nd_histogram_row *spare = calloc(added, sizeof *spare), *last = rows;
    if (!spare)
        return ND_OUT_OF_MEMORY(ctx);
    sort_rows(rows + old, spare, added);
    while (added > 0) {
        const bool is_old = old > 0 && rows[old - 1].outcome > spare[added - 1].outcome;
        rows[old + added - 1] = *(is_old ? rows + old - 1 : spare + added - 1);
        old -= is_old;
        added -= !is_old;
    }
    free(spare);
    for (size_t i = 1; i < histogram->count; i++) {
        if (rows[i].outcome == last->outcome)
            last->count += rows[i].count;
        else
            *++last = rows[i];
    }
    histogram->count = histogram->sorted = (size_t)(last - rows) + 1;
    return NDICE_OK;
}

static ndice_status make_room(nd_histogram *histogram, ndice_ctx *ctx)
{
    ND_TRY(nd_histogram_finish(histogram, ctx));
    if (2 * histogram->count < histogram->capacity)
        return NDICE_OK;
    const size_t capacity = ND_MAX(2 * histogram->capacity, LEAST_CAPACITY);
    const size_t bytes = capacity * sizeof *histogram->rows;
    ND_TRY(nd_admit((nd_cost){.bytes = 2 * (double)bytes}, ctx));
    nd_histogram_row *moved = realloc(histogram->rows, bytes);
    if (!moved)
        return ND_OUT_OF_MEMORY(ctx);
    histogram->rows = moved;
    histogram->capacity = capacity;
    return NDICE_OK;
}

ndice_status nd_histogram_add(nd_histogram *histogram, int64_t outcome, uint64_t times,
                              ndice_ctx *ctx)
{
    if (times > INT64_MAX - histogram->total)
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT, "the counts add up to more than 2^63 - 1");
    if (histogram->count == histogram->capacity)
        ND_TRY(make_room(histogram, ctx));
    histogram->rows[histogram->count] = (nd_histogram_row){outcome, times};
    histogram->count += times > 0;
    histogram->total += times;
    return NDICE_OK;
}

void nd_histogram_release(nd_histogram *histogram)
{
    free(histogram->rows);
    *histogram = (nd_histogram){0};
}

/* -1 if the value is no count. */
static int64_t count_at(const nd_reading *table, size_t i)
{
    const nd_read_value *value = table->values + i;
    nd_token cell = {.kind = ND_TOKEN_NUMBER, .form = value->form & 7, .text = value->text};
    cell.is_stored = value->form == ND_VALUE_BINARY;
    if (cell.is_stored)
        cell.binary = value->binary;
    int64_t count = 0;
    return !table->marked_percent && nd_whole_value(&cell, &count) && count >= 0 ? count : -1;
}

/* As beside the bars of a chart that gives no counts. */
static bool could_be_outcomes(const nd_reader *r, const nd_reading *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (!nd_can_occur(r, count_at(list, i)) ||
            (i && count_at(list, i) <= count_at(list, i - 1)))
            return false;
    return list->count > 3;
}

/* A bare list has a count for each outcome, or for each integer from the lowest or from 0. NumPy's
 * bincount starts at 0 and ends at the highest roll, so it may be as long as a list from the
 * lowest. */
static bool find_first_outcome(nd_reader *r, const nd_reading *list, nd_histogram *out,
                               int64_t *first)
{
    const int64_t lowest = r->hints->lowest, highest = r->hints->highest;
    size_t begin = 0, end = list->count; /* of the counts above 0 */
    while (begin < end && count_at(list, begin) == 0)
        begin++;
    while (end > begin && count_at(list, end - 1) == 0)
        end--;
    const bool is_endless = highest == INT64_MAX;
    const bool is_by_rank = list->count == r->hints->outcome_count;
    const bool fits_range = is_endless || list->count - 1 == nd_distance(lowest, highest);
    const bool fits_from_zero =
        begin < end && lowest >= 0 && (int64_t)begin >= lowest && (int64_t)end - 1 <= highest;
    const bool is_doubtful = fits_from_zero && end == list->count && (fits_range || is_by_rank) &&
                             lowest > (is_endless ? 0 : 1);
    if (is_doubtful || could_be_outcomes(r, list))
        return nd_refuse(r, list->values->line, "%s; print each outcome beside its count",
                         is_doubtful ? "these counts could start at 0 or at the lowest outcome"
                                     : "these numbers could be outcomes");
    *first = fits_range ? lowest : 0;
    out->by_rank = !fits_range && is_by_rank;
    return fits_range || is_by_rank || fits_from_zero ||
           (lowest > 0 && list->count - 1 == (uint64_t)highest) ||
           nd_refuse(r, list->values->line,
                     "a list of %zu counts does not fit the %llu outcomes; print each outcome "
                     "beside its count",
                     list->count, (unsigned long long)r->hints->outcome_count);
}

static bool take_counts(nd_reader *r, const nd_reading *table, nd_histogram *out)
{
    int64_t first = 0;
    if (table->has_remainder)
        return nd_refuse(r, table->values[table->count - 1].line,
                         "a histogram has no remainder; list each outcome that occurred");
    if (!table->has_outcomes && table->count && !find_first_outcome(r, table, out, &first))
        return false;
    for (size_t i = 0; i < table->count && r->status == NDICE_OK; i++) {
        const nd_read_value *value = table->values + i;
        const int64_t count = count_at(table, i);
        if (count < 0)
            return nd_refuse(r, value->line,
                             "a histogram holds how often each outcome occurred: whole numbers "
                             "from 0 to 2^63 - 1, not shares");
        const int64_t outcome = table->has_outcomes ? value->outcome : first + (int64_t)i;
        r->status = nd_histogram_add(out, outcome, (uint64_t)count, r->ctx);
    }
    memcpy(out->shape, table->shape, sizeof out->shape);
    return r->status == NDICE_OK;
}

ndice_status nd_read_histogram(nd_histogram *out, const char *bytes, size_t length,
                               const nd_read_hints *hints, ndice_ctx *ctx)
{
    nd_read_hints own = *hints;
    own.expects_counts = own.is_histogram = true;
    own.partial = false;
    *out = (nd_histogram){0};
    nd_reading table;
    nd_reader r = {.hints = &own, .ctx = ctx};
    r.status = nd_read_values(&table, bytes, length, &own, ctx);
    if (r.status == NDICE_OK)
        (void)take_counts(&r, &table, out);
    nd_reading_release(&table);
    return r.status;
}
