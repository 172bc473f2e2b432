/* What the graph and its evaluator are for: one vertex for one roll, nothing worked out twice, and
 * bounds that hold. Work is counted, not timed. */
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

#include "dist/play/chain.h"
#include "dist/pools/replay.h"
#include "dist/reach.h"
#include "poly/keep.h"
#include "reference/formula.h"

typedef struct {
    ndice_ctx *ctx;
    ndice_expr *expr;
    nd_progress progress;
    nd_evaluator evaluator;
    ndice_dist table;
} trial;

static void open_trial(trial *t, const char *text)
{
    *t = (trial){.ctx = ndice_ctx_new()};
    t->progress = (nd_progress){.ctx = t->ctx, .threads = 1};
    t->evaluator.progress = &t->progress;
    nd_dist_init(&t->table);
    ASSERT_OK(ndice_expr_parse(&t->expr, text, t->ctx));
    ASSERT_OK(nd_graph_from_expr(&t->evaluator.graph, t->expr));
    ASSERT_OK(nd_survey_loops(ND_GLANCE, &t->evaluator));
}

static ndice_status find(trial *t, int64_t exact_through)
{
    return nd_find_table(&t->table, t->evaluator.graph.root,
                         (nd_need){.exact_through = exact_through}, &t->evaluator);
}

/* Every table on loan must have come back. Loops keep their chains. */
static void close_trial(trial *t)
{
    t->evaluator.bytes -= nd_walks_release(t->evaluator.walks);
    t->evaluator.walks = NULL;
    if (!t->evaluator.graph.has_loops)
        ck_assert_double_eq_tol(t->evaluator.bytes - nd_memo_release(&t->evaluator.memo), 0, 0.5);
    nd_dist_clear(&t->table);
    nd_evaluator_release(&t->evaluator);
    ndice_expr_free(t->expr);
    ndice_ctx_free(t->ctx);
}

static double work_of(const char *text)
{
    trial t;
    open_trial(&t, text);
    ASSERT_OK(find(&t, INT64_MAX));
    const double work = nd_work_done(&t.progress);
    close_trial(&t);
    return work;
}

static void assert_chance(const char *text, int64_t outcome, const char *expected)
{
    trial t;
    open_trial(&t, text);
    ndice_ctx_set_check(t.ctx, true);
    ASSERT_OK(find(&t, outcome));
    mpq_t chance;
    mpq_init(chance);
    nd_poly_count_between(mpq_numref(chance), &t.table.rows, outcome, outcome);
    mpz_set(mpq_denref(chance), t.table.total);
    mpq_canonicalize(chance);
    char found[200];
    (void)gmp_snprintf(found, sizeof found, "%Qd", chance);
    ck_assert_str_eq(found, expected);
    mpq_clear(chance);
    close_trial(&t);
}

START_TEST(spellings_of_one_roll_are_one_vertex)
{
    static const char *const texts[] = {"3d6!", "pool(3,d6!)", "d6!+d6!+d6!", "sum(i=1..3,d6!)",
                                        "[d6,d6,d6]!"};
    for (size_t i = 0; i < ND_LENGTH(texts); i++) {
        trial t;
        open_trial(&t, texts[i]);
        ck_assert_int_eq(t.evaluator.graph.root->kind, ND_ENDLESS);
        ck_assert_int_eq(t.evaluator.graph.root->operands[1]->constant, 3);
        close_trial(&t);
    }
}
END_TEST

START_TEST(a_part_without_the_name_is_worked_out_once)
{
    ck_assert_double_lt(work_of("let(a=d20,a+60d20kh30)"), 2 * work_of("60d20kh30"));
    ck_assert_double_lt(work_of("max(60d20kh30,60d20kh30)"), 1.5 * work_of("60d20kh30"));
}
END_TEST

static void write_attacks(char *text, size_t size, int attacks)
{
    int length = snprintf(text, size, "let(s0=0,");
    for (int i = 1; i <= attacks; i++)
        length += snprintf(text + length, size - (size_t)length,
                           "let(s%d=min(30,s%d+if(d20>=9,d8+4,0)),", i, i - 1);
    length += snprintf(text + length, size - (size_t)length, "s%d>=30", attacks);
    memset(text + length, ')', (size_t)attacks + 1);
    text[length + attacks + 1] = '\0';
}

