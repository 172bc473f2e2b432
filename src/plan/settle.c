/* A row's chance for rounding: first from the leading limbs, and exactly only if they do not
 * decide.
 */
#include "number/decimal.h"
#include "plan/row.h"

/* Up to this many times the precision, dividing by the total is as quick as bounding it. */
enum {
    EXACT_DIVISION_FACTOR = 4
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

ndice_status nd_row_settle(ndice_row *row, size_t precision, nd_settle_fn ask, void *question)
{
    mpz_t count;
    if (row->certainty != ND_UNCERTAIN) {
        const mp_limb_t one = 1;
        mpz_t total;
        ask(row,
            &(nd_real){.numerator = mpz_roinit_n(count, &one, row->certainty == ND_CERTAIN_EVENT),
                       .denominator = mpz_roinit_n(total, &one, 1)},
            question);
        return NDICE_OK;
    }
    ND_TRY(nd_row_need_total(row));
    if (nd_row_is_decimal(row) || 64 * mpz_size(row->total) > EXACT_DIVISION_FACTOR * precision) {
        ND_TRY(bound_by_leading_limbs(row, precision));
        if (ask(row, &(nd_real){.bounds = &row->bounds}, question))
            return NDICE_OK;
    }
    ND_TRY(nd_row_need_count(count, row));
    ask(row, &(nd_real){.numerator = count, .denominator = row->total}, question);
    return NDICE_OK;
}

static bool settle_double(ndice_row *row, const nd_real *chance, void *out)
{
    return nd_round_binary64(out, &row->formatter, chance, row->job->query.style.rule);
}

ndice_status ndice_row_double(double *out, ndice_row *row)
{
    return nd_row_settle(row, nd_column_precision(NDICE_COLUMN_DOUBLE, 0), settle_double, out);
}
