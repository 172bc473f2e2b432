/* Repeated play, against dense elimination in fractions and against formulas. */
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct {
    ndice_ctx *ctx;
    ndice_expr *expr;
    ndice_roll *roll;
    const char *text;
} subject;

static subject open_subject(const char *text)
{
    subject s = {.ctx = ndice_ctx_new(), .text = text};
    ck_assert_msg(ndice_expr_parse(&s.expr, text, s.ctx) == NDICE_OK, "%s: %s", text,
                  ndice_ctx_error(s.ctx));
    ASSERT_OK(ndice_roll_new(&s.roll, s.expr, s.ctx));
    return s;
}

static void close_subject(subject s)
{
    ndice_roll_free(s.roll);
    ndice_expr_free(s.expr);
    ndice_ctx_free(s.ctx);
}

static ndice_status find_chance(mpq_t chance, subject s, int64_t at_least, int64_t at_most)
{
    ndice_query *query = ndice_query_new();
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_query_set_event(query, at_least, at_most);
    ASSERT_OK(ndice_query_set_columns(query, &(ndice_column){NDICE_COLUMN_FRACTION}, 1));
    ndice_status status = ndice_roll_rows(&rows, s.roll, query, s.ctx);
    if (status == NDICE_OK)
        status = ndice_rows_next(&row, rows);
    if (status == NDICE_OK)
        status = ndice_row_probability(chance, row);
    ndice_rows_free(rows);
    ndice_query_free(query);
    return status;
}

static void expect_chance(subject s, int64_t at_least, int64_t at_most, const mpq_t expected)
{
    mpq_t found;
    mpq_init(found);
    ck_assert_msg(find_chance(found, s, at_least, at_most) == NDICE_OK, "%s: %s", s.text,
                  ndice_ctx_error(s.ctx));
    ck_assert_msg(mpq_equal(found, expected), "%s is wrong at %ld", s.text, (long)at_least);
    mpq_clear(found);
}

static void expect_statistic(subject s, ndice_statistic statistic, const mpq_t expected)
{
    mpq_t found;
    mpq_init(found);
    ndice_stats *stats = NULL;
    ASSERT_OK(ndice_roll_stats(&stats, s.roll, s.ctx));
    ck_assert_msg(ndice_stats_value(found, stats, statistic) == NDICE_OK, "%s: %s", s.text,
                  ndice_ctx_error(s.ctx));
    ck_assert_msg(mpq_equal(found, expected), "%s has the wrong %s", s.text,
                  ndice_statistic_name(statistic));
    ndice_stats_free(stats);
    mpq_clear(found);
}

static void expect_refusal(subject s, ndice_status status, const char *words)
{
    const ndice_dist *dist = NULL;
    ck_assert_msg(ndice_roll_dist(&dist, s.roll, s.ctx) == status &&
                      strstr(ndice_ctx_error(s.ctx), words),
                  "%s: %s", s.text, ndice_ctx_error(s.ctx));
}

/* ---- Random chains ---- */

enum {
    MOST_LIVE = 9,
    ENDS = 3,
    MOST_STATES = MOST_LIVE + ENDS,
    ROWS = 12
};

/* Play goes on in the states below `live`. The last row is the start. */
typedef struct {
    int live;
    long weights[MOST_LIVE + 1][MOST_STATES];
    long totals[MOST_LIVE + 1];
} chain;

static chain random_chain(void)
{
    chain c = {.live = (int)random_between(1, MOST_LIVE)};
    const bool goes_up = random_between(0, 3) == 0;
    const long heaviest = random_between(0, 3) == 0 ? 1L << 58 : 6;
    for (int from = 0; from <= c.live; from++) {
        for (int edges = (int)random_between(1, 4); edges > 0; edges--) {
            const long weight = random_between(1, heaviest);
            const int least = goes_up && from < c.live ? from + 1 : 0;
            c.weights[from][random_between(least, c.live + ENDS - 1)] += weight;
            c.totals[from] += weight;
        }
    }
    return c;
}

static char *write_die(char *at, const chain *c, int from, int less)
{
    const char *mark = "d{";
    for (int to = 0; to < c->live + ENDS; to++)
        if (c->weights[from][to] > 0) {
            at += sprintf(at, "%s%d:%ld", mark, to - less, c->weights[from][to]);
            mark = ",";
        }
    return at + sprintf(at, "}");
}

