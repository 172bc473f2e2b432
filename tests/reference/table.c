#include "reference/table.h"

#include <stdlib.h>
#include <string.h>

static size_t first_row_from(const reference_table *table, int64_t outcome)
{
    size_t low = 0, high = table->size;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (table->rows[middle].outcome < outcome)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void reference_add_ways(reference_table *table, int64_t outcome, const mpz_t ways)
{
    if (mpz_sgn(ways) == 0)
        return;
    const size_t at = first_row_from(table, outcome);
    if (at == table->size || table->rows[at].outcome != outcome) {
        const bool is_full = (table->size & (table->size + 1)) == 0; /* room is 2^k - 1 rows */
        reference_row *rows = table->rows;
        if (is_full)
            rows = realloc(rows, (2 * table->size + 1) * sizeof *rows);
        if (!rows)
            abort();
        memmove(rows + at + 1, rows + at, (table->size - at) * sizeof *rows);
        rows[at].outcome = outcome;
        mpz_init(rows[at].count);
        *table = (reference_table){rows, table->size + 1};
    }
    mpz_add(table->rows[at].count, table->rows[at].count, ways);
}

void reference_table_clear(reference_table *table)
{
    for (size_t i = 0; i < table->size; i++)
        mpz_clear(table->rows[i].count);
    free(table->rows);
    *table = (reference_table){0};
}

void reference_count(mpz_t count, const reference_table *table, int64_t at_least, int64_t at_most)
{
    mpz_set_ui(count, 0);
    for (size_t i = first_row_from(table, at_least);
         i < table->size && table->rows[i].outcome <= at_most; i++)
        mpz_add(count, count, table->rows[i].count);
}
