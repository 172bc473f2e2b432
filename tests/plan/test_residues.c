/* Residues, by every method on words, against the exact counts of a plain convolution. */
#include <inttypes.h>

#include "support/harness.h"

#include "plan/compare.h"
#include "poly/residues/residues.h"

static uint64_t random_modulus(void)
{
    static const uint64_t known[] = {998244353,
                                     1000000000,
                                     INT64_MAX,
                                     INT64_MAX - 24, /* the greatest prime */
                                     UINT64_C(1) << 62,
                                     4052555153018976267, /* 3^39 */
                                     614889782588491410,  /* 15 primes */
                                     UINT64_C(3037000493) * 3037000493,
                                     UINT64_C(2147483647) * 4294967291,
                                     UINT64_C(257) * 257 * 263};
    switch (random_bits() % 4) {
    case 0:
        return known[random_bits() % ND_LENGTH(known)];
    case 1:
        return (uint64_t)random_between(2, INT64_MAX >> random_bits() % 55);
    default:
        return (uint64_t)random_between(2, 130);
    }
}

START_TEST(prime_powers_multiply_back)
{
    for (int i = 0; i < trials(300); i++) {
        const uint64_t modulus = random_modulus();
        nd_modulus powers[ND_MAX_PRIME_POWERS];
        mpz_t product, power;
        mpz_init_set_ui(product, 1);
        mpz_init(power);
        const size_t count = nd_prime_powers(powers, modulus);
        for (size_t j = 0; j < count; j++) {
            mpz_set_ui(power, powers[j].least_prime);
            ck_assert(mpz_probab_prime_p(power, 30));
            ck_assert(j == 0 || powers[j].least_prime > powers[j - 1].least_prime);
            mpz_pow_ui(power, power, powers[j].exponent);
            ck_assert(mpz_cmp_ui(power, powers[j].value) == 0);
            mpz_mul(product, product, power);
        }
        ck_assert(mpz_cmp_ui(product, modulus) == 0);
        mpz_clears(product, power, NULL);
    }
}
END_TEST

static void expect_row(const subject *sum, ndice_row *row, int64_t from, int64_t to,
                       uint64_t modulus)
{
    mpz_t ways, got;
    mpz_inits(ways, got, NULL);
    reference_count(ways, &sum->table, from, to);
    EXPECT(sum, ndice_row_count(got, row) == NDICE_OK);
    if (mpz_cmp_ui(got, mpz_fdiv_ui(ways, modulus)) != 0)
        subject_fail(sum, "%" PRId64 "..%" PRId64 " modulo %" PRIu64 " is not %Zd", from, to,
                     modulus, got);
    EXPECT(sum, ndice_row_is_zero(row) == (mpz_sgn(ways) == 0));
    EXPECT(sum, ndice_row_total(got, row) == NDICE_OK);
    EXPECT(sum, mpz_cmp_ui(got, mpz_fdiv_ui(sum->total, modulus)) == 0);
    mpz_clears(ways, got, NULL);
}

static void expect_quantity(const subject *sum, ndice_row *row, ndice_quantity quantity,
                            uint64_t modulus)
{
    const int64_t x = ndice_row_outcome(row);
    expect_row(sum, row,
               quantity == NDICE_QUANTITY_CDF ? INT64_MIN : x + (quantity == NDICE_QUANTITY_SF),
               quantity >= NDICE_QUANTITY_SF ? INT64_MAX : x, modulus);
}

static void compare_residues(const subject *sum, bool is_event)
{
    const uint64_t modulus = random_modulus();
    const ndice_quantity quantity = (ndice_quantity)(random_bits() % 4);
    int64_t from = 0;
    int64_t to = 0;
    subject_random_range(sum, &from, &to);
    ndice_query *query = ndice_query_new();
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    EXPECT(sum, ndice_query_set_modulus(query, modulus) == NDICE_OK);
    EXPECT(sum, ndice_query_set_quantity(query, quantity) == NDICE_OK);
    (is_event ? ndice_query_set_event : ndice_query_set_range)(query, from, to);
    EXPECT(sum, ndice_rows_new(&rows, sum->expr, query, sum->ctx) == NDICE_OK);
    if (is_event) {
        EXPECT(sum, ndice_rows_next(&row, rows) == NDICE_OK);
        expect_row(sum, row, from, to, modulus);
    }
    for (size_t i = 0; !is_event && i < sum->table.size; i++) {
        const int64_t outcome = sum->table.rows[i].outcome;
        if (outcome < from || outcome > to)
            continue;
        EXPECT(sum, ndice_rows_next(&row, rows) == NDICE_OK && row);
        EXPECT(sum, ndice_row_outcome(row) == outcome);
        if (random_bits() % sum->table.size < 16)
            expect_quantity(sum, row, quantity, modulus);
    }
    EXPECT(sum, ndice_rows_next(&row, rows) == NDICE_OK && !row);
    for (int i = 0; !is_event && i < 3; i++) {
        EXPECT(sum, ndice_rows_seek(&row, rows, subject_random_outcome(sum)) == NDICE_OK);
        expect_quantity(sum, row, quantity, modulus);
    }
    ndice_rows_free(rows);
    ndice_query_free(query);
}

