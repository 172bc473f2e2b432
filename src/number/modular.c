/* Powers, inverses and factors of words. */
#include "number/modular.h"

enum {
    TRIAL_LIMIT = 256,
    STEPS_PER_GCD = 64
};

uint64_t nd_mod_power(uint64_t base, uint64_t exponent, uint64_t modulus)
{
    uint64_t power = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 != 0)
            power = nd_mod_multiply(power, base, modulus);
        if (exponent > 1)
            base = nd_mod_multiply(base, base, modulus);
    }
    return power;
}

/* Euclid's algorithm. Each remainder is its cofactor times the unit, and no cofactor passes the
 * modulus in magnitude. */
uint64_t nd_mod_inverse(uint64_t unit, uint64_t modulus)
{
    int64_t cofactor = 0;
    int64_t next_cofactor = 1;
    for (uint64_t rest = modulus, next = unit; next != 0;) {
        const uint64_t remainder = rest % next;
        const int64_t remainder_cofactor = cofactor - (int64_t)(rest / next) * next_cofactor;
        rest = next;
        next = remainder;
        cofactor = next_cofactor;
        next_cofactor = remainder_cofactor;
    }
    return (uint64_t)cofactor + (cofactor < 0 ? modulus : 0);
}

/* Shoup's product: with 2^64 multiplier / modulus at hand, each quotient is short by at most 1. */
void nd_mod_add_multiple(uint64_t *out, const uint64_t *residues, size_t count, uint64_t multiplier,
                         uint64_t modulus)
{
    const nd_uint128 ratio = (uint64_t)(((nd_uint128)multiplier << 64) / modulus);
    for (size_t i = 0; i < count; i++) {
        const uint64_t quotient = (uint64_t)(ratio * residues[i] >> 64);
        const uint64_t product = multiplier * residues[i] - quotient * modulus;
        out[i] = nd_mod_add(out[i], ND_MIN(product, product - modulus), modulus);
    }
}

/* GMP's Baillie-PSW test makes no mistake below 2^64. */
static bool is_prime(mp_limb_t number)
{
    mpz_t view;
    return mpz_probab_prime_p(mpz_roinit_n(view, &number, 1), 24) != 0;
}

/* Pollard's rho on x^2 + increment, with Brent's doubling. Returns the composite if it fails. */
static uint64_t rho_divisor(uint64_t composite, uint64_t increment, uint64_t steps_per_gcd)
{
    uint64_t runner = 2;
    uint64_t marker = runner;
    uint64_t differences = 1;
    for (uint64_t step = 1;; step++) {
        runner = nd_mod_add(nd_mod_multiply(runner, runner, composite), increment, composite);
        differences =
            nd_mod_multiply(differences, nd_mod_subtract(runner, marker, composite), composite);
        const uint64_t divisor = step % steps_per_gcd == 0 ? nd_gcd(differences, composite) : 1;
        if (divisor != 1)
            return divisor;
        if ((step & (step - 1)) == 0)
            marker = runner;
    }
}

static uint64_t least_prime(uint64_t number)
{
    for (uint64_t trial = 2; trial < TRIAL_LIMIT; trial++)
        if (number % trial == 0)
            return trial;
    if (is_prime(number))
        return number;
    uint64_t divisor = rho_divisor(number, 1, STEPS_PER_GCD);
    for (uint64_t increment = 1; divisor == number; increment++)
        divisor = rho_divisor(number, increment, 1);
    const uint64_t one = least_prime(divisor);
    const uint64_t other = least_prime(number / divisor);
    return ND_MIN(one, other);
}

size_t nd_prime_powers(nd_modulus out[ND_MAX_PRIME_POWERS], uint64_t modulus)
{
    size_t count = 0;
    while (modulus > 1) {
        nd_modulus power = {.value = 1, .least_prime = least_prime(modulus)};
        for (; modulus % power.least_prime == 0; modulus /= power.least_prime) {
            power.value *= power.least_prime;
            power.exponent++;
        }
        out[count++] = power;
    }
    return count;
}
