#include <string.h>

#include "base/buffer.h"
#include "base/integers.h"
#include "notation/tree.h"
#include "support/harness.h"

/* A tree in prefix form, with each die as its runs. */
static void describe(ndice_buffer *out, const nd_node *node)
{
    char text[256];
    if (node->kind == ND_NODE_CONSTANT) {
        nd_buffer_add_integer(out, node->constant);
    } else if (node->kind == ND_NODE_DICE) {
        gmp_snprintf(text, sizeof text, node->dice.faces ? "%ldd" : "%ldd%ld", node->dice.count,
                     node->dice.sides);
        nd_buffer_add_text(out, text);
        for (size_t i = 0; node->dice.faces && i < node->dice.faces->die.run_count; i++) {
            const nd_run *run = &node->dice.faces->die.runs[i];
            gmp_snprintf(text, sizeof text, "[%ld %ld %Zd]", run->first, run->last, run->weight);
            nd_buffer_add_text(out, text);
        }
    } else {
        nd_buffer_add_text(out, node->kind == ND_NODE_SUM      ? "(+"
                                : node->kind == ND_NODE_NEGATE ? "(-"
                                                               : "(*");
        for (const nd_node *child = node->child; child; child = child->next) {
            nd_buffer_add_text(out, " ");
            describe(out, child);
        }
        nd_buffer_add_text(out, ")");
    }
}

static ndice_expr *parse(const char *text)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = NULL;
    const ndice_status status = ndice_expr_parse(&expr, text, ctx);
    ck_assert_msg(status == NDICE_OK, "%.200s: %s", text, ndice_ctx_error(ctx));
    ndice_ctx_free(ctx);
    return expr;
}

static void assert_tree(const ndice_expr *expr, const char *expected)
{
    ndice_buffer tree = {0};
    describe(&tree, expr->root);
    ck_assert_str_eq(tree.text, expected);
    nd_buffer_release(&tree);
}

static void assert_prints(const ndice_expr *expr, const char *expected)
{
    char *text = NULL;
    ASSERT_OK(ndice_format_expr(&text, expr));
    ck_assert_str_eq(text, expected);
    ndice_text_free(text);
}

static const struct {
    const char *text;
    const char *tree;
    const char *printed;
} readings[] = {
    {"7", "7", "7"},
    {" 3 D 6 ", "3d6", "3d6"},
    {"3W6+0d%", "(+ 3d6 0d100)", "3d6+0d100"},
    {"1_000_000d6", "1000000d6", "1000000d6"},
    {"4dF", "4d[-1 1 1]", "4dF"},
    {"2d6+d8-d4-3", "(+ 2d6 1d8 (- 1d4) -3)", "2d6+d8-d4-3"},
    {"-d6*2-3*(d4+1)", "(+ (* (- 1d6) 2) (- (* 3 (+ 1d4 1))))", "-d6*2-3*(d4+1)"},
    {"2*3*((d6))", "(* (* 2 3) 1d6)", "2*3*d6"},
    {"d4611686018427387904", "1d4611686018427387904", "d4611686018427387904"},
    {"d{1,2,2,3,3,4}", "1d[1 1 1][2 3 2][4 4 1]", "d{1,2..3:2,4}"},
    {"d{ -2 .. +2 , 9:0 }", "1d[-2 2 1]", "d{-2..2}"},
    {"d{0:0.7,1..3:1/10}", "1d[0 0 7][1 3 1]", "d{0:7,1..3}"},
    {"d{0:2,1:4}", "1d[0 0 2][1 1 4]", "d{0:2,1:4}"},
    {"d{1:1/2,1:1/2,5:1/3}", "1d[1 1 6][5 5 2]", "d{1:6,5:2}"},
    {"binom(1000,0.3)", "1000d[0 0 7][1 1 3]", "binom(1000,3/10)"},
    {"binom(3,0x1p-1)", "3d[0 1 1]", "binom(3,1/2)"},
    {"binom(3,0)+binom(3,1)", "(+ 3d[0 0 1] 3d[1 1 1])", "binom(3,0)+binom(3,1)"},
    {"binom(2,f32(0.1))", "2d[0 0 120795955][1 1 13421773]", "binom(2,13421773/134217728)"},
    {"１２Ｄ６＋ｄ｛０：０．５｝", "(+ 12d6 1d[0 0 1])", "12d6+d{0}"},
    {"\uFEFF2\u00A0×\u2009d6\r\n− 1\r\n", "(+ (* 2 1d6) -1)", "2*d6-1"},
};

START_TEST(text_gives_its_tree_and_prints_back)
{
    ndice_expr *expr = parse(readings[_i].text);
    assert_tree(expr, readings[_i].tree);
    assert_prints(expr, readings[_i].printed);
    ndice_expr_free(expr);
}
END_TEST

