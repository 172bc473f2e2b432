/* Reading a number in decimal limbs: as text, as an integer, and as bounds. */
#ifndef ND_NUMBER_DECIMAL_H
#define ND_NUMBER_DECIMAL_H

#include "base/buffer.h"
#include "number/interval.h"
#include "number/limbs.h"

/* Time O(size). */
void nd_buffer_add_decimal(ndice_buffer *buffer, const nd_limbs *number);

/* A radix conversion. */
ndice_status nd_decimal_to_integer(mpz_t out, const nd_limbs *number);

/* Bounds on the leading figures of a positive number. Returns how many figures follow them. */
int64_t nd_decimal_leading(nd_interval *out, const nd_limbs *number, size_t precision);

#endif
