#include "plan/row.h"

#include "number/reduce.h"
#include "poly/closed_form.h"
#include "poly/event.h"

/* Up to this many times the precision, dividing by the total is as quick as bounding it. */
enum {
    EXACT_DIVISION_FACTOR = 4
};

void nd_row_init(ndice_row *row, const nd_job *job, nd_progress *progress)
{
    *row = (ndice_row){.job = job, .progress = progress};
    mpq_init(row->fraction);
    mpz_inits(row->own_count, row->total, row->primes, NULL);
    nd_interval_init(&row->inverse);
    nd_interval_init(&row->bounds);
    nd_formatter_init(&row->formatter);
}

void nd_row_clear(ndice_row *row)
{
    mpq_clear(row->fraction);
    mpz_clears(row->own_count, row->total, row->primes, NULL);
    nd_interval_clear(&row->inverse);
    nd_interval_clear(&row->bounds);
    nd_formatter_clear(&row->formatter);
    nd_buffer_release(&row->text);
}

static ndice_status need_total(ndice_row *row)
{
    if (row->has_total)
        return NDICE_OK;
    const nd_job *job = row->job;
    ND_TRY(nd_range_admit(job->range, job->expr, row->progress->ctx));
    ND_TRY(nd_admit(nd_job_total_cost(job), row->progress->ctx));
    nd_sum_total(row->total, &job->sum);
    nd_sum_primes(row->primes, &job->sum);
    row->has_total = true;
    return NDICE_OK;
}

static ndice_status count_event(ndice_row *row)
{
    const nd_job *job = row->job;
    if (job->route == ND_ROUTE_CLOSED_FORM)
        return nd_closed_form(row->own_count, &job->sum, row->first, row->last, row->progress);
    return nd_count_event(row->own_count, &job->sum, &job->support, row->first, row->last,
                          row->progress);
}

static ndice_status need_count(mpz_t view, ndice_row *row)
{
    if (!row->entry.has_count) {
        mpz_set_ui(row->own_count, 0);
        if (row->certainty == ND_UNCERTAIN) {
            ND_TRY(nd_explain(count_event(row), row->progress->ctx));
        } else if (row->certainty == ND_CERTAIN_EVENT) {
            ND_TRY(need_total(row));
            mpz_set(row->own_count, row->total);
        }
        row->entry.count = nd_limbs_of(row->own_count);
        row->entry.has_count = true;
    }
    nd_limbs_view(view, &row->entry.count);
    return NDICE_OK;
}

ndice_status nd_row_load(ndice_row *row, nd_entry entry)
{
    const ndice_query *query = &row->job->query;
    row->entry = entry;
    row->has_fraction = false;
    row->certainty = nd_job_classify(
        &row->first, &row->last, row->job,
        query->is_event ? query->event : nd_quantity_event(query->quantity, entry.outcome));
    if (row->certainty == ND_UNCERTAIN) {
        mpz_t count;
        ND_TRY(need_count(count, row));
        if (mpz_sgn(count) == 0)
            row->certainty = ND_IMPOSSIBLE_EVENT;
    }
    return NDICE_OK;
}

static ndice_status need_fraction(ndice_row *row)
{
    if (row->has_fraction)
        return NDICE_OK;
    if (row->certainty == ND_UNCERTAIN) {
        mpz_t count;
        ND_TRY(need_count(count, row));
        ND_TRY(need_total(row));
        nd_reduce(row->fraction, count, row->total, row->primes);
    } else {
        mpq_set_ui(row->fraction, row->certainty == ND_CERTAIN_EVENT ? 1 : 0, 1);
    }
    row->has_fraction = true;
    return NDICE_OK;
}

/* Takes the chance, and says whether that settled its question. It must for an exact ratio. */
typedef bool (*settle_fn)(ndice_row *row, const nd_real *chance, void *question);

