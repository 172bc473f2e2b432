/* Moments, modes and dice from a few events, against the tables of the same rolls; hulls of lines
 * in a name, against enumeration; and the far tail of opposed dice, against a series. */
#include "support/harness.h"

#include <stdio.h>

#include "push/far.h"
#include "push/pieces.h"

enum {
    TEXT_BYTES = 512
};

typedef struct {
    char text[TEXT_BYTES];
    ndice_ctx *ctx;
    ndice_expr *expr;
    nd_progress progress;
    nd_evaluator evaluator;
    nd_push push;
    const nd_vertex *root;
} pushed;

#define HOLDS(roll, condition) ck_assert_msg(condition, "%s: %s", (roll)->text, #condition)
#define WRITE(text, ...) ck_assert_int_lt(snprintf(text, TEXT_BYTES, __VA_ARGS__), TEXT_BYTES)

static void open_roll(pushed *roll)
{
    roll->ctx = ndice_ctx_new();
    HOLDS(roll, ndice_expr_parse(&roll->expr, roll->text, roll->ctx) == NDICE_OK);
    roll->progress = (nd_progress){.ctx = roll->ctx, .threads = 1};
    ASSERT_OK(nd_graph_from_expr(&roll->evaluator.graph, roll->expr));
    roll->evaluator.progress = &roll->progress;
    roll->push.evaluator = &roll->evaluator;
    roll->root = roll->evaluator.graph.root;
}

static void close_roll(pushed *roll)
{
    nd_push_release(&roll->push);
    nd_evaluator_release(&roll->evaluator);
    ndice_expr_free(roll->expr);
    ndice_ctx_free(roll->ctx);
}

static int between(int low, int high)
{
    return (int)random_between(low, high);
}

static void write_roll(char *text, int depth)
{
    char a[TEXT_BYTES] = "", b[TEXT_BYTES] = "";
    if (depth > 0) {
        write_roll(a, depth - 1);
        write_roll(b, between(0, depth - 1));
    }
    const int sides = between(66, 200), number = between(2, 60), few = between(1, 3);
    switch (depth > 0 ? between(5, 13) : between(0, 4)) {
    case 0:
        WRITE(text, "d%d", sides);
        break;
    case 1:
        WRITE(text, "d{-%d..0:%d,%d..%d:2}", number, few, few, sides);
        break;
    case 2:
        WRITE(text, "%dd%dro<=%d", few, sides, number);
        break;
    case 3:
        WRITE(text, "%dd%ddl%ddh%d", few + 2, sides, between(0, 1), between(0, 1));
        break;
    case 4:
        WRITE(text, "[2d%d,d%d]dh%dkh1", sides, number, few - 1);
        break;
    case 5:
        WRITE(text, "max(%s,%s)", a, b);
        break;
    case 6:
        WRITE(text, "min(%s,%s)", a, b);
        break;
    case 7:
        WRITE(text, "(%s)-(%s)", a, b);
        break;
    case 8:
        WRITE(text, "abs(%s-%d)", a, number);
        break;
    case 9:
        WRITE(text, "(%s)//%d", a, few);
        break;
    case 10:
        WRITE(text, "(%s)*%d+d4", a, few);
        break;
    case 11:
        WRITE(text, "if(d3-1,%s,%s)", a, b);
        break;
    case 12:
        WRITE(text, "pool(3,%s)dl1kl1", a);
        break;
    default:
        WRITE(text, "max(%s,%d)", a, number);
    }
}

static void compare_with_table(pushed *roll, const ndice_dist *table)
{
    nd_series found = {0}, truth = {0};
    ASSERT_OK(nd_series_init(&found, 4));
    ASSERT_OK(nd_series_init(&truth, 4));
    HOLDS(roll, nd_moments_by_pieces(&found, &roll->push, roll->root) == NDICE_OK);
    nd_series_of_rows(&truth, &table->rows, table->rows.length);
    nd_series_normalise(&truth);
    for (size_t r = 0; r <= 4; r++)
        HOLDS(roll, mpq_equal(found.of[r], truth.of[r]));

    size_t best = 0;
    for (size_t row = 1; row < table->rows.length; row++)
        best = mpz_cmp(table->rows.counts[row], table->rows.counts[best]) > 0 ? row : best;
    int64_t mode = 0;
    HOLDS(roll, nd_mode_by_pieces(&mode, &roll->push, roll->root) == NDICE_OK);
    HOLDS(roll, mode == table->rows.outcomes[best]);

    const nd_vertex *die = nd_die_by_pieces(&roll->push, roll->root, INFINITY);
    if (die != roll->root) {
        ASSERT_OK(nd_series_of_die(&found, die->die.faces, INT64_MIN, INT64_MAX));
        nd_series_normalise(&found);
        for (size_t r = 0; r <= 4; r++)
            HOLDS(roll, mpq_equal(found.of[r], truth.of[r]));
    }
    nd_series_clear(&found);
    nd_series_clear(&truth);
}