static const struct {
    const char *text;
    size_t offset;
    const char *message;
} faults[] = {
    {"", 0, "the text ends"},
    {"3d", 2, "sides"},
    {"1 2d6", 2, "expected an operator"},
    {"d6 d", 3, "'+' missing"},
    {"d6+\r\n  ?", 7, "line 2, character 3"},
    {"３ｄ６+?", 10, "character 5"},
    {"(d6", 3, "')'"},
    {"d6)", 2, "closes no bracket"},
    {"d6²", 2, "U+00B2"},
    {"d6≥3", 2, "'>='"},
    {"d6\x1B", 2, "U+001B"},
    {"d6\xE2\x88", 2, "0xE2"},
    {"d\xC0\xB6", 1, "0xC0"},
    {"dog", 0, "'dog'"},
    {"1.5*d6", 1, "whole number"},
    {"d6*(1+d6)", 2, "only by a number"},
    {"d6/2", 2, "write d6//2"},
    {"1+d6 x 10", 5, "write d6*10"},
    {"3k6", 1, "write 3d6"},
    {"4d6k3", 3, "write 4d6kh3"},
    {"1,000,000d6", 1, "write 1000000d6"},
    {"4d6d1", 3, "write 4d6dl1"},
    {"d0", 1, "at least one side"},
    {"d{}", 1, "at least one face"},
    {"d{1,}", 4, "a face"},
    {"d{3..1}", 2, "write 1..3"},
    {"d{1:-1}", 4, "negative"},
    {"d{1:0,2:0}", 1, "every weight is 0"},
    {"d{1:1/0}", 6, "denominator"},
    {"binom(5,1.5)", 8, "from 0 to 1"},
    {"binom(5,-0.5)", 8, "from 0 to 1"},
};

START_TEST(a_fault_names_its_cause_and_place)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = NULL;
    ck_assert_int_eq(ndice_expr_parse(&expr, faults[_i].text, ctx), NDICE_ERROR_INPUT);
    ck_assert_ptr_null(expr);
    ck_assert_msg(strstr(ndice_ctx_error(ctx), faults[_i].message), "%s", ndice_ctx_error(ctx));
    ck_assert_uint_eq(ndice_ctx_error_offset(ctx), faults[_i].offset);
    ndice_ctx_free(ctx);
}
END_TEST

/* `count` openings, the middle, then `count` closings. */
static const struct {
    const char *opening;
    const char *middle;
    const char *closing;
    size_t count;
    ndice_status status;
} sizes[] = {
    {"(", "d6", ")", 200, NDICE_OK},
    {"1-2*(", "d6", ")", 200, NDICE_OK},
    {"(", "d6", ")", 201, NDICE_ERROR_LIMIT},
    {"(", "", "", 50000, NDICE_ERROR_LIMIT},
    {"-", "d6", "", 200, NDICE_OK},
    {"-", "d6", "", 201, NDICE_ERROR_LIMIT},
    {"--(", "d6", ")", 101, NDICE_ERROR_LIMIT},
    {"", "d6", "*1", 200, NDICE_OK},
    {"", "d6", "*1", 201, NDICE_ERROR_LIMIT},
    {"(", "d6", "*1*1)", 101, NDICE_ERROR_LIMIT},
    {"(d6)-", "1", "", 50000, NDICE_OK},
    {" ", "d6", "", NDICE_MAX_TEXT_BYTES - 2, NDICE_OK},
    {" ", "d6", "", NDICE_MAX_TEXT_BYTES - 1, NDICE_ERROR_LIMIT},
    {"", "4611686018427387905", "", 0, NDICE_ERROR_LIMIT},
    {"9", "d6", "", 100, NDICE_ERROR_LIMIT},
    {"", "d{0:1e-999999999999}", "", 0, NDICE_ERROR_LIMIT},
    {"d{0:1e-999999,1}+", "1", "", 5000, NDICE_ERROR_LIMIT},
    {"binom(1,0x1p-30000000)+", "1", "", 5000, NDICE_ERROR_LIMIT},
};

START_TEST(limits_hold_exactly)
{
    ndice_buffer text = {0};
    for (size_t i = 0; i < sizes[_i].count; i++)
        nd_buffer_add_text(&text, sizes[_i].opening);
    nd_buffer_add_text(&text, sizes[_i].middle);
    for (size_t i = 0; i < sizes[_i].count; i++)
        nd_buffer_add_text(&text, sizes[_i].closing);
    ndice_expr *expr = NULL;
    ck_assert_int_eq(ndice_expr_parse(&expr, text.text, NULL), sizes[_i].status);
    ndice_expr_free(expr);
    nd_buffer_release(&text);
}
END_TEST

START_TEST(one_long_weight_cannot_spread_to_many_faces)
{
    static const char *const starts[] = {"d{0:1e-999999", "d{0..999999:1e999999"};
    ndice_buffer text = {0};
    nd_buffer_add_text(&text, starts[_i]);
    for (int face = 2; face < 100000; face += 2) {
        nd_buffer_add_text(&text, ",");
        nd_buffer_add_integer(&text, face);
    }
    nd_buffer_add_text(&text, "}");
    ndice_expr *expr = NULL;
    ck_assert_int_eq(ndice_expr_parse(&expr, text.text, NULL), NDICE_ERROR_LIMIT);
    nd_buffer_release(&text);
}
END_TEST

