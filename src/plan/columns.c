/* A row's columns as text. */
#include "base/memory.h"
#include "number/decimal.h"
#include "number/reduce.h"
#include "plan/residue_source.h"
#include "plan/row.h"
#include "plan/source.h"
#include "plan/text_cost.h"

enum {
    SLOW_DIGITS = 10000,   /* so many can take milliseconds */
    MAX_DENOMINATORS = 509 /* a prime, as it is the hash's modulus */
};

/* The cache's place for total / divisor. Its text is empty if it is not there yet. */
static nd_denominator *find_denominator(ndice_row *row)
{
    if (!row->denominators) {
        const size_t fitting = ND_DENOMINATOR_CACHE_BYTES / (mpz_sizeinbase(row->total, 10) + 64);
        const size_t count =
            row->job->estimate.rows < 100 ? 1 : ND_MIN(fitting | 1, MAX_DENOMINATORS);
        row->denominators = nd_allocate(count, sizeof *row->denominators);
        if (!row->denominators)
            return NULL;
        for (; row->denominator_count < count; row->denominator_count++)
            mpz_init(row->denominators[row->denominator_count].divisor);
    }
    const uint64_t hash =
        mpz_fdiv_ui(row->divisor, 4294967291) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    nd_denominator *slot = &row->denominators[hash % row->denominator_count];
    if (mpz_cmp(slot->divisor, row->divisor) != 0) {
        mpz_set(slot->divisor, row->divisor);
        ndice_buffer_clear(&slot->text);
    }
    return slot;
}

/* Of the total over the row's divisor, which the stripper holds too if `stripped`. */
static ndice_status append_denominator(ndice_buffer *buffer, ndice_row *row, bool stripped)
{
    nd_denominator *slot = find_denominator(row);
    if (!slot)
        return NDICE_ERROR_MEMORY;
    if (slot->text.length == 0 && stripped) {
        nd_buffer_add_decimal(&slot->text, nd_stripped_total(row->stripper));
    } else if (slot->text.length == 0) {
        mpz_divexact(row->quotient, row->total, row->divisor);
        nd_buffer_add_mpz(&slot->text, row->quotient);
        ND_TRY(nd_row_poll(row, row->quotient));
    }
    ND_TRY(nd_buffer_status(&slot->text));
    nd_buffer_add(buffer, slot->text.text, slot->text.length);
    return NDICE_OK;
}

/* Sets the row's divisor to the gcd of its count and its total. */
static ndice_status reduce(bool *stripped, ndice_row *row)
{
    ND_TRY(nd_row_need_total(row));
    if (nd_row_is_decimal(row) && nd_query_shows_any(&row->job->query, ND_IS_REDUCED)) {
        if (!row->stripper)
            ND_TRY(nd_stripper_new(&row->stripper, row->total, row->primes));
        *stripped = nd_strip(row->divisor, row->stripper, &row->entry.count);
    }
    if (!*stripped) {
        mpz_t count;
        ND_TRY(nd_row_need_count(count, row));
        nd_common_divisor(row->divisor, count, row->total, row->primes);
        mpz_divexact(row->quotient, count, row->divisor);
        ND_TRY(nd_row_poll(row, count));
    }
    return NDICE_OK;
}

static ndice_status append_fraction(ndice_buffer *buffer, ndice_row *row, ndice_column column)
{
    if (row->certainty != ND_UNCERTAIN) {
        const bool zero = ndice_row_is_zero(row) && column != NDICE_COLUMN_DENOMINATOR;
        nd_buffer_add_text(buffer, zero ? "0" : "1");
        return NDICE_OK;
    }
    bool stripped = false;
    ND_TRY(reduce(&stripped, row));
    if (column != NDICE_COLUMN_DENOMINATOR && stripped)
        nd_buffer_add_decimal(buffer, &row->stripper->numerator);
    else if (column != NDICE_COLUMN_DENOMINATOR)
        nd_buffer_add_mpz(buffer, row->quotient);
    if (!stripped)
        ND_TRY(nd_row_poll(row, row->quotient));
    if (column == NDICE_COLUMN_FRACTION)
        nd_buffer_add_text(buffer, "/");
    return column == NDICE_COLUMN_NUMERATOR ? NDICE_OK : append_denominator(buffer, row, stripped);
}