/* The state is one name that each step sets, one that each step adds to, or two names. */
static void write_loop(char *at, const chain *c, bool counts_steps, int form)
{
    at += sprintf(at, "%s(x=", counts_steps ? "steps" : "while");
    at = write_die(at, c, c->live, 0);
    at +=
        sprintf(at, "%s,x<%d,%sif(", form == 2 ? ",y=x%3" : "", c->live, form == 2 ? "let(z=" : "");
    for (int from = 0; from < c->live; from++) {
        at += sprintf(at, "x==%d,%s", from, form == 1 ? "x+" : "");
        at = write_die(at, c, from, form == 1 ? from : 0);
        at += sprintf(at, ",");
    }
    sprintf(at, "x+1//0)%s%s)", form == 2 ? ",(z,z%3))" : "",
            counts_steps ? ""
            : form == 2  ? ",x//3*3+y"
                         : ",x");
}

/* leads[a][b]: in one step or more. */
static void find_paths(bool leads[MOST_STATES][MOST_STATES], const chain *c)
{
    for (int from = 0; from < c->live; from++)
        for (int to = 0; to < MOST_STATES; to++)
            leads[from][to] = c->weights[from][to] > 0;
    for (int via = 0; via < c->live; via++)
        for (int from = 0; from < c->live; from++)
            for (int to = 0; to < MOST_STATES; to++)
                leads[from][to] |= leads[from][via] && leads[via][to];
}

static void set_chance(mpq_t chance, const chain *c, int from, int to)
{
    mpq_set_si(chance, c->weights[from][to], (unsigned long)c->totals[from]);
    mpq_canonicalize(chance);
}

/* Replaces b by the x with x = b + Q x on the states that are met, and gives its mean at the start.
 */
static void solve_backwards(mpq_t mean, mpq_t *b, const chain *c, const bool *is_met)
{
    const int n = c->live;
    mpq_t a[MOST_LIVE][MOST_LIVE + 1], factor, product;
    mpq_inits(factor, product, NULL);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= n; j++) {
            mpq_init(a[i][j]);
            mpq_set_ui(a[i][j], i == j, 1);
            set_chance(factor, c, i, j);
            if (j < n && is_met[i])
                mpq_sub(a[i][j], a[i][j], factor);
        }
        mpq_set(a[i][n], b[i]);
    }
    for (int pivot = 0; pivot < n; pivot++)
        for (int i = 0; i < n; i++) {
            mpq_div(factor, a[i][pivot], a[pivot][pivot]);
            for (int j = 0; i != pivot && j <= n; j++) {
                mpq_mul(product, factor, a[pivot][j]);
                mpq_sub(a[i][j], a[i][j], product);
            }
        }
    mpq_set_ui(mean, 0, 1);
    for (int i = 0; i < n; i++) {
        mpq_div(b[i], a[i][n], a[i][i]);
        set_chance(factor, c, n, i);
        mpq_mul(product, factor, b[i]);
        mpq_add(mean, mean, product);
        for (int j = 0; j <= n; j++)
            mpq_clear(a[i][j]);
    }
    mpq_clears(factor, product, NULL);
}

/* The mean of T^2 from a state is 2 E T - 1 more than that from the next. */
static void check_solutions(subject last, subject steps, const chain *c, const bool *is_met)
{
    mpq_t b[MOST_LIVE], mean, other;
    mpq_inits(mean, other, NULL);
    for (int i = 0; i < MOST_LIVE; i++)
        mpq_init(b[i]);
    for (int end = c->live; end < c->live + ENDS; end++) {
        for (int i = 0; i < c->live; i++)
            set_chance(b[i], c, i, end);
        solve_backwards(mean, b, c, is_met);
        set_chance(other, c, c->live, end);
        mpq_add(mean, mean, other);
        expect_chance(last, end, end, mean);
    }
    for (int i = 0; i < c->live; i++)
        mpq_set_ui(b[i], 1, 1);
    solve_backwards(mean, b, c, is_met);
    expect_statistic(steps, NDICE_STATISTIC_MEAN, mean);
    for (int i = 0; i < c->live; i++) {
        mpq_add(b[i], b[i], b[i]);
        mpz_sub(mpq_numref(b[i]), mpq_numref(b[i]), mpq_denref(b[i]));
    }
    solve_backwards(other, b, c, is_met);
    mpq_mul(mean, mean, mean);
    mpq_sub(other, other, mean);
    expect_statistic(steps, NDICE_STATISTIC_VARIANCE, other);
    for (int i = 0; i < MOST_LIVE; i++)
        mpq_clear(b[i]);
    mpq_clears(mean, other, NULL);
}