#define ANY_OF(array) (array)[random_bits() % ND_LENGTH(array)]

static void add_random_text(ndice_buffer *out, int depth, bool dice)
{
    static const char *const constants[] = {"0", "1", "12"};
    static const char *const rolls[] = {"d6", "2dF", "d{-3..4:1/6,2:0.1}", "binom(4,2/6)"};
    const int64_t shape = depth == 0 ? 0 : random_between(0, 4);
    if (shape == 0) {
        nd_buffer_add_text(out, dice ? ANY_OF(rolls) : ANY_OF(constants));
        return;
    }
    const bool dice_on_left = random_bits() % 2;
    nd_buffer_add_text(out, shape == 1 ? "-(" : "(");
    add_random_text(out, depth - 1, dice && (shape != 2 || dice_on_left));
    if (shape > 1) {
        nd_buffer_add_text(out, shape == 2 ? ")*(" : shape == 3 ? "+" : "-");
        add_random_text(out, depth - 1, dice && (shape != 2 || !dice_on_left));
    }
    nd_buffer_add_text(out, ")");
}

START_TEST(printed_text_parses_to_the_same_tree)
{
    for (int trial = 0; trial < trials(2000); trial++) {
        ndice_buffer text = {0};
        ndice_buffer tree = {0};
        add_random_text(&text, 5, true);
        ndice_expr *expr = parse(text.text);
        describe(&tree, expr->root);
        char *printed = NULL;
        ASSERT_OK(ndice_format_expr(&printed, expr));
        ndice_expr *again = parse(printed);
        assert_tree(again, tree.text);
        ndice_expr_free(again);
        ndice_expr_free(expr);
        ndice_text_free(printed);
        nd_buffer_release(&tree);
        nd_buffer_release(&text);
    }
}
END_TEST

START_TEST(messages_about_any_text_are_printable)
{
    static const char *const pieces[] = {"d", "6", "0", "{",  "}",  ":",    "..",   ",",
                                         "(", ")", "-", "*",  "/",  "x",    "k",    "binom(",
                                         "e", "f", "≥", "６", "\n", "\x1B", "\xE2", "\x85"};
    ndice_ctx *ctx = ndice_ctx_new();
    for (int trial = 0; trial < trials(20000); trial++) {
        ndice_buffer text = {0};
        for (int64_t i = random_between(1, 8); i > 0; i--)
            nd_buffer_add_text(&text, ANY_OF(pieces));
        ndice_expr *expr = NULL;
        if (ndice_expr_parse(&expr, text.text, ctx) != NDICE_OK) {
            const char *c = ndice_ctx_error(ctx);
            while (*c >= ' ' && *c <= '~')
                c++;
            ck_assert(*c == '\0' && ndice_ctx_error_offset(ctx) <= text.length);
        }
        ndice_expr_free(expr);
        nd_buffer_release(&text);
    }
    ndice_ctx_free(ctx);
}
END_TEST

START_TEST(expressions_are_built_without_text)
{
    const int64_t faces[] = {5, -1, 5};
    mpz_t weights[3];
    for (size_t i = 0; i < 3; i++)
        mpz_init_set_ui(weights[i], i + 1);
    ndice_expr *left = NULL;
    ndice_expr *right = parse("-d4+1");
    ndice_expr *both = NULL;
    ASSERT_OK(ndice_expr_from_weights(&left, 2, faces, weights, 3, NULL));
    ASSERT_OK(ndice_expr_add(&both, left, right, NULL));
    assert_prints(both, "2d{-1:2,5:4}-d4+1");
    ndice_expr_free(both);
    ASSERT_OK(ndice_expr_subtract(&both, left, right, NULL));
    ndice_expr_free(left);
    ndice_expr_free(right);
    assert_prints(both, "2d{-1:2,5:4}-(-d4+1)");
    ndice_expr_free(both);

    ck_assert_int_eq(ndice_expr_from_weights(&left, UINT64_MAX, faces, weights, 3, NULL),
                     NDICE_ERROR_LIMIT);
    for (long weight = -1; weight <= 0; weight++) {
        mpz_set_si(weights[0], weight);
        ck_assert_int_eq(ndice_expr_from_weights(&left, 2, faces, weights, 1, NULL),
                         NDICE_ERROR_INPUT);
        ck_assert_ptr_null(left);
    }
    mpz_clears(weights[0], weights[1], weights[2], NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_gives_its_tree_and_prints_back, 0, ND_LENGTH(readings));
    tcase_add_loop_test(tests, a_fault_names_its_cause_and_place, 0, ND_LENGTH(faults));
    tcase_add_loop_test(tests, limits_hold_exactly, 0, ND_LENGTH(sizes));
    tcase_add_loop_test(tests, one_long_weight_cannot_spread_to_many_faces, 0, 2);
    tcase_add_test(tests, printed_text_parses_to_the_same_tree);
    tcase_add_test(tests, messages_about_any_text_are_printable);
    tcase_add_test(tests, expressions_are_built_without_text);
}
