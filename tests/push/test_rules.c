/* The rules that push a question down, against brute force on random expressions. They are taken
 * here even where a table would be quicker. */
#include "support/harness.h"

#include <math.h>

#include "dist/play/chain.h"
#include "push/cut.h"
#include "push/fair_keep.h"
#include "push/given.h"
#include "push/moments.h"
#include "push/outcomes.h"
#include "reference/formula.h"

enum {
    MOST_ROLLS = 6000,
    MOST_ENDLESS_ROLLS = 25000,
    DEEP_CUT = 130
};

typedef struct {
    const char *text;
    ndice_ctx *ctx;
    ndice_expr *expr;
    nd_progress progress;
    nd_evaluator evaluator;
    nd_push push;
    const nd_vertex *root;
} pushed;

#define HOLDS(roll, condition) ck_assert_msg(condition, "%s: %s", (roll)->text, #condition)

static bool open_roll(pushed *roll, const char *text)
{
    *roll = (pushed){.text = text, .ctx = ndice_ctx_new()};
    if (ndice_expr_parse(&roll->expr, text, roll->ctx) != NDICE_OK)
        return false;
    roll->progress = (nd_progress){.ctx = roll->ctx, .threads = 1};
    ASSERT_OK(nd_graph_from_expr(&roll->evaluator.graph, roll->expr));
    roll->evaluator.progress = &roll->progress;
    ASSERT_OK(nd_survey_loops(ND_GLANCE, &roll->evaluator));
    roll->push = (nd_push){.evaluator = &roll->evaluator, .prefers_rules = true};
    roll->root = roll->evaluator.graph.root;
    return true;
}

static void close_roll(pushed *roll)
{
    nd_push_release(&roll->push);
    nd_evaluator_release(&roll->evaluator);
    ndice_expr_free(roll->expr);
    ndice_ctx_free(roll->ctx);
}

static void true_chance(mpq_t chance, const reference_table *table, int64_t from, int64_t to)
{
    reference_count(mpq_numref(chance), table, from, to);
    reference_count(mpq_denref(chance), table, INT64_MIN, INT64_MAX);
    mpq_canonicalize(chance);
}

/* The mean, the second and third central moments, and the fourth less three squared variances. */
static void true_cumulant(mpq_t out, const reference_table *table, size_t order)
{
    mpq_t mean, term;
    mpq_inits(mean, term, NULL);
    if (order > 1)
        true_cumulant(mean, table, 1);
    mpq_set_ui(out, 0, 1);
    for (size_t row = 0; row < table->size; row++) {
        mpq_set_si(term, table->rows[row].outcome, 1);
        mpq_sub(term, term, mean);
        mpz_pow_ui(mpq_numref(term), mpq_numref(term), order);
        mpz_addmul(mpq_numref(out), mpq_numref(term), table->rows[row].count);
    }
    reference_count(mpq_denref(out), table, INT64_MIN, INT64_MAX);
    mpz_pow_ui(mpq_denref(mean), mpq_denref(mean), order);
    mpz_mul(mpq_denref(out), mpq_denref(out), mpq_denref(mean));
    mpq_canonicalize(out);
    if (order == 4) {
        true_cumulant(term, table, 2);
        mpq_mul(term, term, term);
        for (int i = 0; i < 3; i++)
            mpq_sub(out, out, term);
    }
    mpq_clears(mean, term, NULL);
}

static void random_event(int64_t *from, int64_t *to, const reference_table *table, size_t rows)
{
    const int64_t last = (int64_t)ND_MIN(rows, table->size) - 1;
    *from = table->rows[random_between(0, last)].outcome + random_between(-1, 1);
    *to = random_bits() % 2 == 0 ? *from : table->rows[random_between(0, last)].outcome;
    if (random_bits() % 2 == 0)
        *(random_bits() % 2 == 0 ? from : to) = 0;
    if (*from == 0 && random_bits() % 4 != 0)
        *from = INT64_MIN;
    else if (*to == 0 && random_bits() % 4 != 0)
        *to = INT64_MAX;
}

static void compare_hull(pushed *roll, const reference_table *table, bool is_whole)
{
    const nd_hull hull = nd_hull_of(&roll->push, roll->root);
    for (size_t row = 0; row < table->size; row++) {
        const int64_t x = table->rows[row].outcome;
        if (is_whole || row == 0)
            HOLDS(roll, !nd_hull_is_empty(nd_hull_clip(hull, (nd_window){x, x})));
    }
    nd_int128 end = 0;
    HOLDS(roll, nd_push_end(&end, &roll->push, roll->root, false) == NDICE_OK);
    HOLDS(roll, end == table->rows[0].outcome);
    if (is_whole) {
        HOLDS(roll, nd_push_end(&end, &roll->push, roll->root, true) == NDICE_OK);
        HOLDS(roll, end == table->rows[table->size - 1].outcome);
    }
}

