/* Enclosures against the exact table, at sizes where both run. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/harness.h"

/* Past a few hundred dice, most of the spectrum is skipped. */
static const char *const sums[] = {
    "d2",
    "3d6",
    "7d10",
    "41d2",
    "2d100+d7",
    "1001d6",
    "200d20-100d4+7",
    "300d6+200d8+d3",
    "800d{1,1,2,5}",
    "20d{0:1,1:2,2:1}",
    "500d{0:1e-9,1:1,2:1e-9}",
    "binom(3001,1/2)",
    "binom(30,1/4)",
    "binom(9,0.1)",
    "binom(400,f64(0.3))",
    "binom(200,1e-40)",
    "binom(500,0.999999999)",
    "5d{0,3,40}",
    "400d{0,7,9}",
    "3*(600d3)+5",
    "10*(900d2)+d3",
    "6*(500d2)+4*(500d2)+d2",
    "600d{0:1000000,1:1,5:1000000}",
    "101d{0:1e30,1:1,2:1e30}",
    "700d2+d{0,1500}",
    "600d2+d{0:1e25,900:1}",
};

static const ndice_column rounded[] = {NDICE_COLUMN_DECIMAL, NDICE_COLUMN_PERCENT, NDICE_COLUMN_SCI,
                                       NDICE_COLUMN_DOUBLE,  NDICE_COLUMN_FLOAT,   NDICE_COLUMN_HEX,
                                       NDICE_COLUMN_LOG};

typedef struct {
    const char *text;
    ndice_expr *expr;
    ndice_ctx *ctx;
    int64_t lowest, highest;
    size_t size;
    mpz_t *below; /* the ways to roll less than lowest + i */
    /* The question in hand. */
    ndice_query *query;
    ndice_quantity quantity;
    const ndice_column *columns;
    size_t column_count;
    size_t digits;
    ndice_rounding rule;
} subject;

static subject open_sum(const char *text)
{
    subject sum = {.text = text, .ctx = ndice_ctx_new()};
    ndice_dist *dist = NULL;
    ASSERT_OK(ndice_expr_parse(&sum.expr, text, NULL));
    ASSERT_OK(ndice_dist_new(&dist, sum.expr, NULL));
    ASSERT_OK(ndice_ctx_set_method(sum.ctx, NDICE_METHOD_ENCLOSE));
    sum.lowest = ndice_dist_outcome(dist, 0);
    sum.highest = ndice_dist_outcome(dist, ndice_dist_size(dist) - 1);
    sum.size = (size_t)(sum.highest - sum.lowest) + 1;
    sum.below = calloc(sum.size + 1, sizeof *sum.below);
    mpz_init(sum.below[0]);
    for (size_t i = 0; i < sum.size; i++) {
        mpz_init(sum.below[i + 1]);
        if (ndice_dist_count(sum.below[i + 1], dist, sum.lowest + (int64_t)i) != NDICE_OK)
            ck_abort_msg("%s has no count", text);
        mpz_add(sum.below[i + 1], sum.below[i + 1], sum.below[i]);
    }
    ndice_dist_free(dist);
    return sum;
}

static void close_sum(subject *sum)
{
    for (size_t i = 0; i <= sum->size; i++)
        mpz_clear(sum->below[i]);
    free(sum->below);
    ndice_query_free(sum->query);
    ndice_expr_free(sum->expr);
    ndice_ctx_free(sum->ctx);
}

static void exact_chance(mpq_t chance, const subject *sum, int64_t from, int64_t to)
{
    from = ND_MAX(from, sum->lowest);
    to = ND_MIN(to, sum->highest);
    mpq_init(chance);
    if (from <= to)
        mpz_sub(mpq_numref(chance), sum->below[to - sum->lowest + 1],
                sum->below[from - sum->lowest]);
    mpq_set_den(chance, sum->below[sum->size]);
    mpq_canonicalize(chance);
}

static void row_chance(mpq_t chance, const subject *sum, int64_t x)
{
    const int64_t from[] = {x, INT64_MIN, x + 1, x};
    exact_chance(chance, sum, from[sum->quantity],
                 sum->quantity <= NDICE_QUANTITY_CDF ? x : INT64_MAX);
}

