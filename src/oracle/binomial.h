/* Whether an event was seen too often, or too seldom, in independent trials. The proof is in
 * docs/algorithms.md. */
#ifndef ND_ORACLE_BINOMIAL_H
#define ND_ORACLE_BINOMIAL_H

#include "number/interval.h"

/* A test that a right count fails with a chance of at most `level` on each side. */
typedef struct {
    uint64_t trials;
    const nd_interval *chance; /* of the event in one trial; above 0 */
    mpq_srcptr level;
    bool level_follows_chance; /* the level is also multiplied by the chance */
} nd_binomial_test;

/* True only if a count so far out on its side is proved to have at most the level's chance. */
bool nd_binomial_rejects(const nd_binomial_test *test, uint64_t count);

/* The count furthest above the mean that passes, or furthest below it. */
uint64_t nd_binomial_last_passing(const nd_binomial_test *test, bool above);

/* About the logarithm of the bound that the test uses, quickly. It only chooses what to test. */
double nd_binomial_log_tail(uint64_t trials, uint64_t count, double chance);

#endif
