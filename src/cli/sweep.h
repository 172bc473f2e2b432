/* --sweep: the values of n, and text with {n} in it. */
#ifndef CLI_SWEEP_H
#define CLI_SWEEP_H

#include "report.h"

/* Walks a list such as "1..10" or "10,100,1000". It starts as {.rest = list}. */
typedef struct {
    const char *rest;
    int64_t n;
    uint64_t left; /* in the range that holds n */
} sweep;

/* Moves to the next n. False after the last, or at a fault in the list, where `rest` then stays. */
bool sweep_next(sweep *self);
bool sweep_is_at_last(const sweep *self);

typedef struct {
    double length; /* how many values the list has; 0 if it is malformed */
    int64_t first, last;
} sweep_extent;

sweep_extent sweep_measure(const char *list);

bool mentions_n(const char *text);

/* Sets `out` to the pattern with n for each {n}. */
exit_code fill_in_n(ndice_buffer *out, const char *pattern, int64_t n);

/* Follows an error's message with its n, and returns the code. */
exit_code report_sweep_stopped(exit_code code, int64_t n);

#endif
