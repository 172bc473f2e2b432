/* Looks at the dice of a roll: against every roll of small pools, and by identities for large. */
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

enum {
    MOST_DICE = 6,
    MOST_CARDS = 12,
    FARTHEST = 200, /* outcome of any body */
    THROWN_OUT = FARTHEST + 1,
    FAULT = FARTHEST + 2
};

static ndice_status try_table(ndice_dist **dist, const char *text, ndice_ctx *ctx)
{
    ndice_expr *expr = NULL;
    ck_assert_msg(ndice_expr_parse(&expr, text, ctx) == NDICE_OK, "%s: %s", text,
                  ndice_ctx_error(ctx));
    const ndice_status status = ndice_dist_new(dist, expr, ctx);
    ndice_expr_free(expr);
    return status;
}

static ndice_dist *table_of(const char *text)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_dist *dist = NULL;
    ck_assert_msg(try_table(&dist, text, ctx) == NDICE_OK, "%s: %s", text, ndice_ctx_error(ctx));
    ndice_ctx_free(ctx);
    return dist;
}

/* ---- Brute force ---- */

typedef struct {
    int dice[MOST_DICE]; /* highest first */
    int size;
} hand;

static int total(hand p, int first, int end)
{
    int sum = 0;
    for (int i = first; i < end; i++)
        sum += p.dice[i];
    return sum;
}

static int showing(hand p, int low, int high)
{
    int count = 0;
    for (int i = 0; i < p.size; i++)
        count += p.dice[i] >= low && p.dice[i] <= high;
    return count;
}

static int largest_set(hand p)
{
    int best = 0;
    for (int i = 0; i < p.size; i++)
        if (showing(p, p.dice[i], p.dice[i]) > best)
            best = showing(p, p.dice[i], p.dice[i]);
    return best;
}

