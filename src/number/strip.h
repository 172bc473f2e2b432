/* Lowest terms for a count in decimal limbs, with no gcd and no radix conversion: the total's few
 * primes are tested and divided out, a word at a time. */
#ifndef ND_NUMBER_STRIP_H
#define ND_NUMBER_STRIP_H

#include "number/limbs.h"

enum {
    ND_MAX_STRIPPED_PRIMES = 8,
    /* Past so many passes over a count, converting it to binary and back is quicker. */
    ND_MAX_STRIPPED_WORDS = 1024
};

/* For one total. It is released with free. */
typedef struct {
    size_t prime_count;
    struct {
        uint64_t prime;
        uint64_t exponent; /* in the total */
    } primes[ND_MAX_STRIPPED_PRIMES];
    nd_limbs total;
    nd_limbs work[2];
    nd_limbs numerator; /* of the last count */
    size_t word_count;
    uint64_t words[ND_MAX_STRIPPED_WORDS]; /* their product was divided out of it */
} nd_stripper;

/* Whether a total, all of whose primes divide `primes`, has few and small enough primes. */
bool nd_stripper_suits(const mpz_t primes);

ndice_status nd_stripper_new(nd_stripper **out, const mpz_t total, const mpz_t primes);

/* Sets the numerator, and the gcd, for 0 < count <= total. False if the gcd is too long. Time
 * O(size) for each prime and each word of the gcd. */
bool nd_strip(mpz_t divisor, nd_stripper *stripper, const nd_limbs *count);

/* The denominator that goes with it. This overwrites the numerator. */
const nd_limbs *nd_stripped_total(nd_stripper *stripper);

#endif
