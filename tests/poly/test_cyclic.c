/* The remainders of large and endless sums, against their own tables. */
#include <inttypes.h>
#include <stdio.h>

#include "support/harness.h"

#include "base/integers.h"
#include "reference/model.h"

static ndice_dist *table_of(const char *format, const char *roll, int64_t number)
{
    char text[4096];
    ck_assert_int_lt(snprintf(text, sizeof text, format, roll, number), sizeof text);
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = NULL;
    ndice_dist *dist = NULL;
    if (ndice_expr_parse(&expr, text, ctx) != NDICE_OK ||
        ndice_dist_new(&dist, expr, ctx) != NDICE_OK)
        ck_abort_msg("%.1000s: %s", text, ndice_ctx_error(ctx));
    ndice_expr_free(expr);
    ndice_ctx_free(ctx);
    return dist;
}

static void expect_counts(ndice_dist *dist, const reference_table *table, const char *roll,
                          int64_t divisor)
{
    mpz_t count, total;
    mpz_inits(count, total, NULL);
    bool agrees = ndice_dist_size(dist) == table->size;
    for (size_t i = 0; agrees && i < table->size; i++)
        agrees = ndice_dist_count(count, dist, table->rows[i].outcome) == NDICE_OK &&
                 mpz_cmp(count, table->rows[i].count) == 0;
    reference_count(total, table, INT64_MIN, INT64_MAX);
    ck_assert_msg(agrees && ndice_dist_total(count, dist) == NDICE_OK && mpz_cmp(count, total) == 0,
                  "%.1000s modulo %" PRId64, roll, divisor);
    mpz_clears(count, total, NULL);
    ndice_dist_free(dist);
}

static void fold(reference_table *out, const reference_table *table, int64_t divisor)
{
    for (size_t i = 0; i < table->size; i++)
        reference_add_ways(out, (table->rows[i].outcome % divisor + divisor) % divisor,
                           table->rows[i].count);
}

START_TEST(sums_match_convolution)
{
    for (int i = 0; i < trials(60); i++) {
        model *source = model_random((model_size){i % 3, 1, i % 3 ? 8 : 60, i % 6 == 1, 40});
        reference_table table = model_convolve(source);
        reference_table folded = {0};
        const int64_t divisor = random_between(1, i % 4 ? 12 : 300) * (i % 5 ? 1 : -1);
        fold(&folded, &table, divisor);
        expect_counts(table_of("(%s)%%(%" PRId64 ")", source->text, divisor), &folded, source->text,
                      divisor);
        fold(&folded, &table, -3);
        expect_counts(table_of("(%s)%%d{-3,%" PRId64 "}", source->text, divisor), &folded,
                      source->text, divisor);
        reference_table_clear(&folded);
        reference_table_clear(&table);
        model_free(source);
    }
}
END_TEST

/* Negative divisors, weights that share a factor, and remainders that cannot occur. */
static const char *const large[] = {"(9000d6+5)%(-61)", "(9000d{0:6,4:3,10:9}-7)%150",
                                    "(7000d{1,2,2}-2*5000d4+3d6kh2)%(-40)"};

START_TEST(residues_match_exact_counts)
{
    static const uint64_t moduli[] = {2, 81, 1000000007, INT64_MAX};
    ndice_dist *exact = table_of("%s+%" PRId64, large[_i], 0);
    ndice_expr *expr = NULL;
    ndice_roll *roll = NULL;
    ndice_query *query = ndice_query_new();
    mpz_t got, count;
    mpz_inits(got, count, NULL);
    ASSERT_OK(ndice_expr_parse(&expr, large[_i], NULL));
    ASSERT_OK(ndice_roll_new(&roll, expr, NULL));
    for (size_t i = 0; i < ND_LENGTH(moduli); i++) {
        ndice_rows *rows = NULL;
        ndice_row *row = NULL;
        ASSERT_OK(ndice_query_set_modulus(query, moduli[i]));
        ASSERT_OK(ndice_roll_rows(&rows, roll, query, NULL));
        for (size_t left = ndice_dist_size(exact); left > 0; left--) {
            ASSERT_OK(ndice_rows_next(&row, rows));
            ASSERT_OK(ndice_dist_count(count, exact, ndice_row_outcome(row)));
            ASSERT_OK(ndice_row_count(got, row));
            ck_assert(mpz_sgn(count) > 0 && mpz_cmp_ui(got, mpz_fdiv_ui(count, moduli[i])) == 0);
        }
        ASSERT_OK(ndice_dist_total(count, exact));
        ASSERT_OK(ndice_row_total(got, row));
        ck_assert(mpz_cmp_ui(got, mpz_fdiv_ui(count, moduli[i])) == 0);
        ASSERT_OK(ndice_rows_next(&row, rows));
        ck_assert_ptr_null(row);
        ndice_rows_free(rows);
    }
    mpz_clears(got, count, NULL);
    ndice_query_free(query);
    ndice_roll_free(roll);
    ndice_expr_free(expr);
    ndice_dist_free(exact);
}
END_TEST

/* Each with its explosions capped, which changes less than 2^-50 of any chance. */
static const char *const endless[][2] = {
    {"d6!", "explode(d6,60)"},
    {"pool(3,d{1:2,2,5}!)+d4", "pool(3,explode(d{1:2,2,5},60))+d4"},
    {"2*d4!-d3!", "2*explode(d4,60)-explode(d3,60)"},
    {"d{-5,-3,-2}!", "explode(d{-5,-3,-2},60)"},
    {"d6!>=5", "let(n=explode(d{0:2,1},60),pool(n,d{5,6})+d4)"},
    {"d6!>=4", "let(n=explode(d{0,1},60),pool(n,d{4..6})+d3)"},
    {"(d3)d4!", "pool(d3,explode(d4,60))"},
    {"d4!*d3!+1", "explode(d4,60)*explode(d3,60)+1"},
    {"if(d2==1,d6!,7)", "if(d2==1,explode(d6,60),7)"},
    {"min(d6!,100)+d8!", "min(explode(d6,60),100)+explode(d8,60)"},
};

START_TEST(endless_sums_are_the_limit_of_capped_ones)
{
    const char *format = random_bits() % 3 ? "(%s)%%%" PRId64 : "(%s)%%d%" PRId64;
    const int64_t divisor = random_between(2, 24);
    ndice_dist *whole = table_of(format, endless[_i][0], divisor);
    ndice_dist *capped = table_of(format, endless[_i][1], divisor);
    mpq_t chance, near;
    mpq_inits(chance, near, NULL);
    ck_assert_uint_eq(ndice_dist_size(whole), ndice_dist_size(capped));
    for (int64_t outcome = 0; outcome < divisor; outcome++) {
        ASSERT_OK(ndice_dist_probability(chance, whole, outcome));
        ASSERT_OK(ndice_dist_probability(near, capped, outcome));
        mpq_sub(near, near, chance);
        ck_assert_double_eq_tol(mpq_get_d(near), 0, 0x1p-50);
    }
    mpq_clears(chance, near, NULL);
    ndice_dist_free(whole);
    ndice_dist_free(capped);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sums_match_convolution);
    tcase_add_loop_test(tests, residues_match_exact_counts, 0, ND_LENGTH(large));
    tcase_add_loop_test(tests, endless_sums_are_the_limit_of_capped_ones, 0, ND_LENGTH(endless));
}