static void compare_finite(pushed *roll, const reference_table *table)
{
    compare_hull(roll, table, true);
    mpq_t truth;
    mpq_init(truth);
    for (int i = 0; i < 6; i++) {
        int64_t from = 0, to = 0, x = 0;
        random_event(&from, &to, table, table->size);
        true_chance(truth, table, from, to);
        nd_chance chance;
        nd_chance_init(&chance, i % 2 == 0 ? ND_UNROUNDED : 64);
        const ndice_status status =
            nd_push_chance(&chance, &roll->push, roll->root, nd_window_of(from, to));
        /* Bounds may leave it open whether a branch that can fail is reached. */
        if (status != NDICE_ERROR_NO_METHOD || i % 2 == 0 ||
            !nd_hull_of(&roll->push, roll->root).may_fail)
            HOLDS(roll, status == NDICE_OK && nd_chance_compare(&chance, truth) ==
                                                  (chance.is_exact ? 0 : ND_UNORDERED));
        nd_chance_clear(&chance);
        x = table->rows[random_between(0, (int64_t)table->size - 1)].outcome;
        true_chance(truth, table, INT64_MIN, x);
        if (i == 0 && mpq_cmp_ui(truth, 1, 1) < 0) {
            HOLDS(roll, nd_push_quantile(&to, &roll->push, roll->root, truth, false) == NDICE_OK);
            HOLDS(roll, to == x);
        }
    }
    reference_count(mpq_denref(truth), table, INT64_MIN, INT64_MAX);
    HOLDS(roll, nd_push_total(mpq_numref(truth), &roll->push, roll->root) == NDICE_OK);
    HOLDS(roll, mpz_cmp(mpq_numref(truth), mpq_denref(truth)) == 0 ||
                    roll->evaluator.graph.root->has_given);
    nd_series cumulants;
    ASSERT_OK(nd_series_init(&cumulants, 4));
    HOLDS(roll, nd_push_cumulants(&cumulants, &roll->push, roll->root, ND_UNROUNDED) == NDICE_OK);
    for (size_t order = 1; order <= 4; order++) {
        true_cumulant(truth, table, order);
        HOLDS(roll, mpq_equal(truth, cumulants.of[order]));
    }
    nd_series_clear(&cumulants);
    mpq_clear(truth);
}

/* Brute force has no table, for an error or for too many rolls. */
static void compare_errors(pushed *roll)
{
    roll->ctx->max_work = 0.005;
    ndice_dist *dist = NULL;
    const ndice_status expected = ndice_dist_new(&dist, roll->expr, roll->ctx);
    ndice_dist_free(dist);
    const ndice_status status = nd_check_roll(&roll->push, roll->root);
    if (roll->root->has_endless && expected == NDICE_ERROR_NO_METHOD)
        return;
    HOLDS(roll, status == expected || status == NDICE_ERROR_LIMIT || expected == NDICE_ERROR_LIMIT);
}

START_TEST(finite_rolls_match_brute_force)
{
    for (int done = 0; done < trials(250); done++) {
        formula *source = formula_random(_i);
        reference_table table = formula_table(source, (formula_cutoff){0}, MOST_ROLLS);
        pushed roll;
        const bool is_read = open_roll(&roll, source->text);
        HOLDS(&roll, is_read || table.size == 0);
        const ndice_status status = table.size > 0 && roll.root->has_given
                                        ? nd_without_given(&roll.root, &roll.push, roll.root)
                                        : NDICE_OK;
        HOLDS(&roll, status == NDICE_OK || status == NDICE_ERROR_NO_METHOD);
        if (table.size > 0 && status == NDICE_OK)
            compare_finite(&roll, &table);
        else if (is_read && !roll.root->has_given)
            compare_errors(&roll);
        close_roll(&roll);
        reference_table_clear(&table);
        formula_free(source);
    }
}
END_TEST

static bool is_near(const mpq_t a, const mpq_t b, double distance)
{
    mpq_t difference;
    mpq_init(difference);
    mpq_sub(difference, a, b);
    const bool is = fabs(mpq_get_d(difference)) <= distance;
    mpq_clear(difference);
    return is;
}

/* The truth lies between two tables that stand in for the tail differently. Where those agree to
 * 2^-20, each bound on a shallow cut is put to the test. */