static void check_first_rows(subject steps, const chain *c)
{
    mpq_t at[ROWS + 1][MOST_STATES], chance;
    mpq_init(chance);
    for (int k = 0; k <= ROWS; k++) {
        for (int to = 0; to < MOST_STATES; to++) {
            mpq_init(at[k][to]);
            if (k == 0)
                set_chance(at[k][to], c, c->live, to);
            for (int from = 0; k > 0 && from < c->live; from++) {
                set_chance(chance, c, from, to);
                mpq_mul(chance, chance, at[k - 1][from]);
                mpq_add(at[k][to], at[k][to], chance);
            }
        }
        mpq_set_ui(chance, 0, 1);
        for (int end = c->live; end < MOST_STATES; end++)
            mpq_add(chance, chance, at[k][end]);
        expect_chance(steps, k, k, chance);
    }
    for (int k = 0; k <= ROWS; k++)
        for (int to = 0; to < MOST_STATES; to++)
            mpq_clear(at[k][to]);
    mpq_clear(chance);
}

START_TEST(random_chains_match_elimination)
{
    for (int trial = trials(120); trial > 0; trial--) {
        const chain c = random_chain();
        bool leads[MOST_STATES][MOST_STATES] = {0}, is_met[MOST_LIVE] = {0};
        bool has_cycle = false, has_trap = false;
        find_paths(leads, &c);
        for (int i = 0; i < c.live; i++) {
            for (int first = 0; first < c.live; first++)
                is_met[i] |= c.weights[c.live][first] > 0 && (first == i || leads[first][i]);
            has_cycle |= is_met[i] && leads[i][i];
            has_trap |= is_met[i] && !memchr(&leads[i][c.live], true, ENDS);
        }
        char texts[2][4096];
        write_loop(texts[0], &c, false, trial % 3);
        write_loop(texts[1], &c, true, trial % 3);
        const subject last = open_subject(texts[0]), steps = open_subject(texts[1]);
        if (has_trap) {
            expect_refusal(last, NDICE_ERROR_INPUT, "may never end");
            expect_refusal(steps, NDICE_ERROR_INPUT, "may never end");
            const long named = strtol(strstr(ndice_ctx_error(last.ctx), "x=") + 2, NULL, 10);
            ck_assert(is_met[named] && !memchr(&leads[named][c.live], true, ENDS));
        } else {
            check_solutions(last, steps, &c, is_met);
            check_first_rows(steps, &c);
            ck_assert(!ndice_roll_is_endless(last.roll));
            ck_assert(ndice_roll_is_endless(steps.roll) == has_cycle);
        }
        close_subject(last);
        close_subject(steps);
    }
}
END_TEST

/* ---- Formulas ---- */

