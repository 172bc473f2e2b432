/* The notation of named pools, decks, conditions, loops and named distributions. */
#include <string.h>

#include "notation/trees.h"

static const struct {
    const char *text;
    const char *tree;
    const char *printed;
} readings[] = {
    {"let(a=d6, b=a, b)", "(let a@0 1d6 (let b@1 a@0 b@1))", "let(a=d6,b=a,b)"},
    {"let(p=2d6, q=p, q[1])", "(let p@0 dice 2d6 (let q@1 dice p@0 (rank q@1 1)))",
     "let(p=2d6,q=p,q[1])"},
    {"let(p=2d6, p cs6>=2)", "(let p@0 dice 2d6 (>= (pool cs==6 p@0) 2))", "let(p=2d6,p cs6>=2)"},
    {"let(p=2d6, p kh(1)!=3)", "(let p@0 dice 2d6 (!= (pool kh1 p@0) 3))", "let(p=2d6,p kh1!=3)"},
    {"2d6cs>=(1+2)", "(pool cs>=0{(+ 1 2)} (of 2 1d6))", "2d6cs>=(1+2)"},
    {"1 or not 2==3 and 4", "(or 1 (and (not (== 2 3)) 4))", "1 or not 2==3 and 4"},
    {"not-1", "(not -1)", "not -1"},
    {"let(not=d2, not-1)", "(let not@0 1d2 (+ not@0 -1))", "let(not=d2,not-1)"},
    {"let(draw=1, steps=2, draw*steps)", "(let draw@0 1 (let steps@1 2 (* draw@0 steps@1)))",
     "let(draw=1,steps=2,draw*steps)"},
    {"7*d6%4//2", "(// (% (* 7 1d6) 4) 2)", "7*d6%4//2"},
    {"d%%7", "(% 1d100 7)", "d100%7"},
    {"let(w=1, w%-3)", "(let w@0 1 (+ 1d100 -3))", "let(w=1,d100-3)"},
    {"if(1,2,3,4,5)", "(if 1 2 (if 3 4 5))", "if(1,2,3,4,5)"},
    {"if(1,2,if(3,4,5))", "(if 1 2 (if 3 4 5))", "if(1,2,if(3,4,5))"},
    {"(1,500)", "(tuple 1 500)", "(1,500)"},
    {"draw(2,d6)kh1", "(pool kh1 (draw 2 1d6))", "draw(2,d6)kh1"},
    {"largest_set(3d6)", "(set (pool (of 3 1d6)))", "largest_set(3d6)"},
    {"steps(x=0, x<1, d2-1)", "(steps (start x@0 0) (< x@0 1) (+ 1d2 -1))", "steps(x=0,x<1,d2-1)"},
    {"# é\xFF\n1 # one\r+2 #", "(+ 1 2)", "1+2"},
    {"1e6d6+2.5E3-120e-1", "(+ 1000000d6 2500 -12)", "1000000d6+2500-12"},
    {"d{-1e+2..1e2}", "1d[-100 100 1]", "d{-100..100}"},
    {"binom(5e8,1e-1)", "500000000d[0 0 9][1 1 1]", "binom(500000000,1/10)"},
    {"binom(2,001/3)", "2d[0 0 2][1 1 1]", "binom(2,1/3)"},
    {"binom(1+1,1/3)", "(binom 0d[0 0 2][1 1 1] (+ 1 1))", "binom(1+1,1/3)"},
    {"d{0:1/2,1:(1+2)}", "(of 1 (faces (:1 0) (:2{(+ 1 2)} 1)))", "d{0:1/2,1:(1+2)}"},
};

