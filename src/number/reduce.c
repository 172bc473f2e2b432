#include "number/reduce.h"

#include "base/integers.h"

void nd_common_divisor(mpz_t divisor, const mpz_t count, const mpz_t total, const mpz_t all_primes)
{
    mpz_t primes;
    mpz_t power;
    mpz_t next;
    mpz_inits(power, next, NULL);
    mpz_init_set(primes, all_primes);
    /* Of many primes, a count has only a few. */
    if (mpz_size(primes) > 1 && 2 * mpz_size(primes) < mpz_size(total))
        mpz_gcd(primes, primes, count);
    mpz_pow_ui(power, primes, (uint64_t)ND_MAX(63 / nd_bit_length(primes), 2));
    mpz_set_ui(divisor, 1);
    bool found = mpz_cmp_ui(primes, 1) == 0;
    while (!found && 2 * mpz_size(power) < mpz_size(total)) {
        /* If no prime of the power is used up, a higher power would find no more. */
        mpz_gcd(divisor, count, power);
        mpz_mul(next, divisor, primes);
        found = mpz_divisible_p(power, next);
        mpz_mul(power, power, power);
    }
    mpz_gcd(divisor, found ? divisor : count, total);
    mpz_clears(primes, power, next, NULL);
}

void nd_reduce(mpq_t out, const mpz_t count, const mpz_t total, const mpz_t primes)
{
    mpz_t divisor;
    mpz_init(divisor);
    nd_common_divisor(divisor, count, total, primes);
    mpz_divexact(mpq_numref(out), count, divisor);
    mpz_divexact(mpq_denref(out), total, divisor);
    mpz_clear(divisor);
}

int nd_compare_ratio(const mpz_t count, const mpz_t total, const mpq_t chance)
{
    mpz_t difference;
    mpz_init(difference);
    mpz_mul(difference, count, mpq_denref(chance));
    mpz_submul(difference, total, mpq_numref(chance));
    const int sign = mpz_sgn(difference);
    mpz_clear(difference);
    return sign;
}
