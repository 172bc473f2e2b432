/* Expressions joined by calls, against the same terms joined as text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "notation/trees.h"

static const char *const TERMS[] = {"d6",    "-3",         "7",      "-d4+1", "(d20>=11)", "2*d8",
                                    "-d6*2", "d6-(d4+d2)", "4d6kh3", "d6//2", "d{0,5:2}"};

static size_t depth_of(const nd_node *node)
{
    size_t deepest = 0;
    for (const nd_node *child = node->child; child; child = child->next) {
        const size_t depth = depth_of(child);
        deepest = ND_MAX(deepest, depth);
    }
    return deepest + 1;
}

static void assert_same_roll(const ndice_expr *joined, const char *text)
{
    ndice_expr *parsed = parse(text);
    char *expected = NULL;
    ASSERT_OK(ndice_format_expr(&expected, parsed));
    assert_prints(joined, expected);
    ndice_text_free(expected);
    mpq_t chances[2];
    for (size_t i = 0; i < 2; i++) {
        mpq_init(chances[i]);
        ASSERT_OK(ndice_event_probability(chances[i], i ? joined : parsed, 0, 40, NULL));
    }
    ck_assert(mpq_equal(chances[0], chances[1]));
    mpq_clears(chances[0], chances[1], NULL);
    ndice_expr_free(parsed);
}

/* Each step replaces one of a few expressions, so parts are shared and freed in every order. */
START_TEST(joined_sums_read_as_their_text)
{
    enum {
        HELD = 4,
        MAX_BYTES = 300
    };
    ndice_expr *held[HELD];
    char *texts[HELD];
    for (size_t i = 0; i < HELD; i++) {
        texts[i] = strdup(ANY_OF(TERMS));
        held[i] = parse(texts[i]);
    }
    for (int trial = 0; trial < trials(200); trial++) {
        const size_t left = random_bits() % HELD;
        const size_t right = random_bits() % HELD;
        const size_t replaced = random_bits() % HELD;
        ndice_expr *both = NULL;
        char *text = NULL;
        if (strlen(texts[left]) + strlen(texts[right]) > MAX_BYTES || trial % 4 == 0) {
            text = strdup(ANY_OF(TERMS));
            both = parse(text);
        } else if (trial % 7 == 0) {
            ASSERT_OK(ndice_expr_subtract(&both, held[left], held[right], NULL));
            ck_assert_int_gt(asprintf(&text, "%s-(%s)", texts[left], texts[right]), 0);
        } else {
            ASSERT_OK(ndice_expr_add(&both, held[left], held[right], NULL));
            ck_assert_int_gt(asprintf(&text, "%s+%s", texts[left], texts[right]), 0);
        }
        ndice_expr_free(held[replaced]);
        free(texts[replaced]);
        held[replaced] = both;
        texts[replaced] = text;
        assert_same_roll(both, text);
    }
    for (size_t i = 0; i < HELD; i++) {
        ndice_expr_free(held[i]);
        free(texts[i]);
    }
}
END_TEST

START_TEST(a_long_chain_stays_shallow)
{
    ndice_expr *coin = parse("d2");
    ndice_expr *sum = parse("0");
    for (int term = 0; term < 20000; term++) {
        const bool prepends = _i == 1 || (_i == 2 && random_bits() % 2);
        ndice_expr *longer = NULL;
        ASSERT_OK(ndice_expr_add(&longer, prepends ? coin : sum, prepends ? sum : coin, NULL));
        ndice_expr_free(sum);
        sum = longer;
    }
    ck_assert_uint_le(depth_of(sum->root), 22);
    int64_t lowest = 0, highest = 0;
    uint64_t outcomes = 0;
    ASSERT_OK(ndice_expr_support(&lowest, &highest, &outcomes, sum, NULL));
    ck_assert(lowest == 20000 && highest == 40000 && outcomes == 20001);
    ndice_expr_free(sum);
    ndice_expr_free(coin);
}
END_TEST

START_TEST(doubling_stops_at_the_limit_on_text)
{
    ndice_expr *sum = parse("d10");
    size_t bytes = strlen("+d10");
    for (;;) {
        ndice_expr *twice = NULL;
        const ndice_status status = ndice_expr_add(&twice, sum, sum, NULL);
        ndice_expr_free(sum);
        sum = twice;
        bytes *= 2;
        ck_assert_int_eq(status, bytes - 1 > NDICE_MAX_TEXT_BYTES ? NDICE_ERROR_LIMIT : NDICE_OK);
        if (!sum)
            break;
    }
}
END_TEST

START_TEST(an_array_is_summed_in_order)
{
    ndice_expr *terms[] = {parse("d20>=11"), parse("-d4+1"), parse("d6"), NULL};
    static const char *const sums[] = {"0", "d20>=11", "(d20>=11)-d4+1", "(d20>=11)-d4+1+d6"};
    ndice_expr *sum = NULL;
    for (size_t count = 0; count < ND_LENGTH(sums); count++) {
        ASSERT_OK(ndice_expr_sum(&sum, count > 0 ? terms : NULL, count, NULL));
        assert_prints(sum, sums[count]);
        ndice_expr_free(sum);
    }
    ck_assert_int_eq(ndice_expr_sum(&sum, terms, ND_LENGTH(terms), NULL), NDICE_ERROR_INPUT);
    ck_assert_ptr_null(sum);
    for (size_t i = 0; i < ND_LENGTH(terms); i++)
        ndice_expr_free(terms[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, joined_sums_read_as_their_text);
    tcase_add_loop_test(tests, a_long_chain_stays_shallow, 0, 3);
    tcase_add_test(tests, doubling_stops_at_the_limit_on_text);
    tcase_add_test(tests, an_array_is_summed_in_order);
}
