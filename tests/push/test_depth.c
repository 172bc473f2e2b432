/* One attempt at the proved reach meets the need, with a table that is within its bound. */
#include "base/buffer.h"
#include "number/reduce.h"
#include "plan/query.h"
#include "plan/roll.h"
#include "push/depth.h"
#include "support/harness.h"

static const double MOST_NS = 2e7;

/* In a pattern, # is a small number and @ an expression. */
static void add_expression(ndice_buffer *out, int depth)
{
    static const char *const dice[] = {"d#!",
                                       "#d#!",
                                       "#d#",
                                       "#",
                                       "9d#!!kh#",
                                       "9d#!!kl#",
                                       "(d#!)d#",
                                       "(d#!)d#!",
                                       "#d9!cs>=#",
                                       "9d#!!kh3cs>=2",
                                       "#d9!>=#",
                                       "nbinom(#,0.6)",
                                       "d{-#,0,#}!",
                                       "d{-#..#}",
                                       "#d{1:#,2,9:#}!",
                                       "steps(h=#,h>0,h-d#+1)"};
    static const char *const operations[] = {"@+@",
                                             "@-#*#",
                                             "@*@",
                                             "@*#",
                                             "@//#",
                                             "@//d#",
                                             "@>=@",
                                             "@==#*#",
                                             "abs(@-#*#)",
                                             "max(@,@)",
                                             "max(@,#*#)",
                                             "min(@,@)",
                                             "min(@,#*#)",
                                             "if(@,@,@)",
                                             "pool(#,@)",
                                             "[@,@,@]kh2",
                                             "pool(1,@)ro>9",
                                             "let(a=@,a+min(a,#)*@)",
                                             "let(a=@,if(a>#*#,a//2,@))"};
    const char *pattern = depth == 0 ? dice[random_bits() % ND_LENGTH(dice)]
                                     : operations[random_bits() % ND_LENGTH(operations)];
    nd_buffer_add_text(out, "(");
    for (; *pattern; pattern++) {
        if (*pattern == '#')
            nd_buffer_add_integer(out, random_between(2, 9));
        else if (*pattern == '@')
            add_expression(out, (int)random_between(0, depth - 1));
        else
            nd_buffer_add(out, pattern, 1);
    }
    nd_buffer_add_text(out, ")");
}

static void assert_enough(const ndice_dist *table, nd_need need, const nd_bound *bound,
                          const char *text)
{
    ck_assert_msg((double)table->rows.length <= bound->rows + 1.01 &&
                      nd_log2(table->total) <= bound->bits + 0.01,
                  "%s is past its bound", text);
    ck_assert_msg(nd_dist_unknown_from(table) > need.exact_through, "%s falls short", text);
    mpz_srcptr left = table->rows.counts[table->rows.length - 1];
    ck_assert_msg(!table->is_open || !need.remainder ||
                      nd_compare_ratio(left, table->total, need.remainder) < 0,
                  "%s leaves too much", text);
}

/* Returns whether it had a depth to check. */
static bool check_depth(ndice_roll *roll, const ndice_query *query, const char *text,
                        ndice_ctx *ctx)
{
    nd_progress progress = nd_roll_meter(roll, ctx);
    ASSERT_OK(nd_roll_survey_loops(roll, query, &progress));
    nd_push *push = nd_roll_push(roll, &progress);
    nd_evaluator *evaluator = push->evaluator;
    const nd_vertex *root = evaluator->graph.root;
    nd_default_remainder storage;
    const nd_need need = nd_query_need(query, &storage);
    const nd_depth depth = nd_depth_for_need(push, root, need);
    if (!root->has_endless || isinf(depth.reach))
        return false;
    evaluator->reach = (int64_t)depth.reach;
    const nd_bound bound = nd_bound_of(root, evaluator);
    if (bound.cost.nanoseconds > MOST_NS)
        return false;
    ndice_dist table;
    nd_dist_init(&table);
    const ndice_status status = nd_evaluate_own(&table, root, evaluator);
    ck_assert_msg(status == NDICE_OK || status == NDICE_ERROR_INPUT, "%s: %s", text,
                  ndice_ctx_error(ctx));
    if (status == NDICE_OK)
        assert_enough(&table, need, &bound, text);
    nd_dist_clear(&table);
    return status == NDICE_OK;
}

START_TEST(the_proved_reach_is_enough)
{
    ndice_ctx *ctx = ndice_ctx_new();
    const int count = trials(400);
    int checked = 0;
    for (int i = 0; i < count; i++) {
        ndice_buffer text = {0};
        ndice_expr *expr = NULL;
        ndice_roll *roll = NULL;
        ndice_query query = nd_default_query;
        add_expression(&text, i % 4);
        if (random_bits() % 3 != 0)
            ndice_query_set_event(&query, INT64_MIN, random_between(-10, 200));
        if (ndice_expr_parse(&expr, text.text, ctx) == NDICE_OK &&
            ndice_roll_new(&roll, expr, ctx) == NDICE_OK)
            checked += check_depth(roll, &query, text.text, ctx);
        ndice_roll_free(roll);
        ndice_expr_free(expr);
        nd_buffer_release(&text);
    }
    ck_assert_int_gt(checked, count / 3);
    ndice_ctx_free(ctx);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_proved_reach_is_enough);
}
