/* Judges one value at one argument. */
#include "verify/case.h"

#include <inttypes.h>
#include <math.h>

static bool is_infinite(const nd_read_value *number)
{
    return number->form == ND_VALUE_BINARY && isinf(number->binary);
}

static nd_place place_of(nd_case one)
{
    return (nd_place){.line = one.value->line, .x = nd_spell(one.x)};
}

static void take_share(mpq_t percentage)
{
    mpz_mul_ui(mpq_denref(percentage), mpq_denref(percentage), 100);
    mpq_canonicalize(percentage);
}

ndice_status nd_read_exactly(mpq_t out, const nd_read_value *number, bool is_percent,
                             ndice_ctx *ctx)
{
    if (number->form != ND_VALUE_BINARY)
        ND_TRY(ndice_number_parse(out, number->text, ctx));
    else
        mpq_set_d(out, number->binary);
    if (is_percent)
        take_share(out);
    return NDICE_OK;
}

/* A number that lies between the same outcomes, or is the same outcome. It is quick to build. */
static ndice_status read_among_outcomes(mpq_t out, const nd_read_value *number, bool is_percent,
                                        ndice_ctx *ctx)
{
    int64_t scale = 1;
    if (is_infinite(number))
        mpq_set_si(out, number->binary > 0 ? 1 : -1, 1);
    else
        ND_TRY(nd_read_scaled(out, &scale, number, ctx));
    if (scale != 0)
        mpq_set_d(out, ldexp(mpq_sgn(out), scale > 0 ? 100 : -100));
    if (is_percent)
        take_share(out);
    return NDICE_OK;
}

/* Held to just outside the range of outcomes. */
static int64_t floor_of(const mpq_t number)
{
    const int64_t limit = NDICE_MAX_OUTCOME + 1;
    mpz_t whole;
    mpz_init(whole);
    mpz_fdiv_q(whole, mpq_numref(number), mpq_denref(number));
    const int64_t below =
        mpz_cmpabs_ui(whole, (uint64_t)limit) > 0 ? mpz_sgn(whole) * limit : mpz_get_si(whole);
    mpz_clear(whole);
    return below;
}

static bool is_whole(const mpq_t number)
{
    return mpz_cmp_ui(mpq_denref(number), 1) == 0;
}

ndice_status nd_case_is_valid(bool *is_valid, const ndice_report *report, nd_case one)
{
    *is_valid = one.x->form == ND_VALUE_BINARY ? !isnan(one.x->binary) : one.x->text != NULL;
    if (!*is_valid || !report->chosen->quantiles)
        return NDICE_OK;
    mpq_t x;
    mpq_init(x);
    const ndice_status status = read_among_outcomes(x, one.x, one.is_percent, report->ctx);
    *is_valid = mpq_sgn(x) >= 0 && mpq_cmp_ui(x, 1, 1) <= 0;
    mpq_clear(x);
    return status;
}

void nd_judge_invalid_case(ndice_report *report, nd_case one)
{
    report->invalid_cases++;
    const nd_place where = place_of(one);
    if (!nd_is_nan(one.value))
        nd_report_fail(report, one.value, &where, "nan");
}

/* ---- Quantiles ---- */

typedef struct {
    nd_subject *subject;
    bool upper;
    bool is_binary32;
    double level; /* x, rounded to its float type */
} rounded_level;

static bool round_chance(ndice_row *row, const nd_real *chance, void *question)
{
    rounded_level *out = question;
    if (!out->is_binary32)
        return nd_round_binary64(&out->level, &row->formatter, chance, NDICE_ROUND_EVEN);
    float narrow = 0;
    const bool settled = nd_round_binary32(&narrow, &row->formatter, chance, NDICE_ROUND_EVEN);
    out->level = narrow;
    return settled;
}

static ndice_query tail_query(const rounded_level *x)
{
    return nd_rounded_query(x->upper ? NDICE_QUANTITY_SF : NDICE_QUANTITY_CDF);
}

