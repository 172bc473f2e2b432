/* The text of the rounded columns. */
#ifndef ND_NUMBER_FORMAT_H
#define ND_NUMBER_FORMAT_H

#include "base/columns.h"
#include "number/round.h"

typedef struct {
    size_t digits; /* places; for sci and log, significant digits, at least one */
    ndice_rounding rule;
} nd_style;

/* For a column that is not exact. False, appending nothing, when bounds do not settle the text. */
bool nd_format_rounded(ndice_buffer *out, nd_formatter *formatter, const nd_real *value,
                       ndice_column column, nd_style style);

/* False when bounds do not settle the result. */
bool nd_round_binary64(double *out, nd_formatter *formatter, const nd_real *value,
                       ndice_rounding rule);
bool nd_round_binary32(float *out, nd_formatter *formatter, const nd_real *value,
                       ndice_rounding rule);

/* The relative precision, in bits, that nearly always settles the column for a value up to 1. */
size_t nd_column_precision(ndice_column column, size_t digits);

#endif
