/* Small primes, and their powers in products of consecutive integers. */
#ifndef ND_POLY_PRIMES_H
#define ND_POLY_PRIMES_H

#include "base/integers.h"

typedef struct {
    uint32_t *values; /* ascending; released with free */
    size_t count;
} nd_primes;

/* Those up to a limit below 2^32. Time and memory O(limit). */
ndice_status nd_primes_new(nd_primes *out, uint64_t limit);

/* How many of them are at most the limit. */
size_t nd_primes_up_to(const nd_primes *primes, uint64_t limit);

/* The integers above `low`, up to `high`. */
typedef struct {
    uint64_t low;
    uint64_t high;
} nd_factor_run;

/* The exponent of a prime in the product of two runs, by Legendre's formula. */
static inline uint64_t nd_exponent_in_runs(uint64_t prime, nd_factor_run a, nd_factor_run b)
{
    uint64_t exponent = 0;
    const uint64_t greatest = ND_MAX(a.high, b.high);
    if (greatest > UINT32_MAX) {
        while (a.high > a.low || b.high > b.low) {
            a = (nd_factor_run){a.low / prime, a.high / prime};
            b = (nd_factor_run){b.low / prime, b.high / prime};
            exponent += a.high - a.low + b.high - b.low;
        }
        return exponent;
    }
    /* The reciprocal is too great by less than 2^-64, which no quotient of 32 bits notices. */
    for (uint64_t power = prime; power <= greatest; power *= prime) {
        const nd_uint128 reciprocal = UINT64_MAX / power + 1;
        exponent += (uint64_t)(a.high * reciprocal >> 64) - (uint64_t)(a.low * reciprocal >> 64) +
                    (uint64_t)(b.high * reciprocal >> 64) - (uint64_t)(b.low * reciprocal >> 64);
    }
    return exponent;
}

/* The product of primes[i]^exponents[i], as a product tree. */
void nd_multiply_prime_powers(mpz_t out, const uint32_t *primes, const uint64_t *exponents,
                              size_t count);

#endif
