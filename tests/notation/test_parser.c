#include <string.h>

#include "base/buffer.h"
#include "base/integers.h"
#include "notation/trees.h"
#include "support/harness.h"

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
    {"4D6 KH 3", "(pool kh3 (of 4 1d6))", "4d6kh3"},
    {"3d20dhdl", "(pool dh1 dl1 (of 3 1d20))", "3d20dh1dl1"},
    {"2dFkl", "(pool kl1 (of 2 1d[-1 1 1]))", "2dFkl1"},
    {"2d6ro≤2", "(of 2 (ro<=2 1d6))", "2d6ro<=2"},
    {"dFrr-1", "(of 1 (rr==-1 1d[-1 1 1]))", "dFrr==-1"},
    {"3d6!-1", "(+ (of 3 (! 1d6)) -1)", "3d6!-1"},
    {"d6!==3", "(of 1 (!==3 1d6))", "d6!3"},
    {"d6!!==3", "(of 1 (!!==3 1d6))", "d6!!3"},
    {"6d10ro1!!>=9kh3cs>=8", "(pool kh3 cs>=8 (of 6 (!!>=9 (ro==1 1d10))))",
     "6d10ro1!!>=9kh3cs>=8"},
    {"7d10!cs10", "(pool cs==10 (of 7 (! 1d10)))", "7d10!cs10"},
    {"explode(2d6,2)", "(explode2 2d6)", "explode(2d6,2)"},
    {"pool(3,d6)", "(of 3 1d6)", "pool(3,d6)"},
    {"pool(2,3d6)ro3", "(of 2 (ro==3 3d6))", "pool(2,3d6)ro3"},
    {"pool(2,3d6!)kh", "(pool kh1 (of 2 (of 3 (! 1d6))))", "pool(2,3d6!)kh1"},
    {"(d4)d6", "((of) 1d4 1d6)", "(d4)d6"},
    {"[(d4)d6]kh1", "(pool kh1 ((of) 1d4 1d6))", "(d4)d6kh1"},
    {"[2d6,d8]kh2", "(pool kh2 (of 2 1d6) (of 1 1d8))", "[2d6,d8]kh2"},
    {"[(2d6),3,pool(2,d4+1)]", "(pool (of 1 2d6) (of 1 3) (of 2 (+ 1d4 1)))",
     "[sum(2d6),3,pool(2,d4+1)]"},
    {"[2d6kh1,d8]", "(pool (of 1 (pool kh1 (of 2 1d6))) (of 1 1d8))", "[2d6kh1,d8]"},
    {"[2d6ro1,d8]!!", "(pool (of 2 (!! (ro==1 1d6))) (of 1 (!! 1d8)))", "[2d6ro1!!,d8!!]"},
    {"[2d6ro1]ro2", "(pool (of 2 (ro==2 (of 1 (ro==1 1d6)))))", "[pool(2,d6ro1)ro2]"},
    {"max(1,500,min(d6),abs(-d4))", "(max 1 500 (min 1d6) (abs (- 1d4)))",
     "max(1,500,min(d6),abs(-d4))"},
    {"d6*d8//2*3", "(* (// (* 1d6 1d8) 2) 3)", "d6*d8//2*3"},
    {"d20+5>=15", "(>= (+ 1d20 5) 15)", "d20+5>=15"},
    {"d20>=15", "(>= 1d20 15)", "d20>=15"},
    {"d20>d12", "(> 1d20 1d12)", "d20>d12"},
    {"sum(d20)>15", "(> 1d20 15)", "(d20)>15"},
    {"(d6)!=3", "(!= 1d6 3)", "(d6)!=3"},
    {"d6!=2d6", "(!= 1d6 2d6)", "(d6)!=2d6"},
    {"(9d4)>(6d6)", "(> 9d4 6d6)", "sum(9d4)>6d6"},
    {"1+(d6!)>=5", "(>= (+ 1 (of 1 (! 1d6))) 5)", "(1+d6!)>=5"},
    {"2d20kh>=15", "(>= (pool kh1 (of 2 1d20)) 15)", "sum(2d20kh1)>=15"},
    {"5d6cs6>1", "(> (pool cs==6 (of 5 1d6)) 1)", "sum(5d6cs6)>1"},
    {"if(1<2,3,d4)", "(if (< 1 2) 3 1d4)", "if(1<2,3,d4)"},
    {"LET(Dmg_2=d6, dMG_2)", "(let dmg_2@0 1d6 dmg_2@0)", "let(dmg_2=d6,dmg_2)"},
    {"let(r=let(r=1,r),let(k=r,k))", "(let r@0 (let r@0 1 r@0) (let k@1 r@0 k@1))",
     "let(r=let(r=1,r),let(k=r,k))"},
    {"let(w=w6,w*w 4+w(w))", "(let w@0 1d6 (+ (* w@0 1d4) (of 1 (d w@0))))", "let(w=d6,w*d4+d(w))"},
    {"let(d20roll=1,d20roll)", "(let d20roll@0 1 d20roll@0)", "let(d20roll=1,d20roll)"},
    {"sum(i=1..9,(i)d(i))", "(sum i@0 1 9 ((of) i@0 (d i@0)))", "sum(i=1..9,(i)d(i))"},
    {"let(x=2,3d{-x..x:1/2,2*x,0:0})",
     "(let x@0 2 (of 3 (faces (:1 (- x@0) x@0) (:2 (* 2 x@0)) (:0 0))))",
     "let(x=2,3d{-x..x,2*x:2,0:0})"},
    {"d{1,(2)}", "(of 1 (faces (:1 1) (:1 2)))", "d{(1),2}"},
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
    {"d6\x1B", 2, "U+001B"},
    {"d6\xE2\x88", 2, "0xE2"},
    {"d\xC0\xB6", 1, "0xC0"},
    {"dog", 0, "'dog'"},
    {"1.5*d6", 1, "whole number"},
    {"d0", 1, "at least one side"},
    {"d{}", 1, "at least one face"},
    {"d{1,}", 4, "a face"},
    {"d{3..1}", 2, "write 1..3"},
    {"d{1:-1}", 4, "negative"},
    {"d{1:0,2:0}", 1, "every weight is 0"},
    {"d{1:1/0}", 6, "denominator"},
    {"binom(5,1.5)", 8, "from 0 to 1"},
    {"binom(5,-0.5)", 8, "from 0 to 1"},
    {"1≤d6≤3", 6, "do not chain"},
    {"(4d6)kh3", 5, "must follow dice"},
    {"binom(4,0.5)kh3", 12, "must follow dice"},
    {"4d6kh3ro1", 6, "in this order"},
    {"d6ro1ro2", 5, "in this order"},
    {"d6! !", 4, "in this order"},
    {"4d6cs6kh1", 6, "in this order"},
    {"d6ro", 4, "a condition"},
    {"d6ro!=1", 4, "a condition"},
    {"d6!>=d8", 5, "in brackets"},
    {"[d6!,d8]ro1", 8, "'!!'"},
    {"[]", 1, "dice or a number"},
    {"[d6", 3, "']'"},
    {"d6]", 2, "closes no bracket"},
    {"[(d4)d6,d8]", 1, "cannot hold dice"},
    {"[d8,pool(d4,d6)]", 4, "cannot hold dice"},
    {"d{0,d6}", 4, "cannot hold dice"},
    {"sum(i=1..d6,i)", 9, "cannot hold dice"},
    {"sum(i=1,i)", 7, "'..'"},
    {"sum(d6,d8)", 6, "')'"},
    {"max", 3, "'('"},
    {"max()", 4, "dice or a number"},
    {"abs(1,2)", 5, "')'"},
    {"if(1,2)", 6, "','"},
    {"explode(d6,-1)", 11, "0 or more"},
    {"let(r=d6,s)", 9, "'s' is unknown"},
    {"let(r=r,1)", 6, "'r' is unknown"},
    {"let(r=d6,r)+r", 12, "'r' is unknown"},
    {"sum(i=1..i,1)", 9, "'i' is unknown"},
    {"let(n=2,nd6)", 8, "goes in brackets"},
    {"let(r=d6,sum(R=1..2,r))", 13, "already in use"},
    {"let(d=1,2)", 4, "read as dice"},
    {"let(D6=1,2)", 4, "read as dice"},
    {"let(df=1,2)", 4, "read as dice"},
    {"let(w6=1,2)", 4, "read as dice"},
    {"let(d20kh1=1,2)", 4, "read as dice"},
    {"let(max=1,2)", 4, "a function"},
    {"let(f64=1,2)", 4, "a function"},
    {"let(1=1,2)", 4, "a name"},
    {"let(i=1,d{i:0,2:0})", 9, "every weight is 0"},
    {"let(i=1,d{i:-1})", 12, "negative"},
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
    {"", "d6", "//1", 201, NDICE_ERROR_LIMIT},
    {"abs(", "d6", ")", 200, NDICE_OK},
    {"abs(", "d6", ")", 201, NDICE_ERROR_LIMIT},
    {"abs(-", "d6", ")", 101, NDICE_ERROR_LIMIT},
    {"let(r=", "d6", ",r)", 200, NDICE_OK},
    {"let(r=", "d6", ",r)", 201, NDICE_ERROR_LIMIT},
    {"(", "d6", ")d6", 200, NDICE_OK},
    {"[", "d6", "]", 100, NDICE_OK},
    {"[", "d6", "]", 101, NDICE_ERROR_LIMIT},
    {"pool(1,", "d6", ")ro1!!kh1", 50, NDICE_OK},
    {"pool(1,", "d6", ")ro1!!kh1", 51, NDICE_ERROR_LIMIT},
    {"[", "", "", 50000, NDICE_ERROR_LIMIT},
    {"d{", "", "", 50000, NDICE_ERROR_LIMIT},
    {"d(", "", "", 50000, NDICE_ERROR_LIMIT},
    {"", "d6", "kh", 50000, NDICE_OK},
    {"d{(0):1e-999999,1}+", "1", "", 5000, NDICE_ERROR_LIMIT},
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

