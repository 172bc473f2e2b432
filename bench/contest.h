/* Running one job's contenders, and printing how they compare. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "jobs.h"

/* What one run of the benchmark has found so far. It starts as zeros. */
typedef struct {
    double yardstick_seconds; /* measured when first needed */
    int targets_met;
    int targets_missed;
    int disagreements;
} scoreboard;

void run_job(const job *task, scoreboard *score);

#endif
