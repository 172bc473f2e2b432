#include <stdlib.h>
#include <string.h>

#include "plan/compare.h"
#include "reference/spelling.h"
#include "support/harness.h"

enum {
    COLUMN_COUNT = NDICE_COLUMN_LOG + 1,
    MOST_ROWS = 300
};

typedef struct {
    const subject *sum;
    bool is_event;
    ndice_quantity quantity;
    int64_t from, to;
    ndice_column columns[COLUMN_COUNT];
    size_t column_count;
    bool declares_columns;
    bool strays; /* asks for numbers and for other columns too */
    size_t digits;
    ndice_rounding rule;
    ndice_buffer *wanted, *written;
} question;

static ndice_column random_column(ndice_column least, ndice_column most)
{
    return (ndice_column)random_between(least, most);
}

/* Keeps the start or the end of a range that has too many rows for the slow reference. */
static void shorten_range(question *asked)
{
    const reference_table *table = &asked->sum->table;
    size_t first = 0, end = table->size;
    while (first < end && table->rows[first].outcome < asked->from)
        first++;
    while (first < end && table->rows[end - 1].outcome > asked->to)
        end--;
    if (end - first > MOST_ROWS && random_bits() % 2 == 0)
        asked->to = table->rows[first + MOST_ROWS].outcome;
    else if (end - first > MOST_ROWS)
        asked->from = table->rows[end - MOST_ROWS].outcome;
}

/* All-exact and all-rounded lists of columns have routes of their own, so they come often. */
static question random_question(const subject *sum)
{
    question asked = {.sum = sum, .wanted = ndice_buffer_new(), .written = ndice_buffer_new()};
    asked.is_event = random_bits() % 5 == 0;
    asked.quantity = (ndice_quantity)random_between(0, NDICE_QUANTITY_AT_LEAST);
    subject_random_range(sum, &asked.from, &asked.to);
    if (!asked.is_event)
        shorten_range(&asked);
    const int64_t mix = random_between(0, 2);
    asked.column_count = (size_t)random_between(1, 3);
    for (size_t i = 0; i < asked.column_count; i++)
        asked.columns[i] = random_column(mix == 0 ? NDICE_COLUMN_DECIMAL : NDICE_COLUMN_COUNT,
                                         mix == 1 ? NDICE_COLUMN_DENOMINATOR : NDICE_COLUMN_LOG);
    asked.declares_columns = random_bits() % 4 != 0;
    asked.strays = random_bits() % 2 == 0;
    asked.digits = (size_t)random_between(1, random_bits() % 2 == 0 ? 6 : 70);
    asked.rule = (ndice_rounding)random_between(0, NDICE_ROUND_UP);
    return asked;
}

static ndice_status open_rows(ndice_rows **rows, const question *asked)
{
    ndice_query *query = ndice_query_new();
    ASSERT_OK(ndice_query_set_quantity(query, asked->quantity));
    ASSERT_OK(ndice_query_set_digits(query, asked->digits));
    ASSERT_OK(ndice_query_set_rounding(query, asked->rule));
    (asked->is_event ? ndice_query_set_event : ndice_query_set_range)(query, asked->from,
                                                                      asked->to);
    if (asked->declares_columns)
        ASSERT_OK(ndice_query_set_columns(query, asked->columns, asked->column_count));
    const ndice_status status = ndice_rows_new(rows, asked->sum->expr, query, asked->sum->ctx);
    ndice_query_free(query);
    return status;
}

static void count_row(mpz_t count, const question *asked, int64_t outcome)
{
    const int64_t ranges[][2] = {
        [NDICE_QUANTITY_PMF] = {outcome, outcome},
        [NDICE_QUANTITY_CDF] = {INT64_MIN, outcome},
        [NDICE_QUANTITY_SF] = {outcome + 1, INT64_MAX},
        [NDICE_QUANTITY_AT_LEAST] = {outcome, INT64_MAX},
    };
    const int64_t *range = ranges[asked->quantity];
    reference_count(count, &asked->sum->table, asked->is_event ? asked->from : range[0],
                    asked->is_event ? asked->to : range[1]);
}

