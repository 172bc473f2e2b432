/* Small primes, and their powers in products of consecutive integers. */
#ifndef ND_POLY_PRIMES_H
#define ND_POLY_PRIMES_H

#include "ndice.h"

typedef struct {
    uint32_t *values; /* ascending; released with free */
    size_t count;
} nd_primes;

/* Those up to a limit below 2^32. Time and memory O(limit). */
ndice_status nd_primes_new(nd_primes *out, uint64_t limit);

/* How many of them are at most the limit. */
size_t nd_primes_up_to(const nd_primes *primes, uint64_t limit);

/* The exponent of a prime in high! / low!, by Legendre's formula. */
static inline uint64_t nd_exponent_between(uint64_t prime, uint64_t low, uint64_t high)
{
    uint64_t exponent = 0;
    while (high > low && high >= prime) {
        high /= prime;
        low /= prime;
        exponent += high - low;
    }
    return exponent;
}

/* The product of primes[i]^exponents[i], as a product tree. */
void nd_multiply_prime_powers(mpz_t out, const uint32_t *primes, const uint64_t *exponents,
                              size_t count);

#endif