static char *exact_text(const subject *sum, const mpq_t chance, ndice_column column)
{
    char *text = NULL;
    mpq_t shown;
    mpq_init(shown);
    mpq_set_ui(shown, column == NDICE_COLUMN_PERCENT ? 100 : 1, 1);
    mpq_mul(shown, shown, chance);
    const ndice_status status =
        column == NDICE_COLUMN_SCI      ? ndice_format_sci(&text, shown, sum->digits, sum->rule)
        : column == NDICE_COLUMN_LOG    ? ndice_format_log(&text, shown, sum->digits, sum->rule)
        : column == NDICE_COLUMN_DOUBLE ? ndice_format_double(&text, shown, sum->rule)
        : column == NDICE_COLUMN_FLOAT  ? ndice_format_float(&text, shown, sum->rule)
        : column == NDICE_COLUMN_HEX    ? ndice_format_hex(&text, shown, sum->rule)
                                     : ndice_format_decimal(&text, shown, sum->digits, sum->rule);
    mpq_clear(shown);
    return status == NDICE_OK ? text : NULL;
}

static void expect_text(const subject *sum, ndice_row *row, const mpq_t chance)
{
    for (size_t i = 0; i < sum->column_count; i++) {
        const char *got = NULL;
        char *expected = exact_text(sum, chance, sum->columns[i]);
        if (ndice_row_text(&got, row, sum->columns[i]) != NDICE_OK || strcmp(got, expected) != 0)
            ck_abort_msg("%s at %" PRId64 ", quantity %d, rule %d: %s is %s, not %s", sum->text,
                         ndice_row_outcome(row), sum->quantity, sum->rule,
                         ndice_column_name(sum->columns[i]), got ? got : ndice_ctx_error(sum->ctx),
                         expected);
        ndice_text_free(expected);
    }
}

static void expect_bounds(const subject *sum, ndice_row *row, const mpq_t chance, size_t bits)
{
    mpz_t low, high;
    mpq_t scaled;
    mpz_inits(low, high, NULL);
    mpq_init(scaled);
    int64_t exponent = 0;
    bool holds = ndice_row_bounds(low, high, &exponent, row, bits) == NDICE_OK;
    (exponent < 0 ? mpq_mul_2exp : mpq_div_2exp)(scaled, chance, (mp_bitcnt_t)llabs(exponent));
    holds = holds && mpq_cmp_z(scaled, low) >= 0 && mpq_cmp_z(scaled, high) <= 0;
    mpz_sub(high, high, low);
    mpz_mul_2exp(high, high, bits);
    if (!holds || mpz_cmp(high, low) > 0)
        ck_abort_msg("%s at %" PRId64 ", quantity %d: bounds of %zu bits are %s", sum->text,
                     ndice_row_outcome(row), sum->quantity, bits, holds ? "wide" : "wrong");
    mpz_clears(low, high, NULL);
    mpq_clear(scaled);
}

/* The fixed-point columns by themselves take a short cut in the far tails. */
static void new_question(subject *sum, ndice_quantity quantity, ndice_rounding rule, size_t digits,
                         size_t column_count)
{
    ndice_query_free(sum->query);
    sum->query = ndice_query_new();
    sum->quantity = quantity;
    sum->rule = rule;
    sum->digits = digits;
    sum->columns = rounded + (column_count == 1 ? random_bits() % ND_LENGTH(rounded) : 0);
    sum->column_count = column_count;
    ASSERT_OK(ndice_query_set_quantity(sum->query, quantity));
    ASSERT_OK(ndice_query_set_rounding(sum->query, rule));
    ASSERT_OK(ndice_query_set_digits(sum->query, digits));
    ASSERT_OK(ndice_query_set_columns(sum->query, sum->columns, column_count));
}

static void random_question(subject *sum, int quantity, size_t column_count)
{
    const ndice_rounding rule = (ndice_rounding)random_between(0, 3);
    new_question(sum, (ndice_quantity)quantity, rule, (size_t)random_between(1, 25), column_count);
}

