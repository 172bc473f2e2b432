/* Seeded sums for testing each method directly, whichever the planner would choose. */
#ifndef TESTS_POLY_SAMPLES_H
#define TESTS_POLY_SAMPLES_H

#include "base/progress.h"
#include "poly/sum.h"
#include "support/harness.h"

typedef struct {
    int kinds;   /* of die, at most */
    int copies;  /* of each, at most */
    int64_t gap; /* between runs of faces, at most */
} sum_shape;

/* A settled sum of fair, weighted and symmetric dice of up to 12 faces, some of them scaled. */
nd_sum random_sum(sum_shape shape);

/* The whole table by the convolution DP. */
nd_poly table_by_window(const nd_sum *sum);

/* Asserts that `got` is the rows of `expected` up to the outcome `last`, and releases it. */
void assert_rows_and_release(nd_poly *got, const nd_poly *expected, int64_t last);

#endif
