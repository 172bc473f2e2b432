/* The error against an exact value that is known only by wide bounds. An answer must be true of
 * every real within them. */
#include "oracle/error.h"
#include "support/harness.h"

enum {
    UNIT_BITS = 10,
    ONE = 1 << UNIT_BITS,
    RELATIVE_INVERSE = 64
};

/* In units of 1/ONE; the relative limit in units of 1/RELATIVE_INVERSE. */
typedef struct {
    long low, high, got, relative, absolute;
} question;

static bool is_within(question asked, long exact)
{
    const long error = asked.got > exact ? asked.got - exact : exact - asked.got;
    return (error - asked.absolute) * RELATIVE_INVERSE <= asked.relative * exact;
}

static void set_bounds(nd_interval *out, long low, long high)
{
    nd_interval_init(out);
    mpz_set_si(out->low, low);
    mpz_set_si(out->high, high);
    out->exponent = -UNIT_BITS;
}

static void set_ratio(mpq_t out, long numerator, unsigned long denominator)
{
    mpq_init(out);
    mpq_set_si(out, numerator, denominator);
    mpq_canonicalize(out);
}

static nd_answer answer_to(question asked, bool negative, bool by_complement)
{
    nd_interval bounds, complement;
    set_bounds(&bounds, asked.low, asked.high);
    set_bounds(&complement, ONE - asked.high, ONE - asked.low);
    mpq_t got;
    nd_tolerance tolerance = {.has_slack = false};
    const int64_t scale = random_between(-1, 1);
    set_ratio(got, (negative ? -asked.got : asked.got) * (scale < 0 ? 10L : 1L),
              scale > 0 ? 10UL * ONE : ONE);
    set_ratio(tolerance.relative, asked.relative, RELATIVE_INVERSE);
    set_ratio(tolerance.absolute, asked.absolute, ONE);
    const nd_real exact = {
        .negative = negative, .bounds = &bounds, .complement = by_complement ? &complement : NULL};
    nd_error error;
    nd_error_init(&error, (nd_scaled){got, scale}, &exact, 1, (size_t)random_between(3, 20));
    const nd_answer answer = nd_error_is_within(&error, &tolerance);
    nd_error_clear(&error);
    mpq_clears(got, tolerance.relative, tolerance.absolute, NULL);
    nd_interval_clear(&bounds);
    nd_interval_clear(&complement);
    return answer;
}

START_TEST(an_answer_holds_throughout_the_bounds)
{
    int answers[ND_YES + 1] = {0};
    for (int trial = 0; trial < trials(5000); trial++) {
        question asked = {.low = random_between(1, ONE - 20)};
        asked.high = asked.low + random_between(1, 19);
        asked.got = asked.low + random_between(-60, 80);
        asked.relative = random_between(0, 4);
        asked.absolute = random_between(0, 30);
        const nd_answer answer = answer_to(asked, _i == 1, _i == 2);
        answers[answer]++;
        for (long exact = asked.low + 1; answer != ND_UNDECIDED && exact < asked.high; exact++)
            if (is_within(asked, exact) != (answer == ND_YES))
                ck_abort_msg("%ld is misjudged against %ld", asked.got, exact);
    }
    ck_assert_int_gt(answers[ND_YES], trials(500));
    ck_assert_int_gt(answers[ND_NO], trials(500));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_answer_holds_throughout_the_bounds, 0, 3);
}
