/* Numbers read exactly from ASCII text. */
#ifndef ND_NUMBER_PARSE_H
#define ND_NUMBER_PARSE_H

#include "ndice.h"

/* A few characters can stand for megabytes of digits, so arithmetic on what was read is paid for in
 * advance, from an allowance for the whole text. */
typedef struct {
    double nanoseconds;
} nd_allowance;

/* NDICE_ERROR_LIMIT once the allowance is gone. */
ndice_status nd_spend(nd_allowance *allowance, double nanoseconds, ndice_ctx *ctx);

/* Rough nanoseconds, for operands of these lengths in limbs. */
double nd_product_price(size_t a, size_t b);
double nd_gcd_price(size_t a, size_t b);

typedef struct {
    const char *text;
    size_t at; /* after the number, or after a failure at its place */
    nd_allowance *allowance;
    ndice_ctx *ctx;
} nd_number_reader;

/* Reads a signed integer, decimal, hex float or fraction of those, alone or in f64() or f32(). The
 * caller adds the place to an error. */
ndice_status nd_read_number(mpq_t value, nd_number_reader *reader);

/* The length of the digits that begin the text, with single underscores between them. */
size_t nd_digits_length(const char *text, int base);

/* Unlike ctype.h, these are the same in every locale. */
static inline bool nd_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool nd_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char nd_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

#endif