/* Returns the row's text, once it is known to be right. */
static const char *compare_text(const question *asked, ndice_row *row, ndice_column column,
                                const mpz_t count, const mpq_t chance)
{
    const subject *sum = asked->sum;
    char *wanted = column <= NDICE_COLUMN_TOTAL
                       ? reference_print("%Zd", column == NDICE_COLUMN_TOTAL ? sum->total : count)
                       : reference_text(chance, column, asked->digits, asked->rule);
    const char *text = NULL;
    EXPECT(sum, ndice_row_text(&text, row, column) == NDICE_OK);
    if (strcmp(text, wanted) != 0)
        subject_fail(sum, "%s at %ld (%s %d, %ld..%ld, rule %d) is %.300s, not %.300s",
                     ndice_column_name(column), (long)ndice_row_outcome(row),
                     asked->is_event ? "event" : "quantity", asked->quantity, (long)asked->from,
                     (long)asked->to, asked->rule, text, wanted);
    free(wanted);
    return text;
}

static void compare_numbers(const question *asked, ndice_row *row, const mpz_t count,
                            const mpq_t chance)
{
    const subject *sum = asked->sum;
    double rounded = -1;
    mpz_t integer;
    mpq_t ratio;
    mpz_init(integer);
    mpq_init(ratio);
    EXPECT(sum, ndice_row_double(&rounded, row) == NDICE_OK);
    EXPECT(sum, rounded == reference_binary(chance, false, asked->rule));
    EXPECT(sum, ndice_row_count(integer, row) == NDICE_OK && mpz_cmp(integer, count) == 0);
    EXPECT(sum, ndice_row_total(integer, row) == NDICE_OK && mpz_cmp(integer, sum->total) == 0);
    EXPECT(sum, ndice_row_probability(ratio, row) == NDICE_OK && mpq_equal(ratio, chance));
    mpz_clear(integer);
    mpq_clear(ratio);
}

static void compare_next_row(const question *asked, ndice_rows *rows, int64_t outcome)
{
    const subject *sum = asked->sum;
    ndice_row *row = NULL;
    EXPECT(sum, ndice_rows_next(&row, rows) == NDICE_OK && row);
    EXPECT(sum, ndice_row_outcome(row) == outcome);
    mpz_t count;
    mpq_t chance;
    mpz_init(count);
    mpq_init(chance);
    count_row(count, asked, outcome);
    subject_chance(chance, sum, count);
    EXPECT(sum, ndice_row_is_zero(row) == (mpz_sgn(count) == 0));
    EXPECT(sum, ndice_buffer_append_integer(asked->wanted, outcome) == NDICE_OK);
    for (size_t i = 0; i < asked->column_count; i++) {
        const char *text = compare_text(asked, row, asked->columns[i], count, chance);
        EXPECT(sum, ndice_buffer_append(asked->wanted, text, strlen(text)) == NDICE_OK);
    }
    if (asked->strays && random_bits() % 4 == 0) {
        compare_text(asked, row, random_column(0, NDICE_COLUMN_LOG), count, chance);
        compare_numbers(asked, row, count, chance);
    }
    mpz_clear(count);
    mpq_clear(chance);
}

static void compare_each_row(const question *asked, ndice_rows *rows)
{
    const reference_table *table = &asked->sum->table;
    if (asked->is_event)
        compare_next_row(asked, rows, asked->from);
    for (size_t i = 0; i < table->size && !asked->is_event; i++)
        if (table->rows[i].outcome >= asked->from && table->rows[i].outcome <= asked->to)
            compare_next_row(asked, rows, table->rows[i].outcome);
    for (int repeat = 0; repeat < 2; repeat++) {
        ndice_row *row = NULL;
        EXPECT(asked->sum, ndice_rows_next(&row, rows) == NDICE_OK && !row);
    }
}

static ndice_status render(ndice_buffer *buffer, ndice_row *row, void *data)
{
    const question *asked = data;
    ndice_status status = ndice_buffer_append_integer(buffer, ndice_row_outcome(row));
    for (size_t i = 0; i < asked->column_count && status == NDICE_OK; i++)
        status = ndice_buffer_append_column(buffer, row, asked->columns[i]);
    return status;
}

static bool collect(const char *text, size_t length, void *data)
{
    const question *asked = data;
    return ndice_buffer_append(asked->written, text, length) == NDICE_OK;
}

void compare_random_rows(const subject *sum)
{
    question asked = random_question(sum);
    ndice_rows *rows = NULL;
    if (subject_answers(sum, open_rows(&rows, &asked))) {
        compare_each_row(&asked, rows);
        ndice_rows_free(rows);
        EXPECT(sum, open_rows(&rows, &asked) == NDICE_OK);
        EXPECT(sum, ndice_rows_write(rows, render, collect, &asked) == NDICE_OK);
        EXPECT(sum, strcmp(ndice_buffer_text(asked.written), ndice_buffer_text(asked.wanted)) == 0);
    }
    ndice_rows_free(rows);
    ndice_buffer_free(asked.wanted);
    ndice_buffer_free(asked.written);
}