START_TEST(a_chain_of_lets_costs_what_its_states_do)
{
    char text[4000];
    write_attacks(text, sizeof text, 10);
    assert_chance(text, 1, "1165648401/1250000000");
    const double ten = work_of(text);
    write_attacks(text, sizeof text, 40);
    const double forty = work_of(text);
    ck_assert_double_lt(forty, 8 * ten);
    trial t;
    open_trial(&t, text);
    ck_assert_double_lt(nd_bound_of(t.evaluator.graph.root, &t.evaluator).cost.nanoseconds,
                        100 * forty);
    close_trial(&t);
}
END_TEST

/* By geometric series. */
START_TEST(an_endless_number_of_dice_has_exact_rows)
{
    assert_chance("(d6!)d6", 1, "1/36");
    assert_chance("(d6!)d6", 3, "49/1296");
    assert_chance("let(n=d6!,(n)d6)", 3, "49/1296");
    assert_chance("(3d6!cs>=4)d6", 3, "13105/186624");
    assert_chance("pool(d6!,d6!)", 2, "7/216");
    /* Two dice show 1 and one shows 2, in three orders. */
    assert_chance("3d6!!kh2", 3, "1/72");
}
END_TEST

/* A name that stands for a remainder has one row, and still makes the sum around it inexact. */
START_TEST(an_open_name_leaves_its_sum_open)
{
    trial named;
    open_trial(&named, "let(a=d2!,a+d100!*pool(d2,0))");
    ASSERT_OK(find(&named, 100));
    ck_assert(named.table.is_open);
    close_trial(&named);
    /* 19 explosions in all, shared in 20 ways, and two dice that stop: 20 / 2^21. */
    assert_chance("let(a=d2!,a+d2!)", 40, "5/524288");
    assert_chance("let(a=d2!,max(a,0)+d2!)", 40, "5/524288");
}
END_TEST

/* The bounds take a - a to range over twice a's outcomes, and their product past 2^62. */
START_TEST(a_loose_bound_does_not_refuse)
{
    assert_chance("let(a=d{0,1000000000000},(a-a+d2)*(a-a+d2))", 2, "1/2");
    assert_chance("let(n=d{1,1000000000},if(n==1,(n)d6,0))", 0, "1/2");
}
END_TEST

START_TEST(real_outcomes_past_the_limit_are_refused)
{
    static const char *const texts[] = {
        "let(a=d{0,1000000000000},a*a)", "d{0,1000000000000}*d{0,1000000000000}",
        "max(d2,4611686018427387904)+d2", "explode(d{0,4611686018427387904},1)",
        "3d{0,4611686018427387904}kh2"};
    trial t;
    open_trial(&t, texts[_i]);
    ck_assert_int_eq(find(&t, INT64_MAX), NDICE_ERROR_LIMIT);
    ck_assert_ptr_nonnull(strstr(ndice_ctx_error(t.ctx), "2^62"));
    close_trial(&t);
}
END_TEST

static bool is_read(const char *text)
{
    ndice_expr *expr = NULL;
    const ndice_status status = ndice_expr_parse(&expr, text, NULL);
    ndice_expr_free(expr);
    return status == NDICE_OK;
}

START_TEST(bounds_hold_for_random_expressions)
{
    for (int i = 0; i < trials(1500); i++) {
        formula *source = formula_random(i % 4);
        if (!is_read(source->text)) {
            formula_free(source);
            continue;
        }
        trial t;
        open_trial(&t, source->text);
        t.ctx->max_work = 0.005;
        const nd_bound bound = nd_bound_of(t.evaluator.graph.root, &t.evaluator);
        if (find(&t, INT64_MAX) == NDICE_OK && !bound.too_far && !bound.is_partial) {
            const nd_poly *rows = &t.table.rows;
            for (size_t row = 0; row < rows->length; row++)
                if (!nd_range_meets(bound.range, rows->outcomes[row], rows->outcomes[row]))
                    ck_abort_msg("%s: an outcome is outside the range", source->text);
            ck_assert_msg((double)rows->length <= bound.rows + 0.01, "%s: rows", source->text);
            ck_assert_msg(!bound.is_tight || (bound.range.low == nd_dist_lowest(&t.table) &&
                                              bound.range.high == nd_dist_highest(&t.table)),
                          "%s: ends", source->text);
        }
        close_trial(&t);
        formula_free(source);
    }
}
END_TEST

