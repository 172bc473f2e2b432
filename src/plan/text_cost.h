/* The sizes and costs of what a row makes from its count: its fraction and its text. */
#ifndef ND_PLAN_TEXT_COST_H
#define ND_PLAN_TEXT_COST_H

#include "base/budget.h"
#include "number/limbs.h"
#include "plan/query.h"

enum {
    ND_OUTCOME_BYTES = 21,    /* with a sign and a separator */
    ND_COLUMN_SPARE_BYTES = 5 /* beside its digits */
};

typedef struct {
    double count_bits;
    double total_bits;
    nd_radix radix; /* of the count */
} nd_text_size;

/* A row keeps the text of recent denominators, up to this much. */
#define ND_DENOMINATOR_CACHE_BYTES (2 << 20)

/* At most, with the outcome and the separators. */
double nd_row_text_bytes(const ndice_query *query, nd_text_size size);

nd_cost nd_row_text_cost(const ndice_query *query, nd_text_size size);

/* Of so many rows, one after another. */
nd_cost nd_text_cost(const ndice_query *query, nd_text_size size, double rows);

/* Of putting a count over a total of so many bits in lowest terms, or of rounding their ratio. */
nd_cost nd_ratio_cost(double bits);

#endif