static ndice_rows *open_rows(const subject *sum)
{
    ndice_rows *rows = NULL;
    if (ndice_rows_new(&rows, sum->expr, sum->query, sum->ctx) != NDICE_OK)
        ck_abort_msg("%s: %s", sum->text, ndice_ctx_error(sum->ctx));
    return rows;
}

/* By an end, by the median, or anywhere. */
static int64_t random_outcome(const subject *sum)
{
    size_t median = 0;
    while (mpz_sizeinbase(sum->below[median + 1], 2) + 1 < mpz_sizeinbase(sum->below[sum->size], 2))
        median++;
    const int64_t places[] = {sum->lowest, sum->highest, sum->lowest + (int64_t)median,
                              (sum->lowest + sum->highest) / 2,
                              random_between(sum->lowest, sum->highest)};
    const int64_t place = places[random_bits() % ND_LENGTH(places)];
    return place + random_between(-2, 2);
}

static void expect_event(subject *sum, int64_t from, int64_t to, size_t bits)
{
    ndice_query_set_event(sum->query, from, to);
    ndice_rows *rows = open_rows(sum);
    ndice_row *row = NULL;
    ASSERT_OK(ndice_rows_next(&row, rows));
    mpq_t chance;
    exact_chance(chance, sum, from, to);
    expect_bounds(sum, row, chance, bits);
    expect_text(sum, row, chance);
    mpq_clear(chance);
    ndice_rows_free(rows);
}

static void expect_row(const subject *sum, ndice_row *row, size_t bits)
{
    mpq_t chance;
    row_chance(chance, sum, ndice_row_outcome(row));
    expect_bounds(sum, row, chance, bits);
    expect_text(sum, row, chance);
    mpq_clear(chance);
}

static void expect_rows(const subject *sum, ndice_rows *rows, int count, size_t bits)
{
    for (ndice_row *row = NULL; count-- > 0;) {
        ASSERT_OK(ndice_rows_next(&row, rows));
        if (!row)
            break;
        expect_row(sum, row, bits);
    }
}

START_TEST(events_match_the_exact_table)
{
    subject sum = open_sum(sums[_i]);
    for (int trial = 0; trial < trials(8); trial++) {
        const int64_t a = random_outcome(&sum);
        const int64_t b = random_outcome(&sum);
        const int64_t from[] = {a, INT64_MIN, a, ND_MIN(a, b)};
        const int64_t to[] = {a, a, INT64_MAX, ND_MAX(a, b)};
        random_question(&sum, NDICE_QUANTITY_PMF, ND_LENGTH(rounded));
        expect_event(&sum, from[trial % 4], to[trial % 4],
                     (size_t)(trial % 7 == 6 ? 250 : random_between(0, 8)));
    }
    close_sum(&sum);
}
END_TEST

START_TEST(windows_and_seeks_match_the_exact_table)
{
    subject sum = open_sum(sums[_i]);
    for (int trial = 0; trial < trials(4); trial++) {
        random_question(&sum, trial % 4, random_bits() % 2 ? 1 : ND_LENGTH(rounded));
        const int64_t from = random_outcome(&sum);
        ndice_query_set_range(sum.query, ND_MIN(from, sum.highest), from + 400);
        ndice_rows *rows = open_rows(&sum);
        expect_rows(&sum, rows, 12, 1);
        const int64_t stops[] = {from + random_between(-5, 300), random_outcome(&sum)};
        for (size_t i = 0; i < ND_LENGTH(stops); i++) {
            ndice_row *row = NULL;
            ASSERT_OK(ndice_rows_seek(&row, rows, stops[i]));
            expect_row(&sum, row, 70);
            expect_rows(&sum, rows, 2, 70);
        }
        ndice_rows_free(rows);
    }
    close_sum(&sum);
}
END_TEST

static ndice_status render(ndice_buffer *buffer, ndice_row *row, void *data)
{
    const subject *sum = data;
    ndice_status status = ndice_buffer_append_integer(buffer, ndice_row_outcome(row));
    for (size_t i = 0; i < sum->column_count && status == NDICE_OK; i++)
        status = ndice_buffer_append_column(buffer, row, sum->columns[i]);
    return status == NDICE_OK ? ndice_buffer_append(buffer, "\n", 1) : status;
}

