/* Keeping a finished table, and reading events from it. */
#include "plan/table.h"

#include <stdlib.h>

#include "base/memory.h"
#include "plan/text_cost.h"
#include "poly/tuning.h"

enum {
    ROWS_PER_MARK = 32,
    /* A total's primes are those of its dice's, which are nearly always below this. */
    SMALL_PRIME_BOUND = 256,
    /* Below this many limbs a gcd with the total itself is quick. */
    LONG_TOTAL_LIMBS = 8
};

nd_table *nd_table_new(void)
{
    nd_table *table = nd_allocate(1, sizeof *table);
    if (table) {
        nd_dist_init(&table->dist);
        table->users = 1;
    }
    return table;
}

nd_table *nd_table_share(nd_table *table)
{
    table->users++;
    return table;
}

static void drop_marks(nd_table *table)
{
    while (table->mark_count > 0)
        mpz_clear(table->marks[--table->mark_count]);
    free(table->marks);
    table->marks = NULL;
}

void nd_table_release(nd_table *table)
{
    if (!table || --table->users > 0)
        return;
    drop_marks(table);
    nd_dist_clear(&table->dist);
    free(table->results);
    free(table);
}

/* Each small prime of the total once, times whatever is left of it. */
static void find_primes(mpz_t primes, const mpz_t total)
{
    mpz_set(primes, total);
    if (mpz_size(total) < LONG_TOTAL_LIMBS)
        return;
    mpz_t small;
    mpz_t divisor;
    mpz_inits(small, divisor, NULL);
    mpz_primorial_ui(small, SMALL_PRIME_BOUND);
    mpz_gcd(small, small, total);
    for (mpz_set(divisor, small); mpz_cmp_ui(divisor, 1) > 0; mpz_gcd(divisor, divisor, primes))
        (void)mpz_remove(primes, primes, divisor);
    mpz_mul(primes, primes, small);
    mpz_clears(small, divisor, NULL);
}

ndice_status nd_table_find_primes(nd_table *table, nd_progress *progress)
{
    ndice_dist *dist = &table->dist;
    if (mpz_cmp_ui(dist->primes, 1) != 0)
        return NDICE_OK;
    const nd_cost cost = nd_ratio_cost(nd_log2(dist->total));
    ND_TRY(nd_admit_step(progress, cost));
    find_primes(dist->primes, dist->total);
    return nd_progress_add(progress, cost.nanoseconds);
}

void nd_table_finish(nd_table *table)
{
    const ndice_dist *dist = &table->dist;
    const nd_poly *rows = &dist->rows;
    size_t limbs = 2 * mpz_size(dist->total); /* its primes are no longer */
    for (size_t row = 0; row < rows->length; row++) {
        /* In a slab, the upper half of a symmetric table shares the limbs of the lower. */
        const size_t mirror = rows->length - 1 - row;
        if (mirror >= row ||
            mpz_limbs_read(rows->counts[mirror]) != mpz_limbs_read(rows->counts[row]))
            limbs += mpz_size(rows->counts[row]);
    }
    table->bytes = 8 * (double)(limbs + table->result_count) +
                   (double)rows->length * (ND_ROW_BYTES + (rows->slab ? 0 : ND_ALLOCATION_BYTES));
}

ndice_status nd_table_cut(nd_table *table, int64_t unknown_from, nd_progress *progress)
{
    /* Counts that lie in a slab are copied out of it. */
    ND_TRY(nd_admit_step(progress, (nd_cost){0, table->dist.rows.slab ? table->bytes : 0}));
    drop_marks(table);
    return nd_dist_fold(&table->dist, unknown_from);
}

static ndice_status count_addition(const mpz_t term, nd_progress *progress)
{
    return nd_progress_add(progress, ND_CALL_NS + ND_ADD_NS_PER_LIMB * (double)mpz_size(term));
}

ndice_status nd_table_mark(nd_table *table, nd_progress *progress)
{
    const nd_poly *rows = &table->dist.rows;
    const size_t count = rows->length / ROWS_PER_MARK;
    if (table->marks || count < 2)
        return NDICE_OK;
    const double bytes = nd_table_bytes((double)count, nd_log2(table->dist.total));
    /* They only save time, so they leave most of the room to the questions. */
    if (!nd_step_fits(progress, (nd_cost){0, 4 * bytes}))
        return NDICE_OK;
    table->marks = nd_allocate(count, sizeof *table->marks);
    ndice_status status = table->marks ? NDICE_OK : NDICE_ERROR_MEMORY;
    for (size_t mark = 0; mark < count && status == NDICE_OK; mark++) {
        mpz_init(table->marks[table->mark_count++]);
        if (mark == 0)
            continue;
        mpz_set(table->marks[mark], table->marks[mark - 1]);
        for (size_t row = (mark - 1) * ROWS_PER_MARK;
             row < mark * ROWS_PER_MARK && status == NDICE_OK; row++) {
            mpz_add(table->marks[mark], table->marks[mark], rows->counts[row]);
            status = count_addition(rows->counts[row], progress);
        }
    }
    if (status == NDICE_OK) {
        table->bytes += bytes;
        nd_hold_bytes(progress, bytes);
    } else {
        drop_marks(table);
    }
    return status;
}