START_TEST(text_reads_as_its_tree_and_prints_back)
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
    const char *cause;
} faults[] = {
    {"6#4d6", 1, "found '#'"},
    {"1 # é\n+", 8, "the text ends"},
    {"let(p=d6+1, p[1])", 12, "holds a number"},
    {"let(p=sum(2d6), p kh1)", 16, "holds a number"},
    {"let(p=4d6cs6, q=p, largest_set(q))", 31, "no dice to look at"},
    {"while(x=2d6, x[1]<3, x, x)", 13, "holds a number"},
    {"let(p=4d6, p!)", 12, "already rolled"},
    {"let(p=4d6, p ro1)", 13, "already rolled"},
    {"let(p=4d6, p cs>5)", 15, "p cs>=5 or p cs>=6"},
    {"let(p=4d6, p kh2[1])", 16, "only a bare name"},
    {"4d6[1]", 3, "only a bare name"},
    {"let(p=4d6, p[d2])", 13, "an index cannot hold dice"},
    {"4d6kh(d2)", 5, "cannot hold dice"},
    {"largest_set(2d6+1)", 12, "no dice to look at"},
    {"draw(2,2d6)", 7, "one unmodified die"},
    {"draw(2,d6ro1)", 7, "one unmodified die"},
    {"draw(d2,d6)", 5, "cannot hold dice"},
    {"[draw(2,d6),d4]!", 15, "drawn cards"},
    {"(1,2)+3", 0, "one number is needed"},
    {"((1,2),3)", 1, "one number is needed"},
    {"let(a=(1,2),a)", 6, "one number is needed"},
    {"sum((1,2))", 4, "one number is needed"},
    {"sum(i=1..2,(i,i))", 11, "one number is needed"},
    {"if((1,2),3,4)", 3, "one number is needed"},
    {"if(1,(1,2),3)", 11, "as many results"},
    {"while(a=1,b=1,a>0,a-1,a)", 18, "gives 1 for 2"},
    {"steps(a=1,d2==1,a)", 10, "cannot hold dice"},
    {"steps(a=1,a>0,given(a,0))", 14, "inside while"},
    {"pool(2,given(1,d6))ro1", 19, "under a reroll"},
    {"explode(given(1,d6),2)", 0, "under a reroll"},
    {"d(given(1,6))", 1, "sides"},
    {"1+not 2", 2, "(not A)"},
    {"d2==1 && d2==1", 6, "write and"},
    {"d2||d2", 2, "write or"},
    {"15e-1", 0, "whole number"},
    {"nbinom(0,1/2)", 7, "at least 1"},
    {"nbinom(1,0)", 9, "no success"},
    {"hypergeom(9,d4,2)", 12, "cannot hold dice"},
    {"poisson(3)", 0, "not fractions"},
};

START_TEST(a_fault_has_its_cause_and_its_place)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = NULL;
    ck_assert_int_eq(ndice_expr_parse(&expr, faults[_i].text, ctx), NDICE_ERROR_INPUT);
    ck_assert_msg(strstr(ndice_ctx_error(ctx), faults[_i].cause) &&
                      ndice_ctx_error_offset(ctx) == faults[_i].offset,
                  "%s: at %zu, %s", faults[_i].text, ndice_ctx_error_offset(ctx),
                  ndice_ctx_error(ctx));
    ndice_ctx_free(ctx);
}
END_TEST

/* Each repeats its middle, with %d as the count so far, until it is past a limit. */
static const char *const chains[][3] = {
    {"let(", "a%d=1,", "1)"}, {"if(", "%d,1,", "1)"}, {"steps(", "a%d=1,", "0,1)"},
    {"", "not ", "1"},        {"", "%d and ", "1"},   {"1e", "%d", ""},
};

START_TEST(a_long_chain_is_refused)
{
    ndice_buffer text = {0};
    nd_buffer_add_text(&text, chains[_i][0]);
    for (int i = 0; i < 100000; i++)
        nd_buffer_add_format(&text, chains[_i][1], i);
    nd_buffer_add_text(&text, chains[_i][2]);
    ndice_expr *expr = NULL;
    ck_assert_int_eq(ndice_expr_parse(&expr, text.text, NULL), NDICE_ERROR_LIMIT);
    nd_buffer_release(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_reads_as_its_tree_and_prints_back, 0, ND_LENGTH(readings));
    tcase_add_loop_test(tests, a_fault_has_its_cause_and_its_place, 0, ND_LENGTH(faults));
    tcase_add_loop_test(tests, a_long_chain_is_refused, 0, ND_LENGTH(chains));
}
