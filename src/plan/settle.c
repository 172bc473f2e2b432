/* A row's chance for rounding: first from bounds, and exactly only if they do not decide. The
 * bounds come from the count's leading limbs or, where there is no count, from an enclosure. */
#include "number/decimal.h"
#include "number/logarithm.h"
#include "plan/source.h"
#include "plan/text_cost.h"

enum {
    /* Up to this many times the precision, dividing by the total is as quick as bounding it. */
    EXACT_DIVISION_FACTOR = 4,
    /* A value that so many more bits do not settle is taken to be on a boundary. */
    MAX_EXTRA_PRECISION = 1200
};

static void need_unit(ndice_row *row, int64_t figures, size_t precision)
{
    if (row->unit_precision >= precision && row->unit_figures == figures)
        return;
    row->unit_precision = ND_MAX(row->unit_precision, precision);
    row->unit_figures = figures;
    nd_interval total;
    nd_interval_init(&total);
    nd_interval_set_integer(&total, row->total, row->unit_precision);
    nd_interval_set_power(&row->unit, 10, figures, row->unit_precision);
    nd_interval_divide(&row->unit, &row->unit, &total, row->unit_precision);
    nd_interval_clear(&total);
}

static ndice_status bound_by_leading_limbs(ndice_row *row, size_t precision)
{
    int64_t figures = 0;
    if (nd_row_is_decimal(row)) {
        figures = nd_decimal_leading(&row->bounds, &row->entry.count, precision);
    } else {
        mpz_t count;
        ND_TRY(nd_row_need_count(count, row));
        nd_interval_set_integer(&row->bounds, count, precision);
    }
    need_unit(row, figures, precision);
    nd_interval_multiply(&row->bounds, &row->bounds, &row->unit, precision);
    nd_interval_cap_at_one(&row->bounds);
    return NDICE_OK;
}

static ndice_status settle_by_count(ndice_row *row, size_t precision, nd_settle_fn ask,
                                    void *question)
{
    mpz_t count;
    if (!row->entry.has_count)
        ND_TRY(nd_row_need_count(count, row));
    ND_TRY(nd_row_need_total(row));
    if (nd_row_is_decimal(row) || 64 * mpz_size(row->total) > EXACT_DIVISION_FACTOR * precision) {
        ND_TRY(bound_by_leading_limbs(row, precision));
        if (ask(row, &(nd_real){.bounds = &row->bounds}, question))
            return NDICE_OK;
    }
    ND_TRY(nd_row_need_count(count, row));
    ND_TRY(nd_row_admit_ratio(row));
    ask(row, &(nd_real){.numerator = count, .denominator = row->total}, question);
    return nd_row_poll(row, row->total);
}

/* Asks the source for ever tighter bounds, until they settle the question or it gives up. */
static ndice_status settle_by_bounds(bool *settled, ndice_row *row, nd_accuracy accuracy,
                                     nd_settle_fn ask, void *question)
{
    const size_t most = accuracy.precision + MAX_EXTRA_PRECISION;
    for (bool is_retry = false;; is_retry = true) {
        nd_real chance = {0};
        ND_TRY(row->job->source->bound(&chance, row, accuracy, is_retry));
        if (!chance.numerator && !chance.bounds)
            return NDICE_OK;
        *settled = ask(row, &chance, question);
        if (*settled || accuracy.precision == most)
            return NDICE_OK;
        accuracy = (nd_accuracy){ND_MIN(2 * accuracy.precision, most), 0};
    }
}

static ndice_status refuse_unproved(ndice_ctx *ctx)
{
    const ndice_ctx exact = *ctx;
    return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                   "bounds cannot settle this value, which lies on a rounding boundary or between "
                   "far likelier outcomes, and to find it exactly %s",
                   exact.error);
}