static void random_die(nd_poly *die)
{
    mpz_t weight;
    mpz_init(weight);
    for (int64_t face = random_between(-3, 2), faces = random_between(1, 4); faces-- > 0;
         face += random_between(1, 3)) {
        mpz_set_si(weight, random_between(1, 3));
        ASSERT_OK(nd_poly_append(die, face, weight));
    }
    mpz_clear(weight);
}

/* The walk by rank is itself held to brute force by the random expressions. */
START_TEST(thresholds_agree_with_the_walk_by_rank)
{
    for (int i = 0; i < trials(600); i++) {
        nd_poly dice[4] = {0};
        nd_group groups[4];
        nd_pool pool = {.groups = groups, .group_count = (size_t)random_between(1, 4)};
        for (size_t g = 0; g < pool.group_count; g++) {
            random_die(&dice[g]);
            groups[g] = (nd_group){&dice[g], (uint64_t)random_between(1, 3)};
            pool.dice += groups[g].copies;
        }
        pool.drop_highest = i % 3 == 0 ? 0 : (uint64_t)random_between(0, (int64_t)pool.dice - 1);
        pool.drop_lowest =
            i % 3 == 1 ? 0
                       : (uint64_t)random_between(0, (int64_t)(pool.dice - pool.drop_highest) - 1);
        pool.counts_matches = i % 4 == 0;
        pool.match_low = random_between(-2, 4);
        pool.match_high = pool.match_low + random_between(0, 5);
        ndice_ctx defaults = {0};
        nd_progress progress = {.ctx = &defaults, .threads = 1};
        nd_poly ranked = {0};
        nd_poly found = {0};
        ASSERT_OK(nd_keep_ranked(&ranked, &pool, &progress));
        ASSERT_OK(nd_keep_threshold(&found, &pool, &progress));
        bool same = ranked.length == found.length;
        for (size_t row = 0; same && row < found.length; row++)
            same = ranked.outcomes[row] == found.outcomes[row] &&
                   mpz_cmp(ranked.counts[row], found.counts[row]) == 0;
        ck_assert(same);
        nd_poly_release(&ranked);
        nd_poly_release(&found);
        for (size_t g = 0; g < pool.group_count; g++)
            nd_poly_release(&dice[g]);
    }
}
END_TEST

/* The best two add up to 3 when one of the 63 dice shows 2 and the others 1. */
START_TEST(a_pool_may_have_many_kinds_of_dice)
{
    char text[400] = "[d2";
    size_t length = strlen(text);
    for (int sides = 3; sides <= 64; sides++)
        length += (size_t)snprintf(text + length, sizeof text - length, ",d%d", sides);
    (void)snprintf(text + length, sizeof text - length, "]kh2");
    trial t;
    open_trial(&t, text);
    ASSERT_OK(find(&t, INT64_MAX));
    ck_assert(t.table.rows.outcomes[1] == 3 && mpz_cmp_ui(t.table.rows.counts[1], 63) == 0);
    close_trial(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, spellings_of_one_roll_are_one_vertex);
    tcase_add_test(tests, a_part_without_the_name_is_worked_out_once);
    tcase_add_test(tests, a_chain_of_lets_costs_what_its_states_do);
    tcase_add_test(tests, an_endless_number_of_dice_has_exact_rows);
    tcase_add_test(tests, an_open_name_leaves_its_sum_open);
    tcase_add_test(tests, a_loose_bound_does_not_refuse);
    tcase_add_loop_test(tests, real_outcomes_past_the_limit_are_refused, 0, 5);
    tcase_add_test(tests, bounds_hold_for_random_expressions);
    tcase_add_test(tests, thresholds_agree_with_the_walk_by_rank);
    tcase_add_test(tests, a_pool_may_have_many_kinds_of_dice);
}
