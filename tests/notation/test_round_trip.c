/* Random text over the whole grammar prints back as text with the same tree. */
#include "notation/trees.h"

/* In a pattern, E is any expression, F one without dice, P a pool, D a die, M modifiers, C a
 * condition, R a relation, V a name in scope or a number, and N a new name. That is in scope from
 * the next B to the end of the pattern, and L is the latest such name. T has two results. */
static const char *const leaves[] = {"V", "V", "d6", "2df", "binom(4,2/6)", "d{-3..4:1/6,2:0.1}"};
static const char *const rolled[] = {
    "PM",
    "PM",
    "PM",
    "PM",
    "F",
    "-E",
    "(E)",
    "E+E",
    "E-E",
    "E*E",
    "E//E",
    "(ERE)",
    "((E)RE)",
    "((E)RV)",
    "sum(E)",
    "max(E,E,E)",
    "min(E)",
    "abs(E)",
    "if(E,E,E)",
    "explode(E,2)",
    "let(N=E,BE)",
    "sum(N=F..F,BE)",
    "(V)%E",
    "(E)%F",
    "(not E)",
    "(E and E or not E)",
    "((E or E) and E)",
    "if(E,E,E,E,E)",
    "let(N=E,BN=E,BE)",
    "max(N=F..F,BE)",
    "min(N=F..F,BE)",
    "given(F,E)",
    "draw(F,D)",
    "[draw(2,D),E]kh(F)",
    "let(N=P,BL[F]+E)",
    "let(N=Pkh2,BL dl(F) csC>=F)",
    "let(N=P,BN=L,Blargest_set(L kl2))",
    "longest_straight(P)",
    "while(N=F,BN=d6,BF,T,F)",
    "steps(N=3d6,BF,F)",
    "binom(F,0.5)",
    "nbinom(F,1/3)",
    "hypergeom(F,F,F)",
};
static const char *const tuples[] = {"(F,d6)", "if(d2,(F,F),(1,500))", "let(N=d4,B(L,F))"};
static const char *const fixed[] = {"V",    "-F",    "(F+F)",    "F-F",        "F*F",
                                    "F//F", "(FRF)", "max(F,F)", "let(N=F,BF)"};
static const char *const pools[] = {"D",         "3D",        "0D",  "(E)D",  "pool(E,E)",
                                    "pool(1,E)", "pool(2,D)", "[E]", "[E,E]", "[2DM,E,(F)D]"};
static const char *const dice[] = {
    "d6", "w%", "df", "d{1,3:2}", "d(F)", "d{F,F..F:1/3}", "d{F:0.5}", "d{1e1:(F),F:2/3}"};
static const char *const modifiers[] = {"",      "",    "roC",    "rrC!", "!",       "!!",    "!C",
                                        "!!Ckh", "kl2", "dh dl2", "csC",  "roC!csC", "kh2csC"};
static const char *const conditions[] = {"1", "==2", "==-1", "<=2", ">=-3", "(F)", ">=(F)"};
static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};
static const char *const numbers[] = {"0", "1", "1", "120"};
static const char *const names[] = {"w", "r", "x",  "k", "dmg", "i_2", "roll", "m",
                                    "a", "b", "or", "c", "e",   "g",   "h",    "j"};

static const char *choose(char symbol, int depth, size_t bound)
{
    switch (symbol) {
    case 'E':
        return depth > 0 ? ANY_OF(rolled) : ANY_OF(leaves);
    case 'F':
        return depth > 0 ? ANY_OF(fixed) : "V";
    case 'P':
        return ANY_OF(pools);
    case 'D':
        return ANY_OF(dice);
    case 'M':
        return ANY_OF(modifiers);
    case 'C':
        return ANY_OF(conditions);
    case 'R':
        return ANY_OF(relations);
    case 'V':
        return bound > 0 && random_bits() % 2 ? names[random_bits() % bound] : ANY_OF(numbers);
    case 'T':
        return ANY_OF(tuples);
    case 'L':
        return names[bound > 0 ? bound - 1 : 0];
    case 'N':
        return names[bound];
    default:
        return NULL;
    }
}

static void expand(ndice_buffer *out, const char *pattern, int depth, size_t bound)
{
    for (const char *c = pattern; *c != '\0'; c++) {
        const char *part = choose(*c, depth, bound);
        if (part)
            expand(out, part, depth - (*c == 'E' || *c == 'F'), bound);
        else if (*c == 'B')
            bound++;
        else
            nd_buffer_add(out, c, 1);
    }
}

static void assert_round_trip(const ndice_expr *expr)
{
    ndice_buffer tree = {0};
    describe_tree(&tree, expr->root);
    char *printed = NULL;
    ASSERT_OK(ndice_format_expr(&printed, expr));
    ndice_expr *again = parse(printed);
    assert_tree(again, tree.text);
    ndice_expr_free(again);
    ndice_text_free(printed);
    nd_buffer_release(&tree);
}

START_TEST(printed_text_parses_to_the_same_tree)
{
    const int count = trials(20000);
    int accepted = 0;
    for (int trial = 0; trial < count; trial++) {
        ndice_buffer text = {0};
        expand(&text, trial % 9 ? "E" : "T", 1 + trial % 4, 0);
        ndice_expr *expr = NULL;
        if (ndice_expr_parse(&expr, text.text, NULL) == NDICE_OK) {
            assert_round_trip(expr);
            accepted++;
        }
        ndice_expr_free(expr);
        nd_buffer_release(&text);
    }
    /* The patterns also make text that is refused, such as (3d6>1). */
    ck_assert_int_gt(accepted, count * 3 / 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, printed_text_parses_to_the_same_tree);
}
