/* Compares the library's statistics with those of a reference table. */
#ifndef TESTS_DIST_STATISTICS_H
#define TESTS_DIST_STATISTICS_H

#include "plan/compare.h"

/* Every statistic, exact and rounded, and both quantiles at and beside the steps of the cdf. */
void compare_statistics(const subject *roll);

#endif
