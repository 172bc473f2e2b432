#include "poly/primes.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"

enum {
    /* So many primes are multiplied in a row, and powers up to this by repeated products. */
    LEAF_PRIMES = 128,
    SMALL_EXPONENT = 24
};

ndice_status nd_primes_new(nd_primes *out, uint64_t limit)
{
    /* Bit i stands for 2i + 1. There are fewer than 1.26 x / ln x primes up to x. */
    uint64_t *composite = nd_allocate(limit / 128 + 1, sizeof *composite);
    const size_t most = (size_t)(1.26 * (double)limit / log((double)limit + 2)) + 2;
    *out = (nd_primes){composite ? nd_allocate(most, sizeof *out->values) : NULL, 0};
    if (composite && out->values) {
        out->values[out->count++] = 2;
        for (uint64_t odd = 3; odd <= limit; odd += 2) {
            if ((composite[odd / 128] >> (odd / 2 % 64) & 1) != 0)
                continue;
            out->values[out->count++] = (uint32_t)odd;
            for (uint64_t multiple = odd * odd; multiple <= limit; multiple += 2 * odd)
                composite[multiple / 128] |= UINT64_C(1) << (multiple / 2 % 64);
        }
    }
    free(composite);
    return out->values ? NDICE_OK : NDICE_ERROR_MEMORY;
}

size_t nd_primes_up_to(const nd_primes *primes, uint64_t limit)
{
    size_t count = 0;
    for (size_t step = (size_t)1 << 28; step > 0; step /= 2)
        if (count + step <= primes->count && primes->values[count + step - 1] <= limit)
            count += step;
    return count;
}

void nd_multiply_prime_powers(mpz_t out, const uint32_t *primes, const uint64_t *exponents,
                              size_t count)
{
    mpz_t other;
    mpz_init(other);
    if (count == 1) {
        mpz_ui_pow_ui(out, *primes, *exponents);
    } else if (count > LEAF_PRIMES || (count > 1 && *exponents > SMALL_EXPONENT)) {
        const size_t half = count / 2;
        nd_multiply_prime_powers(out, primes, exponents, half);
        nd_multiply_prime_powers(other, primes + half, exponents + half, count - half);
        mpz_mul(out, out, other);
    } else {
        mpz_realloc2(out, GMP_NUMB_BITS * (count / 2 + 4));
        mpz_set_ui(out, 1);
        uint64_t word = 1;
        for (size_t i = 0; i < count; i++) {
            for (uint64_t left = exponents[i]; left > 0; left--) {
                if ((nd_uint128)word * primes[i] >> 64 != 0) {
                    mpz_mul_ui(out, out, word);
                    word = 1;
                }
                word *= primes[i];
            }
        }
        mpz_mul_ui(out, out, word);
    }
    mpz_clear(other);
}