/* Whether the outcome can occur, and its cdf or sf rounds to the level. */
static ndice_status rounds_to_level(bool *holds, const rounded_level *x, int64_t outcome)
{
    const ndice_query query = tail_query(x);
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status =
        nd_subject_event(&row, &rows, x->subject, query, (nd_event){outcome, outcome});
    *holds = status == NDICE_OK && !ndice_row_is_zero(row);
    ndice_rows_free(rows);
    if (!*holds)
        return status;
    rounded_level tail = *x;
    status = nd_subject_event(&row, &rows, x->subject, query,
                              nd_quantity_event(query.quantity, outcome));
    if (status == NDICE_OK)
        status =
            nd_row_settle(row, nd_column_accuracy(NDICE_COLUMN_DOUBLE, 0), round_chance, &tail);
    ndice_rows_free(rows);
    *holds = tail.level == x->level;
    return status;
}

/* Whether the cdf or sf at the outcome is the level itself, rounded down and up alike. */
static ndice_status is_exactly_level(bool *holds, const rounded_level *x, int64_t outcome)
{
    ndice_query query = tail_query(x);
    *holds = x->level > 0 && x->level < 1;
    for (int up = 0; up < 2 && *holds; up++) {
        query.style.rule = up ? NDICE_ROUND_UP : NDICE_ROUND_DOWN;
        ndice_rows *rows = NULL;
        ndice_row *row = NULL;
        double tail = 0;
        ndice_status status = nd_subject_event(&row, &rows, x->subject, query,
                                               nd_quantity_event(query.quantity, outcome));
        if (status == NDICE_OK)
            status = ndice_row_double(&tail, row);
        ndice_rows_free(rows);
        ND_TRY(status);
        *holds = tail == x->level;
    }
    return NDICE_OK;
}

/* The greatest quantile of a chance that rounds to the level: that of the midpoint between the
 * level and the next float. It is the same whether the midpoint rounds to the level or not, since
 * chances just short of it have the same quantile. */
static ndice_status find_last_quantile(int64_t *last, const rounded_level *x)
{
    const float end = x->upper ? 0 : 1;
    mpq_t middle;
    mpq_t next;
    mpq_inits(middle, next, NULL);
    mpq_set_d(middle, x->level);
    mpq_set_d(next,
              x->is_binary32 ? (double)nextafterf((float)x->level, end) : nextafter(x->level, end));
    mpq_add(middle, middle, next);
    mpq_div_2exp(middle, middle, 1);
    const ndice_status status = nd_subject_quantile(last, x->subject, middle, x->upper);
    mpq_clears(middle, next, NULL);
    return status;
}

/* Whether `got` is the quantile of some chance that rounds to the same float as the level. Where a
 * cdf is exactly that float, nothing was rounded, and the next outcome is just the fault of > for
 * >=. */
static ndice_status is_nearby_quantile(bool *is_right, rounded_level x, const mpq_t level,
                                       int64_t got)
{
    float narrow = 0;
    ND_TRY(ndice_round_float(&narrow, level, NDICE_ROUND_EVEN));
    x.level = narrow;
    if (!x.is_binary32)
        ND_TRY(ndice_round_double(&x.level, level, NDICE_ROUND_EVEN));
    if (got == INT64_MIN && x.level == (x.upper ? 1 : 0)) {
        ND_TRY(nd_subject_find_support(x.subject));
        *is_right = x.subject->lowest == INT64_MIN;
        return NDICE_OK;
    }
    if (nd_is_outcome(got))
        ND_TRY(rounds_to_level(is_right, &x, got));
    if (*is_right)
        return NDICE_OK;
    int64_t last = 0;
    ND_TRY(find_last_quantile(&last, &x));
    bool is_one_too_far = false;
    if (got == last && nd_is_outcome(got))
        ND_TRY(is_exactly_level(&is_one_too_far, &x, got - 1));
    *is_right = got == last && !is_one_too_far;
    return NDICE_OK;
}