/* Offers bounds from the leading limbs, and then the exact ratio. */
static ndice_status settle(ndice_row *row, size_t precision, settle_fn ask, void *question)
{
    if (row->certainty != ND_UNCERTAIN) {
        ND_TRY(need_fraction(row));
        ask(row,
            &(nd_real){.numerator = mpq_numref(row->fraction),
                       .denominator = mpq_denref(row->fraction)},
            question);
        return NDICE_OK;
    }
    mpz_t count;
    ND_TRY(need_count(count, row));
    ND_TRY(need_total(row));
    if (64 * mpz_size(row->total) > EXACT_DIVISION_FACTOR * precision) {
        if (row->inverse_precision < precision) {
            nd_interval_set_integer(&row->bounds, row->total, precision);
            nd_interval_set_power(&row->inverse, 1, 0, precision);
            nd_interval_divide(&row->inverse, &row->inverse, &row->bounds, precision);
            row->inverse_precision = precision;
        }
        nd_interval_set_integer(&row->bounds, count, precision);
        nd_interval_multiply(&row->bounds, &row->bounds, &row->inverse, precision);
        if (ask(row, &(nd_real){.bounds = &row->bounds}, question))
            return NDICE_OK;
    }
    ask(row, &(nd_real){.numerator = count, .denominator = row->total}, question);
    return NDICE_OK;
}

int64_t ndice_row_outcome(const ndice_row *row)
{
    return row->entry.outcome;
}

bool ndice_row_is_zero(const ndice_row *row)
{
    return row->certainty == ND_IMPOSSIBLE_EVENT;
}

ndice_status ndice_row_count(mpz_t count, ndice_row *row)
{
    mpz_t view;
    ND_TRY(need_count(view, row));
    mpz_set(count, view);
    return NDICE_OK;
}

ndice_status ndice_row_total(mpz_t total, ndice_row *row)
{
    ND_TRY(need_total(row));
    mpz_set(total, row->total);
    return NDICE_OK;
}

ndice_status ndice_row_probability(mpq_t p, ndice_row *row)
{
    ND_TRY(need_fraction(row));
    mpq_set(p, row->fraction);
    return NDICE_OK;
}

static bool settle_double(ndice_row *row, const nd_real *chance, void *out)
{
    return nd_round_binary64(out, &row->formatter, chance, row->job->query.style.rule);
}

ndice_status ndice_row_double(double *out, ndice_row *row)
{
    return settle(row, nd_column_precision(NDICE_COLUMN_DOUBLE, 0), settle_double, out);
}

typedef struct {
    ndice_buffer *buffer;
    ndice_column column;
} text_question;

static bool settle_text(ndice_row *row, const nd_real *chance, void *question)
{
    const text_question *text = question;
    return nd_format_rounded(text->buffer, &row->formatter, chance, text->column,
                             row->job->query.style);
}

static ndice_status append_exact(ndice_buffer *buffer, ndice_row *row, ndice_column column)
{
    mpz_t count;
    if (column == NDICE_COLUMN_COUNT) {
        ND_TRY(need_count(count, row));
        nd_buffer_add_mpz(buffer, count);
        return NDICE_OK;
    }
    if (column == NDICE_COLUMN_TOTAL) {
        ND_TRY(need_total(row));
        nd_buffer_add_mpz(buffer, row->total);
        return NDICE_OK;
    }
    ND_TRY(need_fraction(row));
    if (column != NDICE_COLUMN_DENOMINATOR)
        nd_buffer_add_mpz(buffer, mpq_numref(row->fraction));
    if (column == NDICE_COLUMN_FRACTION && row->certainty == ND_UNCERTAIN)
        nd_buffer_add(buffer, "/", 1);
    else if (column != NDICE_COLUMN_DENOMINATOR)
        return NDICE_OK;
    nd_buffer_add_mpz(buffer, mpq_denref(row->fraction));
    return NDICE_OK;
}

ndice_status ndice_buffer_append_column(ndice_buffer *buffer, ndice_row *row, ndice_column column)
{
    const nd_style style = row->job->query.style;
    ND_TRY(nd_check_column(column, style, row->progress->ctx));
    if (nd_column_is_exact(column))
        ND_TRY(append_exact(buffer, row, column));
    else
        ND_TRY(settle(row, nd_column_precision(column, style.digits), settle_text,
                      &(text_question){buffer, column}));
    return nd_explain(nd_buffer_status(buffer), row->progress->ctx);
}

ndice_status ndice_row_text(const char **text, ndice_row *row, ndice_column column)
{
    ndice_buffer_clear(&row->text);
    const ndice_status status = ndice_buffer_append_column(&row->text, row, column);
    *text = status == NDICE_OK ? row->text.text : NULL;
    return status;
}
