/* Lowest terms without a large gcd.
 *
 * Every prime of a total divides a small number P. So gcd(count, total) divides gcd(count, P^j)
 * once j is large enough, and j is nearly always small. Time O(length) as a rule.
 */
#ifndef ND_NUMBER_REDUCE_H
#define ND_NUMBER_REDUCE_H

#include "ndice.h"

/* gcd(count, total), where every prime of the total divides `all_primes`. */
void nd_common_divisor(mpz_t divisor, const mpz_t count, const mpz_t total, const mpz_t all_primes);

/* count / total in lowest terms. */
void nd_reduce(mpq_t out, const mpz_t count, const mpz_t total, const mpz_t primes);

/* The sign of count / total - chance, with no reducing. */
int nd_compare_ratio(const mpz_t count, const mpz_t total, const mpq_t chance);

#endif