START_TEST(long_flat_lists_are_not_nested)
{
    static const char *const ends[][2] = {{"max(", "1)"}, {"[", "1]ro1kh1"}, {"d{", "1}"}};
    ndice_buffer text = {0};
    nd_buffer_add_text(&text, ends[_i][0]);
    for (int i = 0; i < 50000; i++)
        nd_buffer_add_text(&text, "2*3,");
    nd_buffer_add_text(&text, ends[_i][1]);
    ndice_expr_free(parse(text.text));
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

START_TEST(messages_about_any_text_are_printable)
{
    static const char *const pieces[] = {
        "d",  "6", "0", "{",      "}", ":",  "..", ",",  "(",  ")",    "-",    "*",
        "/",  "x", "k", "binom(", "e", "f",  "≥",  "６", "\n", "\x1B", "\xE2", "\x85",
        "d6", "!", "=", "<",      "r", "ro", "kh", "[",  "]",  "let(", ",000"};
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
    ck_assert(left->root->has_dice);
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

START_TEST(a_comparison_is_added_whole)
{
    ndice_expr *hit = parse("d20>=11");
    ndice_expr *both = NULL;
    ASSERT_OK(ndice_expr_add(&both, hit, hit, NULL));
    assert_prints(both, "(d20>=11)+(d20>=11)");
    ndice_expr_free(both);
    ASSERT_OK(ndice_expr_subtract(&both, hit, hit, NULL));
    assert_prints(both, "(d20>=11)-(d20>=11)");
    ndice_expr_free(both);
    ndice_expr_free(hit);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_gives_its_tree_and_prints_back, 0, ND_LENGTH(readings));
    tcase_add_loop_test(tests, a_fault_names_its_cause_and_place, 0, ND_LENGTH(faults));
    tcase_add_loop_test(tests, limits_hold_exactly, 0, ND_LENGTH(sizes));
    tcase_add_loop_test(tests, long_flat_lists_are_not_nested, 0, 3);
    tcase_add_loop_test(tests, one_long_weight_cannot_spread_to_many_faces, 0, 2);
    tcase_add_test(tests, messages_about_any_text_are_printable);
    tcase_add_test(tests, expressions_are_built_without_text);
    tcase_add_test(tests, a_comparison_is_added_whole);
}
