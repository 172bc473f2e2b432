/* ndice stats. */
#ifndef CLI_STATS_H
#define CLI_STATS_H

#include "commands.h"
#include "job.h"

/* Both texts are for ndice_text_free. */
typedef struct {
    char *exact;   /* NULL if it is irrational, unbounded or undefined */
    char *decimal; /* NULL for a quantile that is past every outcome */
} stat_value;

typedef struct {
    const char *name;
    char *level; /* a quantile's Q as a fraction, for ndice_text_free; otherwise NULL */
    stat_value values[MAX_EXPRESSIONS];
} stat_line;

ndice_status write_stats(const job *work, const stat_line *lines, size_t count);

#endif
