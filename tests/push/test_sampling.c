/* hypergeom and nbinom, against their definitions: in fractions while they are small, and else
 * against sums of terms in floats and against binom, whose method shares nothing with theirs. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/integers.h"
#include "number/floats.h"
#include "support/harness.h"

enum {
    MOST_ROWS = 400,
    TEXT_SIZE = 128,
    TRUE_BITS = 256
};

typedef struct {
    char text[TEXT_SIZE];
    ndice_ctx *ctx;
    ndice_expr *expr;
    ndice_roll *roll;
    ndice_rows *rows;
} subject;

/* The chances of shift + k for k < rows, which are all of them unless it is endless. */
typedef struct {
    int64_t shift;
    int64_t rows;
    bool is_endless;
    mpq_t chances[MOST_ROWS];
    mpq_t below[MOST_ROWS + 1];
    mpz_t total;
} reference;

#define EXPECT(of, condition)                                                                      \
    ((condition) ? (void)0 : (void)ck_abort_msg("%s: %s", (of)->text, #condition))
#define EXPECT_OK(of, call) EXPECT(of, (call) == NDICE_OK)

static void open_subject(subject *of, ndice_method method)
{
    of->ctx = ndice_ctx_new();
    of->rows = NULL;
    ASSERT_OK(ndice_ctx_set_method(of->ctx, method));
    ASSERT_OK(ndice_expr_parse(&of->expr, of->text, of->ctx));
    ASSERT_OK(ndice_roll_new(&of->roll, of->expr, of->ctx));
}

static void close_subject(subject *of)
{
    ndice_rows_free(of->rows);
    ndice_roll_free(of->roll);
    ndice_expr_free(of->expr);
    ndice_ctx_free(of->ctx);
}

static ndice_query *query_for(ndice_column column, size_t digits)
{
    ndice_query *query = ndice_query_new();
    if (ndice_query_set_columns(query, &column, 1) || ndice_query_set_digits(query, digits))
        ck_abort();
    return query;
}

/* It takes over the query. */
static void start_rows(subject *of, ndice_query *query)
{
    ndice_rows_free(of->rows);
    EXPECT_OK(of, ndice_roll_rows(&of->rows, of->roll, query, of->ctx));
    ndice_query_free(query);
}

static ndice_row *ask(subject *of, ndice_query *query, int64_t from, int64_t to)
{
    ndice_query_set_event(query, from, to);
    start_rows(of, query);
    ndice_row *row = NULL;
    EXPECT_OK(of, ndice_rows_next(&row, of->rows));
    return row;
}

static void add_hypergeom(reference *out, char *text)
{
    const uint64_t items = (uint64_t)random_between(0, random_bits() % 2 ? 12 : 2 * MOST_ROWS - 2);
    const uint64_t drawn = (uint64_t)random_between(0, ND_MIN((int64_t)items, MOST_ROWS - 1));
    const uint64_t marked =
        random_bits() % 4 == 0 ? items / 2 : (uint64_t)random_between(0, (int64_t)items);
    (void)snprintf(text, TEXT_SIZE, "hypergeom(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", items, marked,
                   drawn);
    out->rows = (int64_t)drawn + 1;
    mpz_bin_uiui(out->total, items, drawn);
    for (uint64_t k = 0; k <= drawn; k++) {
        mpq_ptr chance = out->chances[k];
        mpz_bin_uiui(mpq_numref(chance), marked, k);
        mpz_bin_uiui(mpq_denref(chance), items - marked, drawn - k);
        mpz_mul(mpq_numref(chance), mpq_numref(chance), mpq_denref(chance));
        mpz_set(mpq_denref(chance), out->total);
    }
}

static void add_nbinom(reference *out, char *text)
{
    const uint64_t r = (uint64_t)random_between(1, random_bits() % 2 ? 3 : 60);
    const uint64_t whole = (uint64_t)random_between(2, random_bits() % 4 ? 5 : 100000);
    const uint64_t success = (uint64_t)random_between((int64_t)(whole + 3) / 4, (int64_t)whole - 1);
    (void)snprintf(text, TEXT_SIZE, "nbinom(%" PRIu64 ",%" PRIu64 "/%" PRIu64 ")", r, success,
                   whole);
    out->rows = whole > 5 ? MOST_ROWS / 4 : MOST_ROWS;
    for (uint64_t k = 0; k < (uint64_t)out->rows; k++) {
        mpz_ptr ways = mpq_numref(out->chances[k]);
        mpz_ptr power = mpq_denref(out->chances[k]);
        mpz_bin_uiui(ways, r + k - 1, k);
        mpz_ui_pow_ui(power, success, r);
        mpz_mul(ways, ways, power);
        mpz_ui_pow_ui(power, whole - success, k);
        mpz_mul(ways, ways, power);
        mpz_ui_pow_ui(power, whole, r + k);
    }
}

static void open_random(subject *of, reference *out, ndice_method method)
{
    mpz_init(out->total);
    mpq_init(out->below[0]);
    for (size_t k = 0; k < MOST_ROWS; k++)
        mpq_inits(out->chances[k], out->below[k + 1], NULL);
    out->is_endless = random_bits() % 2;
    (out->is_endless ? add_nbinom : add_hypergeom)(out, of->text);
    for (int64_t k = 0; k < out->rows; k++) {
        mpq_canonicalize(out->chances[k]);
        mpq_add(out->below[k + 1], out->below[k], out->chances[k]);
    }
    out->shift = random_bits() % 2 ? 0 : random_between(-50, 50);
    const size_t length = strlen(of->text);
    if (out->shift != 0)
        (void)snprintf(of->text + length, TEXT_SIZE - length, "%+" PRId64, out->shift);
    open_subject(of, method);
}

static void close_random(subject *of, reference *table)
{
    close_subject(of);
    mpz_clear(table->total);
    mpq_clear(table->below[0]);
    for (size_t k = 0; k < MOST_ROWS; k++)
        mpq_clears(table->chances[k], table->below[k + 1], NULL);
}

static int64_t random_outcome(const reference *table)
{
    return table->shift + random_between(-2, table->rows + (table->is_endless ? -1 : 1));
}

static mpq_srcptr chance_through(const reference *table, int64_t x)
{
    return table->below[ND_MIN(ND_MAX(x, table->shift - 1) - table->shift + 1, table->rows)];
}

static void expect_bounds(subject *of, ndice_row *row, const mpq_t chance, size_t bits)
{
    mpq_t low, high;
    mpq_inits(low, high, NULL);
    int64_t exponent = 0;
    EXPECT_OK(of, ndice_row_bounds(mpq_numref(low), mpq_numref(high), &exponent, row, bits));
    mpq_div_2exp(low, low, (mp_bitcnt_t)-exponent);
    mpq_div_2exp(high, high, (mp_bitcnt_t)-exponent);
    EXPECT(of, mpq_cmp(low, chance) <= 0 && mpq_cmp(chance, high) <= 0);
    mpq_sub(high, high, low);
    mpq_mul_2exp(high, high, bits);
    EXPECT(of, mpq_cmp(high, chance) <= 0);
    mpq_clears(low, high, NULL);
}

/* Bounds come first, as a row that has been counted no longer uses them. */
static void expect_row(subject *of, ndice_row *row, const reference *table, int64_t from,
                       int64_t to, bool is_counted)
{
    mpq_t chance, got;
    mpq_inits(chance, got, NULL);
    mpq_set_ui(chance, 1, 1);
    if (to < INT64_MAX)
        mpq_set(chance, chance_through(table, to));
    if (from > INT64_MIN)
        mpq_sub(chance, chance, chance_through(table, ND_MIN(from - 1, to)));
    EXPECT(of, ndice_row_is_zero(row) == (mpq_sgn(chance) == 0));
    expect_bounds(of, row, chance, 60);
    if (is_counted) {
        expect_bounds(of, row, chance, (size_t)random_between(1, 400));
        EXPECT_OK(of, ndice_row_probability(got, row));
        EXPECT(of, mpq_equal(got, chance));
    }
    if (is_counted && !table->is_endless) {
        EXPECT_OK(of, ndice_row_count(mpq_numref(got), row));
        EXPECT_OK(of, ndice_row_total(mpq_denref(got), row));
        EXPECT(of, mpz_cmp(mpq_denref(got), table->total) == 0);
        mpq_canonicalize(got);
        EXPECT(of, mpq_equal(got, chance));
    }
    mpq_clears(chance, got, NULL);
}

static const struct {
    ndice_method method;
    ndice_column column;
} routes[] = {{NDICE_METHOD_ENCLOSE, NDICE_COLUMN_DOUBLE},
              {NDICE_METHOD_AUTO, NDICE_COLUMN_FRACTION}};

START_TEST(events_match_the_definition)
{
    for (int trial = 0; trial < trials(30); trial++) {
        subject of;
        reference table;
        open_random(&of, &table, routes[_i].method);
        for (int event = 0; event < 12; event++) {
            const int64_t one = random_outcome(&table);
            const int64_t other = event % 4 == 0 ? one : random_outcome(&table);
            const int64_t from = event % 4 == 1 ? INT64_MIN : ND_MIN(one, other);
            const int64_t to = event % 4 == 2 ? INT64_MAX : ND_MAX(one, other);
            expect_row(&of, ask(&of, query_for(routes[_i].column, 5), from, to), &table, from, to,
                       event % 3 == 0);
        }
        close_random(&of, &table);
    }
}
END_TEST

static void expect_table_row(subject *of, ndice_row *row, const reference *table,
                             ndice_quantity quantity)
{
    const int64_t x = ndice_row_outcome(row);
    if (ndice_row_is_remainder(row))
        quantity = NDICE_QUANTITY_SF;
    expect_row(of, row, table,
               quantity == NDICE_QUANTITY_CDF ? INT64_MIN : x + (quantity == NDICE_QUANTITY_SF),
               quantity == NDICE_QUANTITY_PMF || quantity == NDICE_QUANTITY_CDF ? x : INT64_MAX,
               random_bits() % 64 == 0);
}

START_TEST(rows_match_the_definition)
{
    for (int trial = 0; trial < trials(24); trial++) {
        subject of;
        reference table;
        open_random(&of, &table, routes[_i].method);
        const ndice_quantity quantity = (ndice_quantity)(trial % 4);
        const int64_t from = random_bits() % 2 ? table.shift - 1 : random_outcome(&table);
        const int64_t to = table.shift + table.rows - 1;
        ndice_query *query = query_for(routes[_i].column, 5);
        ASSERT_OK(ndice_query_set_quantity(query, quantity));
        ndice_query_set_range(query, from, to);
        start_rows(&of, query);
        ndice_row *row = NULL;
        for (int64_t x = ND_MAX(from, table.shift); x <= to; x++) {
            if (mpq_sgn(table.chances[x - table.shift]) == 0)
                continue;
            EXPECT_OK(&of, ndice_rows_next(&row, of.rows));
            EXPECT(&of, row && ndice_row_outcome(row) == x);
            expect_table_row(&of, row, &table, quantity);
        }
        EXPECT_OK(&of, ndice_rows_next(&row, of.rows));
        EXPECT(&of, !row == !(table.is_endless && quantity == NDICE_QUANTITY_PMF));
        if (row)
            expect_table_row(&of, row, &table, quantity);
        for (int seek = 0; seek < 8; seek++) {
            EXPECT_OK(&of, ndice_rows_seek(&row, of.rows, random_outcome(&table)));
            expect_table_row(&of, row, &table, quantity);
        }
        close_random(&of, &table);
    }
}
END_TEST

/* Each level is a value of the cdf, or lies just above the one before it. */
START_TEST(quantiles_and_modes_match_the_definition)
{
    for (int trial = 0; trial < trials(30); trial++) {
        subject of;
        reference table;
        open_random(&of, &table, NDICE_METHOD_AUTO);
        ndice_stats *stats = NULL;
        ASSERT_OK(ndice_roll_stats(&stats, of.roll, of.ctx));
        mpq_t level;
        mpq_init(level);
        int64_t mode = 0;
        for (int64_t k = 0; k < table.rows; k++) {
            if (mpq_cmp(table.chances[k], table.chances[mode]) > 0)
                mode = k;
            if (mpq_sgn(table.chances[k]) == 0 || random_between(0, table.rows / 8) != 0)
                continue;
            mpq_div_2exp(level, table.chances[k], random_bits() % 2 * 100);
            mpq_add(level, level, table.below[k]);
            int64_t x = 0;
            EXPECT_OK(&of, ndice_stats_quantile(&x, stats, level));
            EXPECT(&of, x == table.shift + k);
        }
        EXPECT_OK(&of, ndice_stats_value(level, stats, NDICE_STATISTIC_MODE));
        EXPECT(&of, mode == table.rows - 1 || mpq_cmp_si(level, table.shift + mode, 1) == 0);
        mpq_clear(level);
        ndice_stats_free(stats);
        close_random(&of, &table);
    }
}
END_TEST

/* At most k failures come before the r-th success just when r + k trials have r successes. */
START_TEST(huge_nbinom_tails_are_those_of_binom)
{
    static const int64_t deviations[] = {-3000, -40, -1, 0, 2, 40, 100000};
    const int64_t r = random_between(1000000000, 2000000000);
    const int64_t k = 2 * r + deviations[_i] * 100000 + random_between(-1000, 1000);
    subject waits;
    subject trials;
    (void)snprintf(waits.text, TEXT_SIZE, "nbinom(%" PRId64 ",1/3)", r);
    (void)snprintf(trials.text, TEXT_SIZE, "binom(%" PRId64 ",1/3)", r + k);
    open_subject(&waits, NDICE_METHOD_AUTO);
    open_subject(&trials, NDICE_METHOD_AUTO);
    for (int i = 0; i < 4; i++) {
        const ndice_column column = i < 2 ? NDICE_COLUMN_SCI : NDICE_COLUMN_LOG;
        const bool upper = i % 2;
        const char *got = NULL;
        const char *wanted = NULL;
        ASSERT_OK(ndice_row_text(
            &got, ask(&waits, query_for(column, 25), upper ? k + 1 : 0, upper ? INT64_MAX : k),
            column));
        ASSERT_OK(ndice_row_text(
            &wanted, ask(&trials, query_for(column, 25), upper ? 0 : r, upper ? r - 1 : INT64_MAX),
            column));
        ck_assert_str_eq(got, wanted);
    }
    close_subject(&waits);
    close_subject(&trials);
}
END_TEST

/* Terms are added up for 16 deviations each way, so it uses no factorial. */
START_TEST(huge_hypergeom_events_are_sums_of_terms)
{
    const uint64_t items = (uint64_t)random_between(1000000000, 1000000000000);
    const uint64_t marked = items / 5 * 2;
    const uint64_t drawn = 4000000;
    const int64_t deviation = 1000;
    const int64_t mean = 1600000;
    const int64_t from = mean + random_between(-4 * deviation, 4 * deviation);
    const int64_t to = _i == 0 ? INT64_MAX : _i == 1 ? from : from + random_between(1, deviation);
    MPFR_DECL_INIT(term, TRUE_BITS);
    MPFR_DECL_INIT(inside, TRUE_BITS);
    MPFR_DECL_INIT(all, TRUE_BITS);
    mpfr_set_ui(term, 1, MPFR_RNDN);
    mpfr_set_zero(inside, 1);
    mpfr_set_zero(all, 1);
    for (int64_t x = mean - 16 * deviation; x <= mean + 16 * deviation; x++) {
        const uint64_t k = (uint64_t)x;
        mpfr_add(all, all, term, MPFR_RNDN);
        if (from <= x && x <= to)
            mpfr_add(inside, inside, term, MPFR_RNDN);
        mpfr_mul_ui(term, term, (marked - k) * (drawn - k), MPFR_RNDN);
        mpfr_div_ui(term, term, (k + 1) * (items - marked - drawn + k + 1), MPFR_RNDN);
    }
    mpfr_div(inside, inside, all, MPFR_RNDN);
    mpq_t chance;
    mpq_init(chance);
    mpfr_get_q(chance, inside);
    subject of;
    (void)snprintf(of.text, TEXT_SIZE, "hypergeom(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", items,
                   marked, drawn);
    open_subject(&of, NDICE_METHOD_AUTO);
    expect_bounds(&of, ask(&of, query_for(NDICE_COLUMN_DOUBLE, 5), from, to), chance, 100);
    close_subject(&of);
    mpq_clear(chance);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, events_match_the_definition, 0, ND_LENGTH(routes));
    tcase_add_loop_test(tests, rows_match_the_definition, 0, ND_LENGTH(routes));
    tcase_add_test(tests, quantiles_and_modes_match_the_definition);
    tcase_add_loop_test(tests, huge_nbinom_tails_are_those_of_binom, 0, 7);
    tcase_add_loop_test(tests, huge_hypergeom_events_are_sums_of_terms, 0, 3);
}
