/* What every test program shares. A test file defines add_tests, and the harness has main. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include <check.h>

#include "ndice.h"

void add_tests(TCase *tests);

/* Random numbers from the printed seed, which NDICE_TEST_SEED sets. Each test starts afresh from
 * it, so a failure replays alone. */
uint64_t random_bits(void);
int64_t random_between(int64_t low, int64_t high);
/* Up to `bits` bits, leaning to long runs of 0s and 1s. */
void random_integer(mpz_t out, size_t bits);

/* A number of random trials, times NDICE_TEST_EFFORT (default 1). */
int trials(int usual);

#define ASSERT_OK(call) ck_assert_int_eq((call), NDICE_OK)

#endif