static const struct {
    const char *text;
    ndice_statistic statistic;
    const char *value;
} STATISTICS[] = {
    /* A fair ruin from k in 0..n: k (n - k), and that times (k^2 + (n - k)^2 - 2) / 3. */
    {"steps(x=300,x>0 and x<2000,x+d{-1,1})", NDICE_STATISTIC_MEAN, "510000"},
    {"steps(x=30,x>0 and x<100,x+d{-1,1})", NDICE_STATISTIC_VARIANCE, "4058600"},
    {"while(x=3000,x>0 and x<20000,x+d{-1,1},x>0)", NDICE_STATISTIC_MEAN, "3/20"},
    /* x y is a martingale, and by symmetry each wall is met a quarter of the time. */
    {"while(x=7,y=4,x%20 and y%20,if(d2==1,(x+d{-1,1},y),(x,y+d{-1,1})),x*y)", NDICE_STATISTIC_MEAN,
     "28"},
    {"while(x=0,y=0,max(abs(x),abs(y))<9,if(d2==1,(x+d{-1,1},y),(x,y+d{-1,1})),x==9)",
     NDICE_STATISTIC_MEAN, "1/4"},
    /* 6 H(6) rolls to see every face; 2^(n+1) - 2 tosses for a run of n heads. */
    {"steps(n=0,n<6,n+(d6>n))", NDICE_STATISTIC_MEAN, "147/10"},
    {"steps(n=0,n<60,if(d2==1,n+1,0))", NDICE_STATISTIC_MEAN, "2305843009213693950"},
    /* Thirty runs of two heads, one after another. */
    {"steps(n=0,r=0,n<30,if(d7>=2,(n,0),r,(n+1,0),(n,1)))", NDICE_STATISTIC_MEAN, "1680"},
    /* The first pivot is the first prime, p. The chance is 1 / (p^2 - p + 1). */
    {"while(x=0,x<2,if(x==0,d{1,2:4611686018427387846},d{0:4611686018427387846,3}),x==3)",
     NDICE_STATISTIC_MEAN, "1/21267647932558653436117020845335907563"},
    /* A geometric number has the excess kurtosis 6 + p^2 / (1 - p). */
    {"steps(x=0,x==0,d6==6)", NDICE_STATISTIC_KURTOSIS, "181/30"},
    {"let(n=d6,steps(h=n,h>0,h-d{0,1}))", NDICE_STATISTIC_VARIANCE, "56/3"},
    {"(steps(x=0,x==0,d6==6))d8", NDICE_STATISTIC_MEAN, "27"},
    {"steps(x=0,x==0,d6==6)-steps(x=0,x==0,d4==4)", NDICE_STATISTIC_VARIANCE, "42"},
    {"while(a=0,b=0,a<3,(a+1,b+d2),b*d6!)", NDICE_STATISTIC_MEAN, "189/10"},
    {"steps(x=0,x==0,d6==6)", NDICE_STATISTIC_MEDIAN, "4"},
    {"steps(x=0,x<100000,x+1)", NDICE_STATISTIC_MAX, "100000"},
};

START_TEST(statistics_match_formulas)
{
    const subject s = open_subject(STATISTICS[_i].text);
    mpq_t value;
    mpq_init(value);
    mpq_set_str(value, STATISTICS[_i].value, 10);
    expect_statistic(s, STATISTICS[_i].statistic, value);
    mpq_clear(value);
    close_subject(s);
}
END_TEST

/* The same roll with no loop, on the outcomes 0 to 24. */
static const char *const TWINS[][2] = {
    {"steps(n=0,n<5,n+(d3==1))", "5+nbinom(5,1/3)"},
    {"while(n=0,s=0,n<6,(n+1,s+d6),s)", "6d6"},
    {"while(n=0,s=0,n<4,(n+1,max(s,d20)),s)", "4d20kh1"},
    {"while(x=d6,x<3,d6,x)", "d6rr<=2"},
    {"while(a=d4,b=a+d4,0,(a,b),a*b)", "let(a=d4,a*(a+d4))"},
    {"while(n=0,s=0,n<3,(n+1,s+while(x=1,x<3,d4,x)),s)", "3d{3,4}"},
    {"let(p=3d6,while(i=0,s=0,i<2,(i+1,s+p[i+1]),s))", "3d6kh2"},
    {"sum(i=1..3,steps(n=0,n<i,n+d{0,1}))", "6+nbinom(6,1/2)"},
    {"steps(n=0,n<2,n+((d6!)>=9))", "2+nbinom(2,1/9)"},
    {"let(n=d3-1,if(n,steps(x=0,x<2,x+n),0))", "d3-1"},
    {"let(t=steps(x=0,x==0,d{0,1}),given(t>2,t))", "3+nbinom(1,1/2)"},
    {"let(n=d3,given(n>1,steps(x=0,x<n,x+1)))", "d{2,3}"},
    /* The term 6//x fails at the first state, which does not reach it. */
    {"while(x=0,x<2,x+if(x,6//x,1),x)", "7"},
    {"min(3,steps(x=0,x<1,x+d{-1,1}))", "d{1,3}"},
    {"steps(x=1,x>0,x*d{0,2})", "1+nbinom(1,1/2)"},
};

START_TEST(loops_match_their_twins)
{
    const subject loop = open_subject(TWINS[_i][0]), twin = open_subject(TWINS[_i][1]);
    mpq_t chance;
    mpq_init(chance);
    for (int x = 0; x <= 24; x++) {
        ASSERT_OK(find_chance(chance, twin, x, x));
        expect_chance(loop, x, x, chance);
    }
    mpq_clear(chance);
    close_subject(loop);
    close_subject(twin);
}
END_TEST