START_TEST(queries_match_convolution)
{
    for (int i = 0; i < trials(60); i++) {
        model *source = model_random((model_size){i % 3, i % 2, i % 3 ? 14 : 60, false, 70});
        subject sum;
        subject_open(&sum, source, model_convolve(source));
        for (int j = 0; j < 8; j++)
            compare_residues(&sum, j % 2 == 0);
        subject_close(&sum);
        model_free(source);
    }
}
END_TEST

enum {
    MOST_DEGREE = 1500
};

/* Adds some dice to the sum, and to its residues one die and one face at a time. */
static void add_random_dice(nd_sum *sum, uint64_t *counts, uint64_t *degree, uint64_t modulus)
{
    const bool is_fair = random_bits() % 2 == 0;
    const uint64_t faces = (uint64_t)random_between(2, random_bits() % 4 ? 5 : 40);
    const uint64_t step = *degree == 0 ? 1 : (uint64_t)random_between(1, 4);
    const uint64_t width = step * (faces - 1);
    const uint64_t copies = (uint64_t)random_between(1, (int64_t)(MOST_DEGREE / 3 / width));
    uint64_t weights[40] = {0};
    nd_die die = {0};
    mpz_t weight;
    mpz_init(weight);
    for (uint64_t face = 0; face < faces; face++) {
        weights[face] = is_fair || face == 1 ? 1 : (uint64_t)random_between(face == 0, 12);
        mpz_set_ui(weight, weights[face]);
        ck_assert(nd_die_add(&die, (int64_t)face, (int64_t)face, weight));
    }
    ck_assert(nd_die_settle(&die));
    ASSERT_OK(nd_sum_add(sum, &die, copies, (nd_multiplier){.magnitude = step}));
    for (uint64_t i = 0; i < copies; i++) {
        *degree += step * (uint64_t)nd_die_highest(&die);
        for (uint64_t k = *degree + 1; k-- > 0;) {
            nd_uint128 ways = 0;
            for (uint64_t face = 0; face < faces && face * step <= k; face++)
                ways += (nd_uint128)weights[face] * counts[k - face * step];
            counts[k] = (uint64_t)(ways % modulus);
        }
    }
    nd_die_release(&die);
    mpz_clear(weight);
}

static const nd_residue_method methods[] = {nd_residues_by_recurrence, nd_residues_by_digits,
                                            nd_residues_by_products, nd_residues_by_sliding};

/* False if the method declines. */
static bool compare_method(nd_residue_method method)
{
    nd_modulus powers[ND_MAX_PRIME_POWERS];
    const size_t count = nd_prime_powers(powers, random_modulus());
    nd_progress progress = {.ctx = ndice_ctx_new(), .threads = 1};
    nd_ring ring = {.modulus = powers[random_bits() % count], .progress = &progress};
    const uint64_t modulus = ring.modulus.value;
    uint64_t counts[MOST_DEGREE + 1] = {1};
    uint64_t degree = 0;
    nd_sum sum = {0};
    for (int64_t kinds = random_between(1, 3); kinds > 0; kinds--)
        add_random_dice(&sum, counts, &degree, modulus);
    nd_sum_settle(&sum, 0);
    const int64_t last = random_between(0, (int64_t)degree);
    const int64_t first = random_bits() % 2 == 0 ? last : random_between(0, last);
    const nd_residue_job job = {&sum, {(uint64_t)first, (uint64_t)last}, random_bits() % 2 == 0};
    const nd_words got = method(&ring, &job);
    ck_assert(ring.status == NDICE_OK || ring.status == NDICE_ERROR_NO_METHOD);
    for (uint64_t k = 0; ring.status == NDICE_OK && k <= job.window.last; k++) {
        if (job.is_cumulative && k > 0)
            counts[k] = (counts[k] + counts[k - 1]) % modulus;
        const uint64_t index = k - job.window.first;
        if (k >= job.window.first && counts[k] != (index < got.length ? got.at[index] : 0))
            ck_abort_msg("the count at %" PRIu64 " modulo %" PRIu64 " is wrong", k, modulus);
    }
    nd_words_free(&ring, got);
    nd_sum_release(&sum);
    ndice_ctx_free(progress.ctx);
    return ring.status == NDICE_OK;
}

START_TEST(each_method_matches_convolution)
{
    for (int done = 0; done < trials(120);)
        done += compare_method(methods[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, prime_powers_multiply_back);
    tcase_add_test(tests, queries_match_convolution);
    tcase_add_loop_test(tests, each_method_matches_convolution, 0, ND_LENGTH(methods));
}