ndice_status nd_row_settle(ndice_row *row, nd_accuracy accuracy, nd_settle_fn ask, void *question)
{
    ndice_ctx *ctx = row->progress->ctx;
    ND_TRY(nd_row_has_chance(row));
    if (row->certainty != ND_UNCERTAIN) {
        const nd_real chance = nd_row_ratio(row, row->certainty == ND_CERTAIN_EVENT ? 1 : 0, 1);
        ask(row, &chance, question);
        return NDICE_OK;
    }
    if (!row->job->works_by_bounds || row->has_own_count)
        return settle_by_count(row, accuracy.precision, ask, question);
    bool settled = false;
    ND_TRY(nd_explain(settle_by_bounds(&settled, row, accuracy, ask, question), ctx));
    const ndice_status status =
        settled ? NDICE_OK : settle_by_count(row, accuracy.precision, ask, question);
    if (status == NDICE_ERROR_NO_METHOD && nd_job_is_endless(row->job))
        return ND_FAIL(ctx, NDICE_ERROR_LIMIT,
                       "bounds cannot settle this value, which may be 0 or lie on a rounding "
                       "boundary, and no exact chance is known for these endless dice");
    return status == NDICE_ERROR_LIMIT ? refuse_unproved(ctx) : status;
}

static bool settle_double(ndice_row *row, const nd_real *chance, void *out)
{
    return nd_round_binary64(out, &row->formatter, chance, row->job->query.style.rule);
}

ndice_status ndice_row_double(double *out, ndice_row *row)
{
    return nd_row_settle(row, nd_column_accuracy(NDICE_COLUMN_DOUBLE, 0), settle_double, out);
}

typedef struct {
    ndice_row *row;
    double value;
} log_question;

static bool round_log(const nd_real *logarithm, void *question)
{
    log_question *wanted = question;
    return settle_double(wanted->row, logarithm, &wanted->value);
}

static bool settle_log(ndice_row *row, const nd_real *chance, void *question)
{
    (void)row;
    return (chance->numerator && mpz_sgn(chance->numerator) == 0) ||
           nd_settle_log(chance, nd_column_precision(NDICE_COLUMN_DOUBLE, 0), round_log, question);
}

ndice_status ndice_row_log(double *out, ndice_row *row)
{
    const nd_accuracy accuracy = {nd_column_precision(NDICE_COLUMN_DOUBLE, 0), 0};
    log_question wanted = {row, -INFINITY};
    ND_TRY(nd_row_settle(row, accuracy, settle_log, &wanted));
    *out = wanted.value;
    return NDICE_OK;
}

typedef struct {
    mpz_ptr low;
    mpz_ptr high;
    int64_t exponent;
    size_t bits;
} bounds_question;

static bool settle_bounds(ndice_row *row, const nd_real *chance, void *question)
{
    bounds_question *wanted = question;
    if (!chance->bounds) {
        const int64_t shift = (int64_t)wanted->bits + 2 + nd_bit_length(chance->denominator) -
                              nd_bit_length(chance->numerator);
        wanted->exponent = -shift;
        mpz_mul_2exp(wanted->high, chance->numerator, (mp_bitcnt_t)shift);
        mpz_fdiv_q(wanted->low, wanted->high, chance->denominator);
        mpz_cdiv_q(wanted->high, wanted->high, chance->denominator);
        return true;
    }
    wanted->exponent = chance->bounds->exponent;
    mpz_set(wanted->low, chance->bounds->low);
    mpz_set(wanted->high, chance->bounds->high);
    mpz_sub(row->quotient, wanted->high, wanted->low);
    return nd_bit_length(row->quotient) + (int64_t)wanted->bits < nd_bit_length(wanted->low);
}

ndice_status ndice_row_bounds(mpz_t low, mpz_t high, int64_t *exponent, ndice_row *row, size_t bits)
{
    if (bits > 4 * (size_t)NDICE_MAX_DIGITS)
        return ND_FAIL(row->progress->ctx, NDICE_ERROR_LIMIT, "bounds have at most %d bits",
                       4 * NDICE_MAX_DIGITS);
    const nd_accuracy accuracy = {bits + 16, 0};
    if (bits > MAX_EXTRA_PRECISION) {
        const double longest = 2 * (double)bits;
        ND_TRY(nd_row_admit(row, nd_ratio_cost(longest), longest));
    }
    bounds_question wanted = {low, high, 0, bits};
    ND_TRY(nd_row_settle(row, accuracy, settle_bounds, &wanted));
    *exponent = wanted.exponent;
    return NDICE_OK;
}