static ndice_status append_count(ndice_buffer *buffer, ndice_row *row, ndice_column column)
{
    const bool is_count = column == NDICE_COLUMN_COUNT;
    if (nd_job_holds_residues(row->job) && is_count && row->entry.has_count) {
        const nd_limbs residue = row->entry.count;
        nd_buffer_add_integer(buffer, residue.size > 0 ? (int64_t)*residue.limbs : 0);
        return NDICE_OK;
    }
    /* For chances alone, a source may work over a shorter total than the roll's. */
    const bool has_whole_total =
        !row->job->source->whole_total || nd_query_shows_any(&row->job->query, ND_NEEDS_WAYS);
    const bool is_shown_as_held = has_whole_total && row->job->unused_scale.scale.count == 0 &&
                                  !nd_job_is_endless(row->job) && row->job->query.modulus == 0;
    if (is_shown_as_held && is_count && nd_row_is_decimal(row)) {
        nd_buffer_add_decimal(buffer, &row->entry.count);
        return NDICE_OK;
    }
    if (is_shown_as_held && !is_count) {
        ND_TRY(nd_row_need_total(row));
        mpz_set_ui(row->divisor, 1);
        return append_denominator(buffer, row, false);
    }
    ND_TRY((is_count ? ndice_row_count : ndice_row_total)(row->quotient, row));
    nd_buffer_add_mpz(buffer, row->quotient);
    return nd_row_poll(row, row->quotient);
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

/* The text of a column that the query does not show. Its count and total admit themselves. */
static ndice_status admit_column(ndice_row *row, ndice_column column)
{
    const nd_job *job = row->job;
    const bool is_short = row->certainty != ND_UNCERTAIN && !nd_column_has(column, ND_NEEDS_WAYS);
    const bool is_zero = ndice_row_is_zero(row) && column == NDICE_COLUMN_COUNT;
    if (nd_column_is_exact(column) && (is_short || is_zero))
        return NDICE_OK;
    /* A count in a far tail is much shorter than the total. */
    double bits = nd_column_has(column, ND_NEEDS_WAYS) ? nd_job_total_bits(job) : job->total_bits;
    if (column == NDICE_COLUMN_COUNT) {
        mpz_t count;
        ND_TRY(nd_row_need_count(count, row));
        bits = (double)nd_bit_length(count) + job->unused_scale.bits;
    }
    ndice_query alone = job->query;
    alone.columns = nd_only_column(column);
    nd_cost cost = nd_row_text_cost(&alone, (nd_text_size){bits, bits, ND_BINARY});
    if (nd_column_has(column, ND_IS_REDUCED))
        cost.bytes += 3 * nd_integer_bytes(bits); /* the count, the total and the quotient */
    ND_TRY(nd_row_admit(row, cost, nd_column_is_exact(column) ? bits : 0));
    if (column != NDICE_COLUMN_COUNT)
        row->admitted_columns |= alone.columns;
    return NDICE_OK;
}

static ndice_status append(ndice_buffer *buffer, ndice_row *row, ndice_column column)
{
    if (row->job->query.modulus == 0 &&
        !((row->job->query.columns | row->admitted_columns) & nd_only_column(column)))
        ND_TRY(admit_column(row, column));
    if (nd_column_has(column, ND_NEEDS_WAYS))
        return append_count(buffer, row, column);
    if (nd_column_is_exact(column))
        return append_fraction(buffer, row, column);
    const size_t digits = row->job->query.style.digits;
    ND_TRY(nd_row_settle(row, nd_column_accuracy(column, digits), settle_text,
                         &(text_question){buffer, column}));
    return digits < SLOW_DIGITS ? NDICE_OK : nd_progress_poll(row->progress);
}

ndice_status ndice_buffer_append_column(ndice_buffer *buffer, ndice_row *row, ndice_column column)
{
    ND_TRY(nd_check_column(column, &row->job->query, row->progress->ctx));
    const ndice_status status = append(buffer, row, column);
    return nd_explain(status != NDICE_OK ? status : nd_buffer_status(buffer), row->progress->ctx);
}

ndice_status ndice_row_text(const char **text, ndice_row *row, ndice_column column)
{
    ndice_buffer_clear(&row->text);
    const ndice_status status = ndice_buffer_append_column(&row->text, row, column);
    *text = status == NDICE_OK ? row->text.text : NULL;
    return status;
}