/* The sink and the renderer share one pointer, so the subject comes first. */
typedef struct {
    subject sum;
    ndice_buffer *text;
} transcript;

static bool collect(const char *text, size_t length, void *data)
{
    return ndice_buffer_append(((transcript *)data)->text, text, length) == NDICE_OK;
}

static ndice_buffer *write_table(const subject *sum, ndice_method method, unsigned threads)
{
    transcript out = {*sum, ndice_buffer_new()};
    ASSERT_OK(ndice_ctx_set_method(sum->ctx, method));
    ASSERT_OK(ndice_ctx_set_threads(sum->ctx, threads));
    ndice_rows *rows = open_rows(sum);
    ASSERT_OK(ndice_rows_write(rows, render, collect, &out));
    ndice_rows_free(rows);
    return out.text;
}

START_TEST(whole_tables_have_the_bytes_of_an_exact_method)
{
    subject sum = open_sum(sums[_i]);
    for (int trial = 0; trial < trials(2); trial++) {
        random_question(&sum, (_i + trial) % 4, trial % 2 ? 1 : 2);
        ndice_buffer *exact = write_table(&sum, NDICE_METHOD_RECURRENCE, 1);
        ndice_buffer *enclosed =
            write_table(&sum, NDICE_METHOD_ENCLOSE, (unsigned)random_between(1, 3));
        ck_assert_msg(strcmp(ndice_buffer_text(exact), ndice_buffer_text(enclosed)) == 0,
                      "%s: the tables of quantity %d differ", sum.text, sum.quantity);
        ndice_buffer_free(exact);
        ndice_buffer_free(enclosed);
    }
    close_sum(&sum);
}
END_TEST

/* Every chance here ends after a few digits, so it lies on a boundary of some rule. */
START_TEST(ties_round_as_the_exact_value_does)
{
    static const char *const tied[] = {"3d2", "binom(3,1/4)", "binom(3,0.1)", "d{0,9}+d2"};
    subject sum = open_sum(tied[_i]);
    for (int i = 0; i < 4 * 4 * 3; i++) {
        new_question(&sum, (ndice_quantity)(i % 4), (ndice_rounding)(i / 4 % 4), (size_t)i / 16 + 1,
                     ND_LENGTH(rounded));
        ndice_rows *rows = open_rows(&sum);
        expect_rows(&sum, rows, 4, 0);
        ndice_rows_free(rows);
    }
    close_sum(&sum);
}
END_TEST

/* At, and beside, the tails that hold exactly a half; the last two sums only look symmetric. */
START_TEST(central_tails_match_the_exact_table)
{
    static const char *const central[] = {"301d6",      "300d6",
                                          "3d2+d{0,9}", "9d{0:1e20,1:1,2:1e20}",
                                          "9d{0,1,3}",  "binom(301,0.5000000000000000000000001)"};
    subject sum = open_sum(central[_i]);
    for (int i = 0; i < 4 * 4; i++) {
        const int64_t x = (sum.lowest + sum.highest) / 2 + i / 4 - 1;
        new_question(&sum, NDICE_QUANTITY_PMF, (ndice_rounding)(i % 4), 3, ND_LENGTH(rounded));
        expect_event(&sum, INT64_MIN, x, 4);
        expect_event(&sum, x, INT64_MAX, 4);
    }
    close_sum(&sum);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, events_match_the_exact_table, 0, ND_LENGTH(sums));
    tcase_add_loop_test(tests, windows_and_seeks_match_the_exact_table, 0, ND_LENGTH(sums));
    tcase_add_loop_test(tests, whole_tables_have_the_bytes_of_an_exact_method, 0, ND_LENGTH(sums));
    tcase_add_loop_test(tests, ties_round_as_the_exact_value_does, 0, 4);
    tcase_add_loop_test(tests, central_tails_match_the_exact_table, 0, 6);
}