START_TEST(pieces_match_the_table)
{
    for (int done = 0; done < trials(25);) {
        pushed roll = {0};
        write_roll(roll.text, _i);
        open_roll(&roll);
        const ndice_dist *table = NULL;
        ASSERT_OK(nd_table_of(&table, &roll.push, roll.root, ND_INFINITE));
        nd_push_tally tally = {.budget = {INFINITY, 0}};
        const ndice_status status = nd_cost_pieces(&tally, &roll.push, roll.root, ND_UNROUNDED);
        HOLDS(&roll, status == NDICE_OK || (_i > 0 && status == NDICE_ERROR_NO_METHOD));
        if (status == NDICE_OK)
            compare_with_table(&roll, table);
        done += status == NDICE_OK;
        close_roll(&roll);
    }
}
END_TEST

static nd_int128 apply(int operation, int64_t a, int64_t b)
{
    return operation == 0   ? nd_floor_divide(a, b)
           : operation == 1 ? a - b
           : operation == 2 ? a > b
                            : a == b;
}

/* Far enough out that each function here has reached its limit, if it has one. */
START_TEST(hulls_of_lines_hold_their_values)
{
    static const char *const operators[] = {"//", "-", ">", "=="};
    for (int done = 0; done < trials(400); done++) {
        const int p = between(-4, 4), q = between(-9, 9), r = between(1, 4), s = between(1, 9);
        const int sign = between(0, 1) ? 1 : -1, side = between(0, 1) ? 1 : -1;
        const int operation = between(0, 3), from = between(0, 6);
        pushed roll = {0};
        WRITE(roll.text, "let(a=d2,((%d)*a+(%d))%s((%d)*(%d*abs(a)+%d)))", p, q,
              operators[operation], sign, r, s);
        open_roll(&roll);
        const nd_hull values =
            side > 0 ? nd_hull_between(from, ND_INFINITE) : nd_hull_between(-ND_INFINITE, -from);
        const nd_hull hull =
            nd_hull_given(&roll.push, roll.root->operands[1], roll.root->slot, values);
        nd_window seen = {ND_INFINITE, -ND_INFINITE};
        for (int64_t a = from; a < 200; a++) {
            const nd_int128 x = apply(operation, a * p * side + q, sign * (r * a + s));
            seen = (nd_window){ND_MIN(seen.low, x), ND_MAX(seen.high, x)};
        }
        HOLDS(&roll, hull.low <= seen.low && hull.high >= seen.high);
        HOLDS(&roll, operation != 0 || (hull.low == seen.low && hull.high == seen.high));
        close_roll(&roll);
    }
}
END_TEST

/* P(d6! >= 6k + r) = 6^-k (7 - r) / 6 for r = 1..6, so P(d6! - d6! >= t) is the sum over the last
 * face f of the second die of P(d6! >= t + f) / 6 / (1 - 1/36). */
START_TEST(the_far_tail_matches_its_series)
{
    const int t = between(30, 30000);
    pushed roll = {0};
    WRITE(roll.text, "d6!-d6!");
    if (_i == 2)
        WRITE(roll.text, "(d6!+%d)<=(d6!)", t);
    open_roll(&roll);
    mpq_t truth, term;
    mpq_inits(truth, term, NULL);
    for (int f = 1; f <= 5; f++) {
        mpq_set_ui(term, (unsigned long)(6 - (t + f - 1) % 6), 1);
        mpz_ui_pow_ui(mpq_denref(term), 6, (unsigned long)((t + f - 1) / 6));
        mpz_mul_ui(mpq_denref(term), mpq_denref(term), 35);
        mpq_canonicalize(term);
        mpq_add(truth, truth, term);
    }
    const nd_window events[] = {{t, ND_INFINITE}, {-ND_INFINITE, -t}, {1, 1}};
    nd_chance chance;
    nd_chance_init(&chance, 64);
    ASSERT_OK(nd_far_chance(&chance, &roll.push, roll.root, events[_i]));
    HOLDS(&roll, nd_chance_compare(&chance, truth) == ND_UNORDERED);
    for (int above = 0; above < 2; above++) {
        mpq_set_d(term, above ? 1 + 0x1p-50 : 1 - 0x1p-50);
        mpq_mul(term, term, truth);
        HOLDS(&roll, nd_chance_compare(&chance, term) == (above ? -1 : 1));
    }
    nd_chance_clear(&chance);
    mpq_clears(truth, term, NULL);
    close_roll(&roll);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, pieces_match_the_table, 0, 3);
    tcase_add_test(tests, hulls_of_lines_hold_their_values);
    tcase_add_loop_test(tests, the_far_tail_matches_its_series, 0, 3);
}
