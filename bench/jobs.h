#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include <stddef.h>

typedef enum {
    JOB_TABLE,        /* ndice_dist_new, against FLINT and PARI/GP */
    JOB_SMALL_TABLE,  /* the same, and against the plain DP */
    JOB_UNLIKE_TABLE, /* ndice_dist_new on one thread, against FLINT; contender.h has the dice */
    JOB_START_UP,     /* the command, against an empty program */
    JOB_PRINT,        /* the command, against a FLINT program that prints the same bytes */
    JOB_VARIANT,      /* ndice, against itself with other arguments */
    JOB_SHARE,        /* a piece of a job, against the whole */
    JOB_GROWTH,       /* a job, against the same with a tenth of the dice */
    JOB_FLOAT,        /* as the next, and against a DP in doubles; the baseline is its arguments */
    JOB_PYTHON,       /* an expression of time_python.py: against a baseline, or in yardsticks */
    JOB_COMMAND       /* the command alone, in yardsticks: FLINT's time for the table of 10000d6 */
} job_kind;

/* How ndice runs. Only a variant, a share and a growth may leave the default. */
typedef enum {
    TO_NULL,   /* the command, writing to /dev/null */
    TO_PIPE,   /* the command, writing to a reader that discards */
    IN_LIBRARY /* ndice_dist_new; the arguments are the dice and the number of threads */
} job_route;

/* A target of 0 is no target. */
typedef struct {
    const char *group;
    job_kind kind;
    job_route route;
    const char *arguments; /* split at spaces, but for 'a word'; for a table, only the dice */
    const char *baseline;  /* the other arguments of a variant, a share or a growth */
    const char *prepare; /* NULL, or a shell command that first writes the files that they name; it
                            may run "$NDICE" */
    double min_speedup;  /* over FLINT, or over the baseline */
    double max_time;     /* in yardsticks, or over the time of the empty program or the whole */
    double max_half_tables;  /* a table's peak memory, over the bytes of half its counts */
    double max_megabytes;    /* the command's peak memory */
    double max_milliseconds; /* in Python, in place of yardsticks */
} job;

extern const job jobs[];
extern const size_t job_count;

#endif