static nd_excerpt spell_quantile(int64_t quantile)
{
    if (!nd_is_outcome(quantile))
        return nd_abridge(quantile > 0 ? "inf" : "-inf");
    nd_excerpt out = {""};
    ND_APPEND(out.text, "%" PRId64, quantile);
    return out;
}

/* A level such as 1e-9999999 is slow to write out, and powers of two are not. If those on either
 * side of it have one quantile, the upper stands in for it: it rounds to the same float, 0. */
static ndice_status find_quantile(int64_t *quantile, mpq_t level, nd_subject *subject, nd_case one,
                                  bool upper)
{
    int64_t scale = 0;
    ND_TRY(nd_read_scaled(level, &scale, one.x, subject->ctx));
    if (scale < -ND_QUICK_DECADES) {
        int64_t below = 0;
        if (one.is_percent)
            take_share(level);
        mpq_div_2exp(level, level, (mp_bitcnt_t)((double)-scale * (M_LN10 / M_LN2)) + 2);
        ND_TRY(nd_subject_quantile(&below, subject, level, upper));
        mpq_mul_2exp(level, level, 3);
        ND_TRY(nd_subject_quantile(quantile, subject, level, upper));
        if (*quantile == below)
            return NDICE_OK;
    }
    ND_TRY(nd_read_exactly(level, one.x, one.is_percent, subject->ctx));
    return nd_subject_quantile(quantile, subject, level, upper);
}

static ndice_status judge_quantile(ndice_report *report, nd_subject *subject, nd_case one,
                                   mpq_t level, mpq_t value)
{
    const bool upper = report->chosen->quantity == NDICE_QUANTITY_SF;
    int64_t quantile = 0;
    ND_TRY(find_quantile(&quantile, level, subject, one, upper));
    if (!nd_is_nan(one.value))
        ND_TRY(read_among_outcomes(value, one.value, false, report->ctx));
    bool is_right = false;
    if (!nd_is_nan(one.value) && is_whole(value)) {
        int64_t got = floor_of(value);
        if (is_infinite(one.value))
            got = got > 0 ? INT64_MAX : INT64_MIN;
        const rounded_level x = {subject, upper, one.type == NDICE_FLOAT_BINARY32, 0};
        is_right = got == quantile;
        if (!is_right)
            ND_TRY(is_nearby_quantile(&is_right, x, level, got));
    }
    const nd_place where = place_of(one);
    if (!is_right)
        nd_report_fail(report, one.value, &where, spell_quantile(quantile).text);
    return NDICE_OK;
}

/* ---- Either kind ---- */

static ndice_status judge_chance(ndice_report *report, nd_subject *subject, nd_case one, mpq_t x)
{
    ND_TRY(read_among_outcomes(x, one.x, one.is_percent, report->ctx));
    const int64_t below = floor_of(x);
    const int64_t above = below + (!is_whole(x) || !nd_is_outcome(below));
    nd_event event = nd_report_event(report, below, above);
    /* An endless roll may pass the limit on outcomes, but it never reaches infinity. */
    if (is_infinite(one.x))
        event = event.at_least <= 0 && event.at_most >= 0 ? (nd_event){INT64_MIN, INT64_MAX}
                                                          : (nd_event){1, 0};
    const nd_place where = place_of(one);
    return nd_report_judge_event(report, subject, event, one.value, &where);
}

ndice_status nd_judge_case(ndice_report *report, nd_subject *subject, nd_case one)
{
    mpq_t x;
    mpq_t value;
    mpq_inits(x, value, NULL);
    const ndice_status status = report->chosen->quantiles
                                    ? judge_quantile(report, subject, one, x, value)
                                    : judge_chance(report, subject, one, x);
    mpq_clears(x, value, NULL);
    return status;
}
