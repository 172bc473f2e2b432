/* The DP on planes, with every kernel that this processor runs, against the DP on mpz_t. */
#include "number/kernel.h"
#include "poly/plane_table.h"
#include "poly/planes.h"
#include "poly/samples.h"

static void assert_planes(nd_sum *sum)
{
    nd_poly expected = table_by_window(sum);
    ck_assert(nd_is_possible(nd_plane_table_cost(sum, sum->degree)));
    for (size_t rank = 0; nd_kernel_of_rank(rank); rank++) {
        nd_use_kernel(nd_kernel_of_rank(rank));
        const int64_t degree = (int64_t)sum->degree;
        const int64_t lasts[] = {degree, random_between(0, degree), random_between(0, degree / 30)};
        for (size_t i = 0; i < ND_LENGTH(lasts); i++) {
            nd_poly got = {0};
            ASSERT_OK(nd_plane_table(&got, sum, (uint64_t)lasts[i], &(nd_progress){0}));
            assert_rows_and_release(&got, &expected, lasts[i]);
        }
    }
    nd_poly_release(&expected);
    nd_sum_release(sum);
}

/* Up to three runs of faces, with weights of up to so many bits. */
static void add_random_dice(nd_sum *sum, int runs, int weight_bits, int64_t step, int64_t copies)
{
    nd_die die = {0};
    mpz_t weight;
    mpz_init(weight);
    for (int64_t first = 0; runs > 0; runs--) {
        const int64_t last = first + random_between(first == 0, random_bits() % 2 == 0 ? 1 : 12);
        mpz_set_si(weight, random_between(1, INT64_C(1) << weight_bits));
        ck_assert(nd_die_add(&die, first, last, weight));
        first = last + random_between(1, 3);
    }
    ck_assert(nd_die_settle(&die));
    ASSERT_OK(nd_sum_add(sum, &die, (uint64_t)random_between(1, copies),
                         (nd_multiplier){.magnitude = (uint64_t)random_between(1, step)}));
    nd_die_release(&die);
    mpz_clear(weight);
}

START_TEST(small_sums_match)
{
    const int weight_bits[] = {0, 0, 2, 9, 26};
    for (int trial = 0; trial < trials(150); trial++) {
        nd_sum sum = {0};
        for (int64_t kinds = random_between(0, 8); kinds > 0; kinds--)
            add_random_dice(&sum, (int)random_between(1, 1 + trial % 3), weight_bits[trial % 5],
                            1 + trial % 4, 6);
        nd_sum_settle(&sum, 0);
        assert_planes(&sum);
    }
}
END_TEST

/* These take many tiles, and have steps both shorter and longer than one. */
START_TEST(long_sums_match)
{
    for (int trial = 0; trial < trials(8); trial++) {
        nd_sum sum = {0};
        for (int kind = 0; kind < 12; kind++)
            add_random_dice(&sum, 1 + trial % 2, trial % 4, kind == 0 ? 3000 : 1 << (kind % 4 * 3),
                            kind == 0 ? 1 : 3);
        nd_sum_settle(&sum, 0);
        assert_planes(&sum);
    }
}
END_TEST

START_TEST(a_die_may_fill_half_a_word)
{
    nd_die die = {0};
    mpz_t weight;
    mpz_init_set_ui(weight, UINT32_MAX - 1);
    ck_assert(nd_die_add(&die, 0, 0, weight));
    mpz_set_ui(weight, 1);
    ck_assert(nd_die_add(&die, 1, 1 + _i, weight) && nd_die_settle(&die));
    nd_sum sum = {0};
    ASSERT_OK(nd_sum_add(&sum, &die, 40, (nd_multiplier){.magnitude = 1}));
    nd_sum_settle(&sum, 0);
    if (_i == 0) {
        assert_planes(&sum);
    } else {
        ck_assert(!nd_is_possible(nd_plane_table_cost(&sum, sum.degree)));
        nd_sum_release(&sum);
    }
    nd_die_release(&die);
    mpz_clear(weight);
}
END_TEST

/* Every digit of 50 equal counts is all ones. Then a round of total 2^spare fills its words to the
 * last bit, with the greatest carries: it multiplies the counts by 1 + (2^spare - 1) t. */
START_TEST(full_words_carry_exactly)
{
    const unsigned spare = (unsigned)_i;
    const uint64_t weight = (UINT64_C(1) << spare) - 1;
    const nd_plane_term one = {0, 1};
    const nd_plane_term die[] = {{0, 1}, {1, weight}};
    const nd_filter filters[] = {{&one, 1, 1}, {0}, {die, 2, 0}, {0}};
    mpz_t ones;
    mpz_init(ones);
    mpz_setbit(ones, 5 * (size_t)(64 - spare));
    mpz_sub_ui(ones, ones, 1);
    for (size_t rank = 0; nd_kernel_of_rank(rank); rank++) {
        nd_use_kernel(nd_kernel_of_rank(rank));
        nd_planes *planes = nd_planes_new((nd_planes_size){50, 400, 64 - spare, 2, 3}, ones);
        nd_poly got = {0};
        ASSERT_OK(nd_planes_filter(planes, &(nd_pass){filters, 4, 50, 0, 0}, &(nd_progress){0}));
        ASSERT_OK(nd_planes_to_poly(&got, planes, &(nd_progress){0}));
        nd_poly_own(&got);
        ck_assert_uint_eq(got.length, 50);
        for (size_t k = 0; k < got.length; k++) {
            mpz_submul_ui(got.counts[k], ones, k == 0 ? 1 : weight + 1);
            ck_assert_int_eq(mpz_sgn(got.counts[k]), 0);
        }
        nd_poly_release(&got);
        nd_planes_free(planes);
    }
    mpz_clear(ones);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, small_sums_match);
    tcase_add_test(tests, long_sums_match);
    tcase_add_loop_test(tests, a_die_may_fill_half_a_word, 0, 2);
    tcase_add_loop_test(tests, full_words_carry_exactly, 1, 33);
}
