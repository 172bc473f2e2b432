/* An exact distribution, held in the plainest way. */
#ifndef TESTS_REFERENCE_TABLE_H
#define TESTS_REFERENCE_TABLE_H

#include "ndice.h"

typedef struct {
    int64_t outcome;
    mpz_t count;
} reference_row;

/* The rows ascend, and every count is positive. {0} is an empty table. */
typedef struct {
    reference_row *rows;
    size_t size;
} reference_table;

void reference_add_ways(reference_table *table, int64_t outcome, const mpz_t ways);
void reference_table_clear(reference_table *table);

/* The ways that at_least <= X <= at_most. */
void reference_count(mpz_t count, const reference_table *table, int64_t at_least, int64_t at_most);

#endif