/* A walk first reaches 1 after 2 n + 1 steps in Catalan(n) ways. */
START_TEST(a_walk_has_rows_up_to_a_bound)
{
    const subject s = open_subject("steps(x=0,x<1,x+d{-1,1})");
    mpq_t chance;
    mpq_init(chance);
    for (unsigned long n = 0; n <= 150; n += n + 1) {
        mpz_bin_uiui(mpq_numref(chance), 2 * n, n);
        mpz_set_ui(mpq_denref(chance), n + 1);
        mpz_mul_2exp(mpq_denref(chance), mpq_denref(chance), 2 * n + 1);
        mpq_canonicalize(chance);
        expect_chance(s, (int64_t)(2 * n + 1), (int64_t)(2 * n + 2), chance);
    }
    expect_refusal(s, NDICE_ERROR_NO_METHOD, "up to a bound");
    mpq_clear(chance);
    close_subject(s);
}
END_TEST

/* Each of many small ruins adds 2 with a chance of q = 9/19, and else 1. So the total meets n with
 * a chance of (1 - (-q)^(n+1)) / (1 + q). The later components have long inflows. */
START_TEST(components_pass_their_chances_on)
{
    const subject s =
        open_subject("while(k=0,x=1,k<300,if(x==0,(k+1,1),x==3,(k+2,1),(k,x+d{-1:2,1:3})),k)");
    mpq_t chance;
    mpq_init(chance);
    mpz_ui_pow_ui(mpq_numref(chance), 9, 301);
    mpz_ui_pow_ui(mpq_denref(chance), 19, 300);
    mpz_addmul_ui(mpq_numref(chance), mpq_denref(chance), 19);
    mpz_mul_ui(mpq_denref(chance), mpq_denref(chance), 28);
    mpq_canonicalize(chance);
    expect_chance(s, 300, 300, chance);
    mpq_clear(chance);
    close_subject(s);
}
END_TEST

/* Of the 2^k ways to toss k coins, Fibonacci(k + 2) have no two heads running, and Fibonacci(k - 1)
 * have them first at the end. */
START_TEST(far_events_need_no_table)
{
    const subject s = open_subject("steps(n=0,n<2,if(d2==1,n+1,0))");
    const unsigned long tosses = 300001;
    mpq_t chance;
    mpq_init(chance);
    ndice_ctx_set_max_memory(s.ctx, 32 << 20);
    for (int is_tail = 0; is_tail < 2; is_tail++) {
        mpq_set_ui(chance, 0, 1);
        mpz_fib_ui(mpq_numref(chance), is_tail ? tosses + 2 : tosses - 1);
        mpq_div_2exp(chance, chance, tosses);
        expect_chance(s, (int64_t)tosses + is_tail, is_tail ? INT64_MAX : (int64_t)tosses, chance);
    }
    mpq_clear(chance);
    close_subject(s);
}
END_TEST

/* ---- Refusals ---- */

static const struct {
    const char *text;
    ndice_status status;
    const char *words;
} REFUSALS[] = {
    {"while(a=0,b=7,a<5,(if(a==3,3,a+d2),b),a)", NDICE_ERROR_INPUT, "reach a=3, b=7,"},
    {"let(n=d3,steps(x=0,x<2,x+n%3))", NDICE_ERROR_INPUT, "reach x=0,"},
    {"steps(x=2,1,6//x-d3)", NDICE_ERROR_INPUT, "divisor can be 0"},
    {"while(x=0,x<1,x+dF,x)", NDICE_ERROR_LIMIT, "have no end"},
    {"while(x=0,x>=0,max(x+d{-1,1},-1),x)", NDICE_ERROR_LIMIT, "have no end"},
    {"while(a=0,b=0,max(a,b)<4 or abs(a-b)<2,if(d5<=3,(a+1,b),(a,b+1)),a>b)", NDICE_ERROR_LIMIT,
     "have no end"},
    {"while(x=1,x*x>0,let(p=(min(x,3))d6,x+p[1]-2),x)", NDICE_ERROR_LIMIT, "have no end"},
    {"while(x=1,x>0,x*d{0,2},x)", NDICE_ERROR_LIMIT, "2^62"},
    {"steps(x=0,1,x+1)", NDICE_ERROR_NO_METHOD, "up to a bound"},
    {"steps(x=0,x<9,x+d6!)", NDICE_ERROR_NO_METHOD, "explode("},
    {"steps(x=d6!,x>0,x-1)", NDICE_ERROR_NO_METHOD, "explode("},
    {"let(n=d6!,steps(x=n,x>0,x-1))", NDICE_ERROR_NO_METHOD, "explode("},
    {"steps(n=0,n<40,if(d2==1,n+1,0))", NDICE_ERROR_LIMIT, "this needs"},
};

