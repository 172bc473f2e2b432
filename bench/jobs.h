#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include <stddef.h>

typedef enum {
    JOB_TABLE,       /* ndice_dist_new, against FLINT and PARI/GP */
    JOB_SMALL_TABLE, /* the same, and against the plain DP */
    JOB_START_UP,    /* the command, against an empty program */
    JOB_PRINT,       /* the command, against a FLINT program that prints the same bytes */
    JOB_VARIANT,     /* the command, against itself with other arguments */
    JOB_COMMAND      /* the command alone, in yardsticks: FLINT's time for the table of 10000d6 */
} job_kind;

/* A target of 0 is no target. */
typedef struct {
    const char *group;
    job_kind kind;
    const char *arguments;  /* split at spaces; for a table, only the dice */
    const char *baseline;   /* a variant's other arguments */
    double min_speedup;     /* over FLINT, or over the baseline */
    double max_time;        /* in yardsticks, or for start-up in times the empty program's */
    double max_half_tables; /* a table's peak memory, over the bytes of half its counts */
    double max_megabytes;   /* the command's peak memory */
} job;

extern const job jobs[];
extern const size_t job_count;

#endif
