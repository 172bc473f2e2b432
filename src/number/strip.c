#include "number/strip.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"
#include "number/kernel.h"

/* The greatest divisor that the vector kernels take in decimal is a little above this. */
static const uint64_t VECTOR_DIVISOR = 22000000;
static const uint64_t TRIAL_DIVISION_LIMIT = 1 << 16;

/* Returns how many primes there are, or more than the array holds if they cannot all be found. */
static size_t find_primes(uint64_t found[ND_MAX_STRIPPED_PRIMES], const mpz_t primes)
{
    const size_t too_many = ND_MAX_STRIPPED_PRIMES + 1;
    if (!mpz_fits_ulong_p(primes))
        return too_many;
    size_t count = 0;
    uint64_t rest = mpz_get_ui(primes);
    for (uint64_t trial = 2; rest > 1; trial++) {
        if (trial > TRIAL_DIVISION_LIMIT || count == ND_MAX_STRIPPED_PRIMES)
            return too_many;
        const uint64_t prime = trial * trial > rest ? rest : trial;
        if (rest % prime == 0)
            found[count++] = prime;
        while (rest % prime == 0)
            rest /= prime;
    }
    return count;
}

bool nd_stripper_suits(const mpz_t primes)
{
    uint64_t found[ND_MAX_STRIPPED_PRIMES];
    return find_primes(found, primes) <= ND_MAX_STRIPPED_PRIMES;
}

ndice_status nd_stripper_new(nd_stripper **out, const mpz_t total, const mpz_t primes)
{
    const size_t capacity = nd_limbs_capacity(ND_DECIMAL, (double)nd_bit_length(total));
    nd_stripper *stripper = nd_allocate(1, sizeof *stripper + 3 * capacity * sizeof(mp_limb_t));
    *out = NULL;
    if (!stripper)
        return NDICE_ERROR_MEMORY;
    stripper->total.limbs = (mp_limb_t *)(stripper + 1);
    stripper->work[0].limbs = stripper->total.limbs + capacity;
    stripper->work[1].limbs = stripper->total.limbs + 2 * capacity;
    if (nd_limbs_set(&stripper->total, ND_DECIMAL, total) != NDICE_OK) {
        free(stripper);
        return NDICE_ERROR_MEMORY;
    }
    uint64_t found[ND_MAX_STRIPPED_PRIMES] = {0};
    stripper->prime_count = find_primes(found, primes);
    mpz_t rest;
    mpz_t prime;
    mpz_init_set(rest, total);
    mpz_init(prime);
    for (size_t i = 0; i < ND_MIN(stripper->prime_count, ND_MAX_STRIPPED_PRIMES); i++) {
        mpz_set_ui(prime, found[i]);
        stripper->primes[i].prime = found[i];
        stripper->primes[i].exponent = mpz_remove(rest, rest, prime);
    }
    mpz_clears(rest, prime, NULL);
    *out = stripper;
    return NDICE_OK;
}

static void divide_numerator(nd_stripper *stripper, size_t pass, uint64_t divisor)
{
    nd_limbs *out = &stripper->work[pass % 2];
    nd_combine(out, ND_DECIMAL, &(nd_term){&stripper->numerator, 1}, 1, divisor);
    stripper->numerator = *out;
}

/* Divides by the pending word. False if there is no room to record it. */
static bool flush(nd_stripper *stripper, uint64_t *pending, mpz_t divisor)
{
    if (*pending == 1)
        return true;
    if (stripper->word_count == ND_MAX_STRIPPED_WORDS)
        return false;
    divide_numerator(stripper, stripper->word_count, *pending);
    mpz_mul_ui(divisor, divisor, *pending);
    stripper->words[stripper->word_count++] = *pending;
    *pending = 1;
    return true;
}

/* The highest power, up to the exponent, that one pass tests. Powers of 2 up to 2^16 take no pass,
 * as they divide the limb's base. */
static uint64_t tested_power(uint64_t prime, uint64_t exponent)
{
    const uint64_t limit = prime == 2 ? 1 << ND_DECIMAL_LIMB_FIGURES : VECTOR_DIVISOR;
    uint64_t power = prime;
    for (uint64_t i = 1; i < exponent && power <= limit / prime; i++)
        power *= prime;
    return power;
}

bool nd_strip(mpz_t divisor, nd_stripper *stripper, const nd_limbs *count)
{
    stripper->numerator = *count;
    stripper->word_count = 0;
    mpz_set_ui(divisor, 1);
    uint64_t pending = 1;
    for (size_t i = 0; i < stripper->prime_count; i++) {
        const uint64_t prime = stripper->primes[i].prime;
        bool saturated = true;
        for (uint64_t left = stripper->primes[i].exponent; left > 0 && saturated;) {
            const uint64_t power = tested_power(prime, left);
            uint64_t rest = nd_remainder(&stripper->numerator, ND_DECIMAL, power);
            saturated = rest == 0;
            uint64_t shared = 1;
            for (; shared < power && rest % prime == 0; rest /= prime, left--)
                shared *= prime;
            if ((nd_uint128)pending * shared > VECTOR_DIVISOR &&
                !flush(stripper, &pending, divisor))
                return false;
            pending *= shared;
            if (saturated && !flush(stripper, &pending, divisor))
                return false;
        }
    }
    return flush(stripper, &pending, divisor);
}

const nd_limbs *nd_stripped_total(nd_stripper *stripper)
{
    stripper->numerator = stripper->total;
    for (size_t i = 0; i < stripper->word_count; i++)
        divide_numerator(stripper, i, stripper->words[i]);
    return &stripper->numerator;
}
