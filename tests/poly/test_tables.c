/* Every method for a table against the convolution DP, and the DP against enumeration. */
#include "poly/enumerate.h"
#include "poly/product_tree.h"
#include "poly/samples.h"
#include "poly/slab_table.h"
#include "poly/sliding_window.h"
#include "poly/sparse_power.h"

static nd_poly table_by_enumeration(const nd_sum *sum)
{
    nd_poly table = {0};
    ASSERT_OK(nd_enumerate(&table, sum, &(nd_progress){0}));
    return table;
}

static void assert_trees(const nd_sum *sum, const nd_poly *expected)
{
    for (int options = 0; options < 4; options++) {
        const nd_tree_spec spec = {.rows = (double)expected->length,
                                   .recurrences = options & 1,
                                   .plain_leaves = options & 2};
        nd_poly got = {0};
        ASSERT_OK(nd_product_tree(&got, sum, spec, &(nd_progress){0}));
        assert_rows_and_release(&got, expected, INT64_MAX);
    }
}

/* Half the time, the whole table. */
static int64_t random_last(const nd_sum *sum)
{
    return random_between(0, 1) ? (int64_t)sum->degree : random_between(0, (int64_t)sum->degree);
}

START_TEST(window_matches_enumeration)
{
    for (int trial = 0; trial < trials(300); trial++) {
        nd_sum sum =
            random_sum((sum_shape){.kinds = 3 - trial % 2, .copies = 1 + trial % 2, .gap = 6});
        nd_poly expected = table_by_enumeration(&sum);
        const int64_t last = random_last(&sum);
        nd_poly got = {0};
        ASSERT_OK(nd_sliding_window(&got, &sum, (uint64_t)last, &(nd_progress){0}));
        assert_rows_and_release(&got, &expected, last);
        nd_poly_release(&expected);
        nd_sum_release(&sum);
    }
}
END_TEST

START_TEST(product_tree_matches_the_window)
{
    for (int trial = 0; trial < trials(60); trial++) {
        nd_sum sum = random_sum((sum_shape){.kinds = 5, .copies = 7, .gap = trial % 8});
        nd_poly expected = table_by_window(&sum);
        assert_trees(&sum, &expected);
        nd_poly_release(&expected);
        nd_sum_release(&sum);
    }
}
END_TEST

START_TEST(product_tree_matches_enumeration_on_far_apart_faces)
{
    for (int trial = 0; trial < trials(60); trial++) {
        nd_sum sum = random_sum((sum_shape){.kinds = 2, .copies = 2, .gap = INT64_C(1) << 55});
        nd_poly expected = table_by_enumeration(&sum);
        assert_trees(&sum, &expected);
        nd_poly_release(&expected);
        nd_sum_release(&sum);
    }
}
END_TEST

START_TEST(sparse_power_matches_the_window)
{
    for (int trial = 0; trial < trials(150); trial++) {
        nd_sum scaled = random_sum((sum_shape){.kinds = 1, .copies = 12, .gap = trial % 40});
        if (scaled.factors.count == 1) {
            const nd_sum sum = nd_sum_part(&scaled, 0, 1);
            const nd_factor *factor = sum.factors.items;
            nd_poly expected = table_by_window(&sum);
            nd_poly base = {0};
            nd_poly got = {0};
            /* Spread as far as outcomes go, so that the multipliers fill their words. */
            const uint64_t step = trial % 2 == 0 ? 1 : INT64_MAX / sum.degree;
            nd_poly_place(&expected, 0, step);
            ASSERT_OK(nd_poly_from_die(&base, &factor->die, step));
            ASSERT_OK(nd_sparse_power(&got, &base, factor->copies, &(nd_progress){0}));
            assert_rows_and_release(&got, &expected, INT64_MAX);
            nd_poly_release(&base);
            nd_poly_release(&expected);
        }
        nd_sum_release(&scaled);
    }
}
END_TEST

START_TEST(slab_matches_the_window)
{
    for (int trial = 0; trial < trials(200); trial++) {
        nd_sum sum = random_sum((sum_shape){.kinds = 1 + trial % 4, .copies = 9, .gap = trial % 7});
        nd_poly expected = table_by_window(&sum);
        const int64_t last = random_last(&sum);
        const double rows = (double)nd_poly_find(&expected, last + 1);
        nd_poly got = {0};
        ASSERT_OK(nd_slab_table(&got, &sum, (uint64_t)last, rows, &(nd_progress){0}));
        assert_rows_and_release(&got, &expected, last);
        nd_poly_release(&expected);
        nd_sum_release(&sum);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, window_matches_enumeration);
    tcase_add_test(tests, product_tree_matches_the_window);
    tcase_add_test(tests, product_tree_matches_enumeration_on_far_apart_faces);
    tcase_add_test(tests, sparse_power_matches_the_window);
    tcase_add_test(tests, slab_matches_the_window);
}