START_TEST(refusals_give_their_cause)
{
    const subject s = open_subject(REFUSALS[_i].text);
    expect_refusal(s, REFUSALS[_i].status, REFUSALS[_i].words);
    close_subject(s);
}
END_TEST

static bool stop(double share, void *data)
{
    (void)share;
    (void)data;
    return false;
}

/* No drift shows that these states have no end. */
START_TEST(a_search_obeys_the_limits)
{
    const subject s = open_subject("while(x=0,x>=0,x+d{-1,1}*(1+x//1000),x)");
    ndice_ctx_set_progress(s.ctx, stop, NULL);
    expect_refusal(s, NDICE_ERROR_CANCELLED, "cancelled");
    ndice_ctx_set_progress(s.ctx, NULL, NULL);
    ndice_ctx_set_max_memory(s.ctx, 1 << 20);
    expect_refusal(s, NDICE_ERROR_LIMIT, "of memory");
    ndice_ctx_set_max_memory(s.ctx, 0);
    s.ctx->max_work = 0.02;
    expect_refusal(s, NDICE_ERROR_LIMIT, "no end in sight");
    close_subject(s);
}
END_TEST

/* Each passes the first stage of the search, and seems to drift there. */
static const char *const LONG_BUT_FINITE[] = {
    "while(x=0,x!=5000,x+d{0,1},x)",
    "while(x=0,x-5000,x+1,x)",
    "while(x=0,y=0,y<1,(min(x+1,5000),x==5000),x)",
    "while(x=0,x//5000==0,x+1,x)",
    "while(x=1,x>0,(x+1)%5000,5000)",
    "while(x=0,abs(x-2500)<=2500,x+1,x-1)",
    "while(x=0,x>=0,let(y=x*x,if(y==25000000,-1,x+1)),5000)",
    "while(x=0,y=1,y,(x+1,d{(x<4999):1}),x)",
};

START_TEST(finite_chains_do_not_drift)
{
    const subject s = open_subject(LONG_BUT_FINITE[_i]);
    mpq_t one;
    mpq_init(one);
    mpq_set_ui(one, 1, 1);
    expect_chance(s, 5000, 5000, one);
    mpq_clear(one);
    close_subject(s);
}
END_TEST

START_TEST(a_bounded_question_finds_a_far_trap)
{
    const subject s = open_subject("steps(x=0,x<120000,if(x==119990,x,x+d2))");
    mpq_t chance;
    mpq_init(chance);
    ck_assert_int_eq(find_chance(chance, s, 0, 5), NDICE_ERROR_INPUT);
    ck_assert_ptr_nonnull(strstr(ndice_ctx_error(s.ctx), "x=119990"));
    mpq_clear(chance);
    close_subject(s);
}
END_TEST

/* Its whole table would take gigabytes. */
START_TEST(early_events_of_a_long_game_need_no_table)
{
    const subject s = open_subject("steps(x=0,x<100000,if(d2==1,100000,x+1))");
    ndice_ctx_set_max_memory(s.ctx, 1 << 28);
    mpq_t chance;
    mpq_init(chance);
    mpq_set_ui(chance, 3, 16);
    expect_chance(s, 3, 4, chance);
    mpq_set_ui(chance, 1, 512);
    expect_chance(s, 10, INT64_MAX, chance);
    mpq_clear(chance);
    close_subject(s);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_chains_match_elimination);
    tcase_add_loop_test(tests, statistics_match_formulas, 0, LENGTH(STATISTICS));
    tcase_add_loop_test(tests, loops_match_their_twins, 0, LENGTH(TWINS));
    tcase_add_test(tests, a_walk_has_rows_up_to_a_bound);
    tcase_add_test(tests, far_events_need_no_table);
    tcase_add_test(tests, components_pass_their_chances_on);
    tcase_add_loop_test(tests, refusals_give_their_cause, 0, LENGTH(REFUSALS));
    tcase_add_test(tests, a_search_obeys_the_limits);
    tcase_add_loop_test(tests, finite_chains_do_not_drift, 0, LENGTH(LONG_BUT_FINITE));
    tcase_add_test(tests, a_bounded_question_finds_a_far_trap);
    tcase_add_test(tests, early_events_of_a_long_game_need_no_table);
}
