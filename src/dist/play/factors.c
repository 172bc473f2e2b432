/* Eliminates one row at a time, in a dense copy with a bit for each column in use. */
#include "dist/play/factors.h"

#include <stdlib.h>

#include "base/memory.h"

static const uint64_t FIRST_PRIME = (UINT64_C(1) << 62) - 57;
static const double INVERSE_NS = 500;

/* a b / 2^64. */
static uint64_t times(uint64_t a, uint64_t b, const nd_lu *lu)
{
    const nd_uint128 product = (nd_uint128)a * b;
    const uint64_t quotient = (uint64_t)product * lu->inverse;
    const uint64_t high = (uint64_t)(product >> 64);
    const uint64_t taken = (uint64_t)((nd_uint128)quotient * lu->prime >> 64);
    return high - taken + (high < taken ? lu->prime : 0);
}

static uint64_t minus(uint64_t a, uint64_t b, const nd_lu *lu)
{
    return a - b + (a < b ? lu->prime : 0);
}

static uint64_t residue_of(const mpz_t value, const nd_lu *lu)
{
    return (uint64_t)(((nd_uint128)mpz_fdiv_ui(value, lu->prime) << 64) % lu->prime);
}

/* By Fermat's little theorem. */
static uint64_t inverse_of(uint64_t value, const nd_lu *lu)
{
    uint64_t power = value;
    for (uint64_t exponent = lu->prime - 3; exponent > 0; exponent /= 2) {
        power = exponent % 2 != 0 ? times(power, value, lu) : power;
        value = times(value, value, lu);
    }
    return power;
}

static void subtract_multiple(uint64_t *dense, uint64_t factor, size_t first, size_t end,
                              const nd_lu *factors)
{
    const nd_lu lu = *factors;
    for (const nd_factor_entry *entry = lu.entries + first; entry < lu.entries + end; entry++)
        dense[entry->column] = minus(dense[entry->column], times(factor, entry->value, &lu), &lu);
}

/* All zeros between rows. */
typedef struct {
    uint64_t *values;
    uint64_t *in_use;
    size_t first_word;
    size_t last_word;
} dense_row;

static void use_column(dense_row *row, size_t column)
{
    row->in_use[column / 64] |= UINT64_C(1) << column % 64;
    row->first_word = ND_MIN(row->first_word, column / 64);
    row->last_word = ND_MAX(row->last_word, column / 64);
}

/* Takes the row's entries from left to right. Each left of the diagonal adds more to its right.
 * Returns the number of products. */
static size_t eliminate(nd_lu *lu, dense_row *row, size_t diagonal)
{
    size_t products = 0;
    for (size_t word = row->first_word; word <= row->last_word; word++) {
        while (row->in_use[word] != 0) {
            const size_t column = 64 * word + (size_t)__builtin_ctzll(row->in_use[word]);
            uint64_t value = row->values[column];
            row->in_use[word] &= row->in_use[word] - 1;
            row->values[column] = 0;
            if (column == diagonal) {
                lu->rows[diagonal].upper = lu->entry_count;
                lu->rows[diagonal].inverse_pivot = inverse_of(value, lu);
                continue;
            }
            if (column < diagonal) {
                const nd_factor_row *above = &lu->rows[column];
                value = times(value, above->inverse_pivot, lu);
                subtract_multiple(row->values, value, above->upper, above[1].lower, lu);
                for (size_t i = above->upper; i < above[1].lower; i++)
                    use_column(row, lu->entries[i].column);
                products += above[1].lower - above->upper;
            }
            lu->entries[lu->entry_count++] = (nd_factor_entry){column, value};
        }
    }
    return 2 * products + (row->last_word - row->first_word) / 4;
}

/* Stops with `size` short of the matrix's if the prime divides a pivot. */
static ndice_status factor_rows(nd_lu *lu, dense_row *row, const nd_matrix *matrix,
                                nd_evaluator *evaluator)
{
    lu->inverse = lu->prime;
    while (lu->inverse * lu->prime != 1)
        lu->inverse *= 2 - lu->inverse * lu->prime;
    lu->entry_count = 0;
    for (lu->size = 0; lu->size < matrix->size; lu->size++) {
        const size_t i = lu->size;
        const size_t room = lu->entry_count + matrix->size;
        ND_TRY(nd_reserve_bytes(&lu->bytes, 3 * (double)room * sizeof *lu->entries, evaluator));
        nd_factor_entry *entries = nd_grow(lu->entries, &lu->entry_capacity, room, sizeof *entries);
        if (!entries)
            return NDICE_ERROR_MEMORY;
        lu->entries = entries;
        row->first_word = row->last_word = i / 64;
        use_column(row, i);
        row->values[i] = residue_of(matrix->totals[i], lu);
        for (size_t k = matrix->first_link[i]; k < matrix->first_link[i + 1]; k++) {
            const nd_link *link = &matrix->links[k];
            use_column(row, link->to);
            row->values[link->to] = minus(row->values[link->to], residue_of(link->weight, lu), lu);
        }
        const size_t products = eliminate(lu, row, i);
        lu->rows[i + 1].lower = lu->entry_count;
        ND_TRY(nd_count_work(INVERSE_NS + ND_MODULAR_NS * (double)products, evaluator));
        if (lu->rows[i].inverse_pivot == 0)
            break;
    }
    return NDICE_OK;
}

static uint64_t next_prime(uint64_t prime)
{
    mpz_t next;
    mpz_init_set_ui(next, prime);
    mpz_nextprime(next, next);
    prime = mpz_get_ui(next);
    mpz_clear(next);
    return prime;
}

ndice_status nd_lu_factor(nd_lu *lu, const nd_matrix *matrix, nd_evaluator *evaluator)
{
    dense_row row = {.values = nd_allocate(matrix->size, sizeof(uint64_t)),
                     .in_use = nd_allocate(matrix->size / 64 + 1, sizeof(uint64_t))};
    lu->rows = nd_allocate(matrix->size + 1, sizeof *lu->rows);
    ndice_status status = row.values && row.in_use && lu->rows ? NDICE_OK : NDICE_ERROR_MEMORY;
    while (status == NDICE_OK && lu->size < matrix->size) {
        lu->prime = lu->prime == 0 ? FIRST_PRIME : next_prime(lu->prime);
        status = factor_rows(lu, &row, matrix, evaluator);
    }
    free(row.values);
    free(row.in_use);
    return status;
}

void nd_lu_solve(uint64_t *residues, const nd_lu *lu)
{
    const nd_factor_row *rows = lu->rows;
    for (size_t i = 0; i < lu->size; i++) {
        residues[i] = times(residues[i], rows[i].inverse_pivot, lu);
        subtract_multiple(residues, residues[i], rows[i].upper, rows[i + 1].lower, lu);
    }
    for (size_t i = lu->size; i-- > 0;)
        subtract_multiple(residues, residues[i], rows[i].lower, rows[i].upper, lu);
}

void nd_lu_release(nd_lu *lu, nd_evaluator *evaluator)
{
    evaluator->bytes -= lu->bytes;
    free(lu->rows);
    free(lu->entries);
    *lu = (nd_lu){0};
}
