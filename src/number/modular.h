/* Arithmetic modulo a word, for 2 <= modulus < 2^63. Residues are below the modulus. */
#ifndef ND_NUMBER_MODULAR_H
#define ND_NUMBER_MODULAR_H

#include "base/integers.h"

static inline uint64_t nd_mod_add(uint64_t a, uint64_t b, uint64_t modulus)
{
    return ND_MIN(a + b, a + b - modulus);
}

static inline uint64_t nd_mod_subtract(uint64_t a, uint64_t b, uint64_t modulus)
{
    return ND_MIN(a - b, a - b + modulus);
}

static inline uint64_t nd_mod_multiply(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)((nd_uint128)a * b % modulus);
}

uint64_t nd_mod_power(uint64_t base, uint64_t exponent, uint64_t modulus);

/* Of a residue that is coprime to the modulus. */
uint64_t nd_mod_inverse(uint64_t unit, uint64_t modulus);

/* Adds `multiplier` times each of `count` residues to those of `out`. */
void nd_mod_add_multiple(uint64_t *out, const uint64_t *residues, size_t count, uint64_t multiplier,
                         uint64_t modulus);

typedef struct {
    uint64_t value;
    uint64_t least_prime;
    unsigned exponent; /* of that prime, if there is no other; or 0 */
} nd_modulus;

enum {
    ND_MAX_PRIME_POWERS = 15 /* the first 16 primes multiply to more than 2^63 */
};

/* The prime powers whose product it is, by ascending prime, and their number. Time about
 * O(modulus^(1/4)) at worst. */
size_t nd_prime_powers(nd_modulus out[ND_MAX_PRIME_POWERS], uint64_t modulus);

#endif
