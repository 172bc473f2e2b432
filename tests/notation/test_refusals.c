#include <stdio.h>
#include <string.h>

#include "notation/trees.h"

static const struct {
    const char *text;
    size_t offset;
    const char *rewrites[3];
} refusals[] = {
    {"2d6ro<2", 5, {"2d6ro<=2", "2d6ro<=1"}},
    {"d6!>4", 3, {"d6!>=4", "d6!>=5"}},
    {"5d10cs>7", 6, {"5d10cs>=7", "5d10cs>=8"}},
    {"d20>15", 3, {"d20>=15", "d20>=16"}},
    {"if(dF < -1,1,2)", 6, {"df<=-1", "df<=-2"}},
    {"2d20kh>15", 6, {"2d20kh>=15", "2d20kh>=16"}},
    {"d6r1", 2, {"d6rr1", "d6ro1"}},
    {"d6r", 2, {"d6rr1", "d6ro1"}},
    {"1+2d6r<3", 5, {"2d6rr<=3", "2d6ro<=2"}},
    {"10d10>=8", 5, {"10d10cs>=8", "sum(10d10)>=8"}},
    {"３ｄ６≥５", 9, {"3d6cs>=5", "sum(3d6)>=5"}},
    {"3d6==6", 3, {"3d6cs6", "sum(3d6)==6"}},
    {"5d10>7", 4, {"5d10cs>=7", "5d10cs>=8", "sum(5d10)>7"}},
    {"9d4>6d6", 3, {"sum(9d4)>6d6"}},
    {"4d6kh3>=15", 6, {"4d6kh3cs>=15", "sum(4d6kh3)>=15"}},
    {"4d6dl1!=9", 6, {"sum(4d6dl1)!=9"}},
    {"(d4)d6<=2", 6, {"(d4)d6cs<=2", "sum((d4)d6)<=2"}},
    {"[d6,d8]>=5", 7, {"[d6,d8]cs>=5", "sum([d6,d8])>=5"}},
    {"4d6k3", 3, {"4d6kh3"}},
    {"4d6!k3", 4, {"4d6!!kh3"}},
    {"4d6d1", 3, {"4d6dl1"}},
    {"2d(d6)", 2, {"let(m=d6, 2d(m))"}},
    {"let(m=1,d( d4+1 ) )", 9, {"let(m2=d4+1, d(m2))"}},
    {"d6!=3", 2, {"d6!3", "(d6)!=3"}},
    {"1+dF != -1", 5, {"df!==-1", "(df)!=-1"}},
    {"d6!!=3", 3, {"d6!!3", "(d6!)!=3"}},
    {"2d6!kh1", 4, {"2d6!!kh1"}},
    {"4d6!>=5dl1", 7, {"4d6!!>=5dl1"}},
    {"[d6!,d8,d4!]kh1", 12, {"[d6!!,d8,d4!!]kh1"}},
    {"pool(2,3d6)!kl1", 12, {"pool(2,3d6)!!kl1"}},
    {"d6x10", 2, {"d6*10"}},
    {"1+d6 x 10", 5, {"d6*10"}},
    {"2xd6", 1, {"pool(2,d6)", "2*d6"}},
    {"6x4d6kh3", 1, {"pool(6,4d6kh3)", "6*4d6kh3"}},
    {"3d6cs>=3f1", 8, {"let(p=3d6, p cs>=3 - p cs1)"}},
    {"let(p=2,9d10!cs>=8f<2)", 18, {"let(p2=9d10!, p2 cs>=8 - p2 cs<=2)"}},
    {"8d6min2", 3, {"pool(8,max(d6,2))"}},
    {"8d6mi2", 3, {"pool(8,max(d6,2))"}},
    {"4d6ro1ma5", 6, {"pool(4,min(d6ro1,5))"}},
    {"{2,d4}kh1", 0, {"[2,d4]kh1"}},
    {"1+{1,2,2}", 2, {"d{1,2,2}"}},
    {"8d4kh4!", 6, {"8d4!!kh4", "let(p=8d4kh4, p+(p cs4)d4!)"}},
    {"d6!p", 3, {"1d{0..5}!+1"}},
    {"2d10!!p+1", 6, {"2d{0..9}!+2"}},
    {"floor(8d6/2)", 0, {"8d6//2"}},
    {"ceil((d6+1) / 2)", 0, {"-(-((d6+1))//2)"}},
    {"!d2", 0, {"not d2"}},
    {"3d6e6", 3, {"3d6!6"}},
    {"w%3", 0, {"(w)%3"}},
    {"2d%7", 1, {"d100%7"}},
    {"5d10cs>(3+4)", 6, {"5d10cs>=(3+4)", "5d10cs>=((3+4)+1)"}},
    {"draw(2,d6)>=3", 10, {"draw(2,d6)cs>=3", "sum(draw(2,d6))>=3"}},
    {"(1,000)", 2, {"1000"}},
    {"Binomial(9,0.5)", 0, {"binom(10,0.3)"}},
    {"NegativeBinomial(9,0.5)", 0, {"nbinom(3,0.3)"}},
    {"d6/2", 2, {"d6//2"}},
    {"4d6kh3/(1+1)+1", 6, {"4d6kh3//(1+1)"}},
    {"3k6", 1, {"3d6"}},
    {"1,000d6", 1, {"1000d6"}},
    {"2,500,000d6", 1, {"2500000d6"}},
    {"(2,500,000d6)", 2, {"2500000d6"}},
    {"d1,500", 2, {"d1500"}},
    {"max(1,000d6)", 5, {"1000d6"}},
};

START_TEST(a_refusal_has_a_place_and_rewrites_that_parse)
{
    char ending[256] = "";
    for (size_t i = 0; i < 3 && refusals[_i].rewrites[i]; i++) {
        const size_t used = strlen(ending);
        (void)snprintf(ending + used, sizeof ending - used, "%s%s", i == 0 ? "write " : " or ",
                       refusals[_i].rewrites[i]);
        char in_scope[256];
        (void)snprintf(in_scope, sizeof in_scope, "let(w=1,%s)", refusals[_i].rewrites[i]);
        ndice_expr_free(parse(in_scope));
    }
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_expr *expr = NULL;
    ck_assert_int_eq(ndice_expr_parse(&expr, refusals[_i].text, ctx), NDICE_ERROR_INPUT);
    ck_assert_pstr_eq(strstr(ndice_ctx_error(ctx), "write "), ending);
    ck_assert_uint_eq(ndice_ctx_error_offset(ctx), refusals[_i].offset);
    ndice_ctx_free(ctx);
}
END_TEST

/* Faults that depend on values are found later, and reported at these offsets. */
START_TEST(modifiers_and_operators_keep_their_places)
{
    ndice_expr *expr = parse("４d6 rr1 !! kh3 dl1 // 2");
    const nd_node *pool = expr->root->child;
    const nd_node *explosion = pool->child->child->next;
    ck_assert_uint_eq(explosion->child->offset, 6);
    ck_assert_uint_eq(explosion->offset, 10);
    ck_assert_uint_eq(pool->pool.keeps->offset, 13);
    ck_assert_uint_eq(pool->pool.keeps->next->offset, 17);
    ck_assert_uint_eq(expr->root->offset, 21);
    ndice_expr_free(expr);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_refusal_has_a_place_and_rewrites_that_parse, 0,
                        ND_LENGTH(refusals));
    tcase_add_test(tests, modifiers_and_operators_keep_their_places);
}
