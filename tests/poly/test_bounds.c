/* What is known of a sum without its counts, against its table. Allocations rest on these. */
#include "poly/samples.h"
#include "poly/support.h"

static void check_random_sums(void (*check)(const nd_sum *, const nd_poly *))
{
    for (int trial = 0; trial < trials(150); trial++) {
        nd_sum sum =
            random_sum((sum_shape){.kinds = 1 + trial % 3, .copies = 8, .gap = trial % 25});
        nd_poly table = table_by_window(&sum);
        check(&sum, &table);
        nd_poly_release(&table);
        nd_sum_release(&sum);
    }
}

static void check_support(const nd_sum *sum, const nd_poly *table)
{
    nd_support support;
    ASSERT_OK(nd_support_of(&support, sum));
    ck_assert_uint_gt(support.count, 0);
    uint64_t from = 0;
    for (size_t row = 0; row < table->length; row++) {
        if (nd_support_next(&support, from) != (uint64_t)table->outcomes[row])
            ck_abort_msg("row %zu is not the next in the support", row);
        from = (uint64_t)table->outcomes[row] + 1;
    }
    ck_assert_uint_eq(nd_support_next(&support, from), UINT64_MAX);

    const int64_t first = random_between(0, (int64_t)sum->degree);
    const int64_t last = random_between(first, (int64_t)sum->degree);
    const size_t first_row = nd_poly_find(table, first);
    ck_assert_uint_eq(nd_support_size(&support, (uint64_t)first, (uint64_t)last),
                      nd_poly_find(table, last + 1) - first_row);
    const size_t rank = (size_t)random_between(0, (int64_t)(table->length - first_row) - 1);
    ck_assert_uint_eq(nd_support_select(&support, (uint64_t)first, rank),
                      (uint64_t)table->outcomes[first_row + rank]);
    nd_support_release(&support);
}

static void check_bits(const nd_sum *sum, const nd_poly *table)
{
    mpz_t ways;
    mpz_init(ways);
    for (size_t row = 0; row < table->length; row++) {
        mpz_add(ways, ways, table->counts[row]);
        if (nd_sum_bits_up_to(sum, (uint64_t)table->outcomes[row]) < nd_log2(ways))
            ck_abort_msg("the ways up to row %zu pass their bound", row);
    }
    ck_assert_double_eq_tol(nd_sum_bits_up_to(sum, sum->degree), nd_log2(ways), 1e-3);
    mpz_clear(ways);
}

static void check_rows(const nd_sum *sum, const nd_poly *table)
{
    ck_assert_double_ge(nd_sum_row_bound(sum), (double)table->length);
    ck_assert_double_le(nd_sum_row_bound(sum), (double)sum->degree + 1);
}

START_TEST(support_is_the_outcomes_of_the_table)
{
    check_random_sums(check_support);
}
END_TEST

START_TEST(bits_bound_the_ways_so_far)
{
    check_random_sums(check_bits);
}
END_TEST

START_TEST(row_bound_covers_the_table)
{
    check_random_sums(check_rows);
}
END_TEST

/* n copies of {0, 2, 5} reach all of 0..5n but 1, 3 and 5n - 1, 5n - 2, 5n - 4, 5n - 7: the gaps of
 * the semigroups <2, 5> from below and <3, 5> from above. */
START_TEST(support_of_very_many_dice_has_only_its_end_gaps)
{
    const int64_t faces[] = {0, 2, 5};
    const uint64_t copies = UINT64_C(1000000000000);
    const uint64_t top = 5 * copies;
    const uint64_t gaps[] = {1, 3, top - 7, top - 4, top - 2, top - 1};
    mpz_t one;
    mpz_init_set_ui(one, 1);
    nd_die die = {0};
    for (size_t i = 0; i < ND_LENGTH(faces); i++)
        ck_assert(nd_die_add(&die, faces[i], faces[i], one));
    nd_sum sum = {0};
    ASSERT_OK(nd_sum_add(&sum, &die, copies, (nd_multiplier){.magnitude = 1, .negative = false}));
    nd_sum_settle(&sum, 0);
    nd_support support;
    ASSERT_OK(nd_support_of(&support, &sum));
    ck_assert_uint_eq(nd_support_size(&support, 0, top), top + 1 - ND_LENGTH(gaps));
    for (size_t i = 0; i < ND_LENGTH(gaps); i++)
        ck_assert_uint_eq(nd_support_size(&support, gaps[i], gaps[i]), 0);
    nd_support_release(&support);
    nd_sum_release(&sum);
    nd_die_release(&die);
    mpz_clear(one);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, support_is_the_outcomes_of_the_table);
    tcase_add_test(tests, bits_bound_the_ways_so_far);
    tcase_add_test(tests, row_bound_covers_the_table);
    tcase_add_test(tests, support_of_very_many_dice_has_only_its_end_gaps);
}