static void compare_endless(pushed *roll, const reference_table *near, const reference_table *far)
{
    const size_t bits = (size_t)random_between(2, 14);
    const double allowed = ldexp(1, -(int)bits) + 0x1p-20;
    mpq_t truth, other;
    mpq_inits(truth, other, NULL);
    nd_series cumulants;
    ASSERT_OK(nd_series_init(&cumulants, 4));
    HOLDS(roll, nd_push_cumulants(&cumulants, &roll->push, roll->root, bits) == NDICE_OK);
    for (size_t order = 1; order <= 4; order++) {
        true_cumulant(truth, near, order);
        true_cumulant(other, far, order);
        HOLDS(roll,
              !is_near(truth, other, 0x1p-20) || is_near(truth, cumulants.of[order], allowed));
    }
    nd_series_clear(&cumulants);
    const nd_vertex *cut = NULL;
    HOLDS(roll, nd_cut(&cut, &roll->push, roll->root, bits) == NDICE_OK);
    for (int i = 0; i < 4; i++) {
        int64_t from = 0, to = 0;
        random_event(&from, &to, near, 20);
        true_chance(truth, near, from, to);
        true_chance(other, far, from, to);
        nd_chance chance;
        nd_chance_init(&chance, ND_UNROUNDED);
        const ndice_status status =
            nd_push_chance(&chance, &roll->push, i % 2 ? cut : roll->root, nd_window_of(from, to));
        HOLDS(roll, status == NDICE_OK || (i % 2 == 0 && status == NDICE_ERROR_NO_METHOD));
        const bool is_known = status == NDICE_OK && is_near(truth, other, 0x1p-20);
        mpq_set_num(other, chance.ways);
        mpq_set_den(other, chance.total);
        mpq_canonicalize(other);
        HOLDS(roll, !is_known || is_near(truth, other, i % 2 ? allowed : 0x1p-18));
        nd_chance_clear(&chance);
    }
    mpq_clears(truth, other, NULL);
}

START_TEST(cuts_of_endless_rolls_keep_their_bounds)
{
    for (int done = 0; done < trials(8);) {
        formula *source = formula_random_endless(_i);
        reference_table near =
            formula_table(source, (formula_cutoff){DEEP_CUT, DEEP_CUT + 1}, MOST_ENDLESS_ROLLS);
        reference_table far = {0};
        if (near.size > 0)
            far = formula_table(source, (formula_cutoff){DEEP_CUT, 3 * DEEP_CUT},
                                2 * MOST_ENDLESS_ROLLS);
        if (far.size > 0) {
            pushed roll;
            ck_assert(open_roll(&roll, source->text));
            compare_hull(&roll, &near, false);
            compare_endless(&roll, &near, &far);
            close_roll(&roll);
            done++;
        }
        reference_table_clear(&near);
        reference_table_clear(&far);
        formula_free(source);
    }
}
END_TEST

/* Visits the sorted rolls from `place` on, each with the number of its orders. */
static uint64_t sorted_ways(const nd_fair_keep *pool, uint64_t place, uint64_t face, uint64_t run,
                            uint64_t orders, int64_t room)
{
    if (place == pool->below + pool->kept + pool->above)
        return room >= 0 ? orders : 0;
    const bool is_kept = place >= pool->below && place < pool->below + pool->kept;
    uint64_t ways = 0;
    for (uint64_t next = face; next <= pool->top; next++) {
        const uint64_t tied = next == face ? run + 1 : 1;
        ways += sorted_ways(pool, place + 1, next, tied, orders * (place + 1) / tied,
                            room - (is_kept ? (int64_t)next : 0));
    }
    return ways;
}

START_TEST(kept_sums_of_fair_dice_match_enumeration)
{
    mpz_t ways;
    mpz_init(ways);
    for (int done = 0; done < trials(200); done++) {
        nd_fair_keep pool = {0, random_bits() % 2, 1 + random_bits() % 4, random_bits() % 3};
        pool.top = random_bits() % (pool.below + pool.kept + pool.above > 5 ? 16 : 40);
        const int64_t bound = random_between(-1, (int64_t)(pool.kept * pool.top) + 1);
        ASSERT_OK(nd_fair_keep_ways(ways, &pool, bound, &(nd_progress){.threads = 1}));
        ck_assert_uint_eq(mpz_get_ui(ways), sorted_ways(&pool, 0, 0, 0, 1, bound));
    }
    mpz_clear(ways);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, finite_rolls_match_brute_force, 1, 5);
    tcase_add_loop_test(tests, cuts_of_endless_rolls_keep_their_bounds, 0, 3);
    tcase_add_test(tests, kept_sums_of_fair_dice_match_enumeration);
}