static int longest_straight(hand p)
{
    int best = 0;
    for (int i = 0; i < p.size; i++)
        for (int length = 1; showing(p, p.dice[i] + length - 1, p.dice[i] + length - 1); length++)
            best = length > best ? length : best;
    return best;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static hand highest(hand p, int count)
{
    p.size = count;
    return p;
}

static const char *const BODIES[] = {
    "largest_set(a)*10+longest_straight(b)",
    "longest_straight(a)-largest_set(a)+b",
    "sum(i=1..2,a[i]>b[i])",
    "min(i=1..2,a[i]>=b[i])",
    "a[1]+a cs(a[1])-b kl1",
    "max(f=-2..6,a cs(f)+b cs(f))",
    "if(a cs>=3>=2,a[2],a cs<=0,7,b dh1)",
    "let(q=a kh(b cs>=2),largest_set(q)+q)",
    "sum(i=1..a cs>=3,a[i])",
    "abs(a-b)%3",
    "given(a dl1>b kh1,a[1])",
    "60//(a[1]-b[1])",
    "a kl2*b[1]",
};

static int value_of(int body, hand a, hand b)
{
    const int sum_a = total(a, 0, a.size), sum_b = total(b, 0, b.size);
    const bool have_two = a.size >= 2 && b.size >= 2;
    int best = 0;
    switch (body) {
    case 0:
        return largest_set(a) * 10 + longest_straight(b);
    case 1:
        return longest_straight(a) - largest_set(a) + sum_b;
    case 2:
        return have_two ? (a.dice[0] > b.dice[0]) + (a.dice[1] > b.dice[1]) : FAULT;
    case 3:
        return have_two ? a.dice[0] >= b.dice[0] && a.dice[1] >= b.dice[1] : FAULT;
    case 4:
        return a.dice[0] + showing(a, a.dice[0], a.dice[0]) - b.dice[b.size - 1];
    case 5:
        for (int face = -2; face <= 6; face++)
            best = -least(-best, -showing(a, face, face) - showing(b, face, face));
        return best;
    case 6:
        return showing(a, 3, 6) >= 2 ? a.dice[1] : showing(a, -2, 0) ? 7 : total(b, 1, b.size);
    case 7:
        best = showing(b, 2, 6);
        return best > a.size ? FAULT : largest_set(highest(a, best)) + total(a, 0, best);
    case 8:
        return total(a, 0, showing(a, 3, 6));
    case 9:
        return abs(sum_a - sum_b) % 3;
    case 10:
        return total(a, 0, a.size - 1) > b.dice[0] ? a.dice[0] : THROWN_OUT;
    case 11:
        best = a.dice[0] - b.dice[0];
        return best == 0 ? FAULT : 60 / best - (best < 0 && 60 % best != 0);
    default:
        return a.size < 2 ? FAULT : total(a, a.size - 2, a.size) * b.dice[0];
    }
}

/* One die, or one card of a deck. A weight is written as so many equal sides. */
typedef struct {
    int sides[MOST_CARDS];
    int side_count;
    bool follows_card; /* it comes later in the deck than the one before */
} die;

typedef struct {
    die dice[2 * MOST_DICE];
    int count;
    int ends[2]; /* of each pool's dice */
    int dropped[2];
    int shown[2 * MOST_DICE];
    int body;
    unsigned long ways[FARTHEST + FAULT + 1];
} game;

static int descending(const void *a, const void *b)
{
    return *(const int *)b - *(const int *)a;
}

static void roll_all(game *g, int next)
{
    if (next < g->count) {
        const die *one = &g->dice[next];
        for (int side = next > 0 && one->follows_card ? g->shown[next - 1] + 1 : 0;
             side < one->side_count; side++) {
            g->shown[next] = side;
            roll_all(g, next + 1);
        }
        return;
    }
    hand hands[2] = {0};
    for (int i = 0; i < g->count; i++) {
        hand *p = &hands[i >= g->ends[0]];
        p->dice[p->size++] = g->dice[i].sides[g->shown[i]];
    }
    for (int pool = 0; pool < 2; pool++) {
        qsort(hands[pool].dice, (size_t)hands[pool].size, sizeof(int), descending);
        hands[pool].size -= g->dropped[pool];
    }
    g->ways[FARTHEST + value_of(g->body, hands[0], hands[1])]++;
}

static void add_group(game *g, FILE *text, int count)
{
    die one = {.side_count = (int)random_between(1, 4)};
    const bool is_deck = random_between(0, 2) == 0;
    one.side_count += is_deck ? count : 0;
    fprintf(text, is_deck ? "draw(%d,d{" : "%dd{", count);
    for (int side = 0; side < one.side_count; side++) {
        one.sides[side] = (int)random_between(-2, 6);
        fprintf(text, side > 0 ? ",%d" : "%d", one.sides[side]);
    }
    fputs(is_deck ? "})" : "}", text);
    for (int i = 0; i < count; i++, one.follows_card = is_deck)
        g->dice[g->count++] = one;
}

static void add_pool(game *g, FILE *text, int pool)
{
    const int dice = (int)random_between(1, pool == 0 ? MOST_DICE : 2);
    fputs("[", text);
    for (int left = dice; left > 0;) {
        const int count = (int)random_between((left + 1) / 2, left);
        add_group(g, text, count);
        left -= count;
        fputs(left > 0 ? "," : "]", text);
    }
    g->ends[pool] = g->count;
    g->dropped[pool] = (int)random_between(0, 2) == 0 ? (int)random_between(0, dice - 1) : 0;
    if (g->dropped[pool] > 0)
        fprintf(text, "dl%d", g->dropped[pool]);
}

static void expect_chances(const ndice_dist *dist, const game *g, unsigned long all,
                           const char *text)
{
    mpq_t expected, found;
    mpq_inits(expected, found, NULL);
    bool agree = true;
    for (int outcome = -FARTHEST; agree && outcome <= FARTHEST; outcome++) {
        mpq_set_ui(expected, g->ways[FARTHEST + outcome], all);
        mpq_canonicalize(expected);
        agree =
            ndice_dist_probability(found, dist, outcome) == NDICE_OK && mpq_equal(expected, found);
    }
    ck_assert_msg(agree, "%s differs from brute force", text);
    mpq_clears(expected, found, NULL);
}

START_TEST(agrees_with_every_roll)
{
    ndice_ctx *ctx = ndice_ctx_new();
    for (int trial = 0; trial < trials(40) * LENGTH(BODIES); trial++) {
        game g = {.body = trial % LENGTH(BODIES)};
        char text[512];
        FILE *out = fmemopen(text, sizeof text, "w");
        for (int pool = 0; pool < 2; pool++) {
            fputs(pool == 0 ? "let(a=" : ",b=", out);
            add_pool(&g, out, pool);
        }
        fprintf(out, ",%s)", BODIES[g.body]);
        ck_assert_int_eq(fclose(out), 0);
        roll_all(&g, 0);
        unsigned long all = 0;
        for (int i = 0; i <= 2 * FARTHEST; i++)
            all += g.ways[i];
        const bool fails = all == 0 || g.ways[FARTHEST + FAULT] > 0;
        ndice_dist *dist = NULL;
        ck_assert_msg(try_table(&dist, text, ctx) == (fails ? NDICE_ERROR_INPUT : NDICE_OK),
                      "%s: %s", text, fails ? "no error" : ndice_ctx_error(ctx));
        if (!fails)
            expect_chances(dist, &g, all, text);
        ndice_dist_free(dist);
    }
    ndice_ctx_free(ctx);
}
END_TEST

/* ---- Identities ---- */

static const char *const TWINS[][2] = {
    {"let(p=40d12,p dh7 dl12)", "40d12dh7dl12"},
    {"let(p=30d20,sum(i=1..10,p[i]))", "30d20kh10"},
    {"let(p=[10d6,10d8,5d10],p kl6)", "[10d6,10d8,5d10]kl6"},
    {"let(p=5000d6,p[1]+p[2]+p[3])", "5000d6kh3"},
    {"let(p=5000d6,p[5000]+p[4999])", "5000d6kl2"},
    {"let(p=60d10,p cs>=8)", "binom(60,0.3)"},
    {"let(p=30d6,p-p kh10)", "30d6kl20"},
    {"let(p=20d6,(p cs6)d4)", "(20d6cs6)d4"},
    {"let(p=40d10,r=d10,p cs>=(r))", "let(r=d10,40d10cs>=(r))"},
    {"let(p=(d6)d8,p[1]+0*p)", "(d6)d8kh1"},
    {"let(p=9d6,q=p kh5,s=q kl2,s[1]+s[2])", "9d6kh5kl2"},
    {"let(a=6d6,b=(a cs6)d6,a cs6+b cs>=5)", "pool(6,if(d6==6,1+(d6>=5),0))"},
    {"let(a=4d6,let(b=(a[1])d4,b cs>=(a[1]-3)))", "let(n=4d6kh1,(n)d4cs>=(n-3))"},
    {"let(p=pool(5,let(r=d6,given(r>2,r))),p[2])", "5d{3..6}kh2kl1"},
    {"let(p=3d4,p[1]*1000000000000000000//1000000000000000000)", "3d4kh1"},
    {"largest_set(25d8)", "let(p=25d8,max(f=1..8,p cs(f)))"},
    {"largest_set(12d{-3..30:2})", "largest_set(12d34dl0)"},
    {"longest_straight(14d9)", "longest_straight(14d9dl0)"},
    {"longest_straight(8d30)", "longest_straight(8d30dl0)"},
    {"let(p=9dF,if(largest_set(p)>4,d(largest_set(p)),0))",
     "let(n=largest_set(9d3dl0),if(n>4,d(n),0))"},
    {"let(n=d6,m=d3,longest_straight((n)d(m))+largest_set((m)d(n)))",
     "let(n=d6,m=d3,longest_straight((n)d(m)dl0)+largest_set((m)d(n)dl0))"},
    {"let(n=d20,p=(n%3+2)d6,if(n>9,n+p[2],p[1]-n))",
     "let(n=d20,if(n>9,n+(n%3+2)d6kh2kl1,(n%3+2)d6kh1-n))"},
    {"let(p=200d100,p cs>=50+p cs<=9)", "binom(200,0.6)"},
    {"draw(50,d10000)cs>=4001", "hypergeom(10000,6000,50)"},
    {"let(p=3d6,sum(i=1..3000,p[1]>i-2997))", "2997+min(3,3d6kh1-1)"},
    {"let(p=3d4,sum(i=1..1500,p[2]*1000>=i*2)-p[2]*500*(p[2]<4))", "1500*(3d4kh2kl1==4)"},
    {"largest_set(40d2)", "let(n=binom(40,1/2),max(n,40-n))"},
    {"longest_straight(9d12)", "let(p=9d12,max(f=1..12,sum(n=0..8,min(i=0..n,p cs(f+i)>0))))"},
    {"draw(30,d{1..20:5})cs>=15", "hypergeom(100,30,30)"},
    {"let(p=draw(12,d{1..13:4}),p kh5+p kl7)", "draw(12,d{1..13:4})"},
    {"draw(6,d30)kh2", "62-draw(6,d30)kl2"},
    {"[draw(3,d6),draw(2,d4),d8]", "draw(3,d6)+draw(2,d4)+d8"},
    {"[draw(3,d6),2d6]cs>=5", "hypergeom(6,2,3)+binom(2,1/3)"},
};

START_TEST(twins_agree)
{
    ndice_dist *a = table_of(TWINS[_i][0]), *b = table_of(TWINS[_i][1]);
    mpq_t p, q;
    mpq_inits(p, q, NULL);
    bool agree = ndice_dist_size(a) == ndice_dist_size(b);
    for (size_t row = 0; agree && row < ndice_dist_size(a); row++)
        agree = ndice_dist_probability(p, a, ndice_dist_outcome(a, row)) == NDICE_OK &&
                ndice_dist_probability(q, b, ndice_dist_outcome(a, row)) == NDICE_OK &&
                mpq_equal(p, q);
    ck_assert_msg(agree, "%s differs from %s", TWINS[_i][0], TWINS[_i][1]);
    mpq_clears(p, q, NULL);
    ndice_dist_free(a);
    ndice_dist_free(b);
}
END_TEST

START_TEST(unnamed_dice_keep_their_total)
{
    static const struct {
        const char *text;
        unsigned long total;
    } known[] = {{"largest_set(3d6)", 216},       {"longest_straight(3d{1,2:3}kh2)", 64},
                 {"largest_set(2d{1..3:2})", 36}, {"draw(3,d{1..4:2})kh1", 56},
                 {"[draw(2,d6),d4]cs>=3", 60},    {"let(p=2d6,p[1]>=0)", 1}};
    for (int i = 0; i < LENGTH(known); i++) {
        ndice_dist *dist = table_of(known[i].text);
        mpz_t found;
        mpz_init(found);
        ASSERT_OK(ndice_dist_total(found, dist));
        ck_assert_msg(mpz_cmp_ui(found, known[i].total) == 0, "%s", known[i].text);
        mpz_clear(found);
        ndice_dist_free(dist);
    }
}
END_TEST

static const struct {
    const char *text;
    ndice_status status;
    const char *message;
} REFUSALS[] = {
    {"let(p=3d6,p[4])", NDICE_ERROR_INPUT, "die 4 of only 3"},
    {"let(p=3d6,p[p cs6])", NDICE_ERROR_INPUT, "numbered from 1"},
    {"let(p=3d6,p kh(p[1]))", NDICE_ERROR_INPUT, "of only 3 dice"},
    {"let(p=3d6,q=p dl4,if(0,q[1],1))", NDICE_ERROR_INPUT, "drop 4 of only 3"},
    {"let(p=3d6,p kh(p[1]-9))", NDICE_ERROR_INPUT, "negative"},
    {"draw(7,d6)kh1", NDICE_ERROR_INPUT, "7 cards from a deck of 6"},
    {"let(p=3d6!,p[1])", NDICE_ERROR_NO_METHOD, "explode("},
    {"let(p=3d{1,4000000000000000000},p kh2)", NDICE_ERROR_LIMIT, "2^62"},
    {"largest_set(1000000000d6)", NDICE_ERROR_LIMIT, "limit"},
};

START_TEST(is_refused)
{
    ndice_ctx *ctx = ndice_ctx_new();
    ndice_dist *dist = NULL;
    ck_assert_int_eq(try_table(&dist, REFUSALS[_i].text, ctx), REFUSALS[_i].status);
    ck_assert_msg(strstr(ndice_ctx_error(ctx), REFUSALS[_i].message), "%s", ndice_ctx_error(ctx));
    ndice_ctx_free(ctx);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, agrees_with_every_roll);
    tcase_add_loop_test(tests, twins_agree, 0, LENGTH(TWINS));
    tcase_add_test(tests, unnamed_dice_keep_their_total);
    tcase_add_loop_test(tests, is_refused, 0, LENGTH(REFUSALS));
}