nd_row_span nd_table_span(const nd_table *table, nd_event event)
{
    const nd_poly *rows = &table->dist.rows;
    const size_t first = nd_poly_find(rows, event.at_least);
    const size_t end =
        event.at_most == INT64_MAX ? rows->length : nd_poly_find(rows, event.at_most + 1);
    return (nd_row_span){first, ND_MAX(first, end)};
}

nd_table_reader *nd_table_reader_new(nd_table *table)
{
    nd_table_reader *reader = table ? malloc(sizeof *reader) : NULL;
    if (!reader) {
        nd_table_release(table);
        return NULL;
    }
    *reader = (nd_table_reader){.table = table};
    mpz_inits(reader->below, reader->value, NULL);
    return reader;
}

void nd_table_reader_free(nd_table_reader *reader)
{
    if (!reader)
        return;
    mpz_clears(reader->below, reader->value, NULL);
    nd_table_release(reader->table);
    free(reader);
}

/* The first row at or above the outcome. Time O(1) when reading in order. */
static size_t find_row(nd_table_reader *reader, int64_t outcome)
{
    const nd_poly *rows = &reader->table->dist.rows;
    size_t row = reader->near;
    if (row < rows->length && rows->outcomes[row] < outcome)
        row++;
    const bool is_found = (row == 0 || rows->outcomes[row - 1] < outcome) &&
                          (row == rows->length || rows->outcomes[row] >= outcome);
    reader->near = is_found ? row : nd_poly_find(rows, outcome);
    return reader->near;
}

int64_t nd_table_next(nd_table_reader *reader, nd_event range)
{
    const nd_poly *rows = &reader->table->dist.rows;
    const size_t row = find_row(reader, range.at_least);
    return row < rows->length && rows->outcomes[row] <= range.at_most ? rows->outcomes[row]
                                                                      : INT64_MAX;
}

/* Makes `below` the ways of the outcomes less than this one. */
static ndice_status sum_below(nd_table_reader *reader, int64_t outcome, nd_progress *progress)
{
    const nd_table *table = reader->table;
    const size_t end = find_row(reader, outcome);
    if (table->marks && (end < reader->summed || end > reader->summed + ROWS_PER_MARK)) {
        const size_t mark = ND_MIN(end / ROWS_PER_MARK, table->mark_count - 1);
        mpz_set(reader->below, table->marks[mark]);
        reader->summed = mark * ROWS_PER_MARK;
    }
    while (reader->summed != end) {
        const bool rises = reader->summed < end;
        mpz_srcptr count = table->dist.rows.counts[rises ? reader->summed++ : --reader->summed];
        (rises ? mpz_add : mpz_sub)(reader->below, reader->below, count);
        ND_TRY(count_addition(count, progress));
    }
    return NDICE_OK;
}

ndice_status nd_table_count(mpz_srcptr *count, nd_table_reader *reader, nd_event event,
                            nd_progress *progress)
{
    const ndice_dist *dist = &reader->table->dist;
    *count = reader->value;
    if (event.at_least >= event.at_most) {
        if (nd_table_next(reader, event) != INT64_MAX)
            *count = dist->rows.counts[reader->near];
        else
            mpz_set_ui(reader->value, 0);
    } else if (event.at_most == INT64_MAX) {
        ND_TRY(sum_below(reader, event.at_least, progress));
        mpz_sub(reader->value, dist->total, reader->below);
    } else if (event.at_least == INT64_MIN) {
        *count = reader->below;
        return sum_below(reader, event.at_most + 1, progress);
    } else {
        ND_TRY(sum_below(reader, event.at_least, progress));
        mpz_set(reader->value, reader->below);
        ND_TRY(sum_below(reader, event.at_most + 1, progress));
        mpz_sub(reader->value, reader->below, reader->value);
    }
    return NDICE_OK;
}

/* The ways at or below x must reach ceil(limit total), or the total less floor(limit total). */
ndice_status nd_table_quantile(int64_t *x, const nd_table *table, const mpq_t limit, bool upper,
                               nd_progress *progress)
{
    const ndice_dist *dist = &table->dist;
    mpz_t lacking;
    mpz_init(lacking);
    mpz_mul(lacking, dist->total, mpq_numref(limit));
    (upper ? mpz_fdiv_q : mpz_cdiv_q)(lacking, lacking, mpq_denref(limit));
    if (upper)
        mpz_sub(lacking, dist->total, lacking);
    ndice_status status = NDICE_OK;
    for (size_t row = 0; row < dist->rows.length && mpz_sgn(lacking) > 0 && status == NDICE_OK;
         row++) {
        *x = dist->rows.outcomes[row];
        mpz_sub(lacking, lacking, dist->rows.counts[row]);
        status = count_addition(lacking, progress);
    }
    mpz_clear(lacking);
    return status;
}

int64_t nd_table_mode(const nd_table *table, int64_t unknown_from)
{
    const nd_poly *rows = &table->dist.rows;
    size_t best = 0;
    for (size_t row = 1; row < rows->length && rows->outcomes[row] < unknown_from; row++)
        if (mpz_cmp(rows->counts[row], rows->counts[best]) > 0)
            best = row;
    return rows->outcomes[best];
}
