/* One question about one or more expressions. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "options.h"
#include "output.h"

/* EXPR, then those of --vs. */
typedef struct {
    ndice_expr *at[MAX_EXPRESSIONS];
    char *names[MAX_EXPRESSIONS]; /* as they were read, in ASCII */
    size_t count;
} roll_list;

typedef struct {
    const options *chosen;
    output_format format; /* never FORMAT_DEFAULT */
    question asked;
    bool is_narrowed;        /* to the mass, for a chart */
    int64_t lowest, highest; /* the ends of the table before that */
    const roll_list *rolls;
    ndice_ctx *ctx;
    output *out;
} job;

/* Reads the expressions and opens the output, has the answer written, and closes it all. */
exit_code run_job(const options *chosen, exit_code (*answer)(job *work));

/* The exit code for the status of an answer. A failed write is left for run_job to report. */
exit_code report_answer(const job *work, ndice_status status);

/* Has a chart of a vast sum ask only for the rows near its mass. */
ndice_status narrow_to_mass(job *work);

ndice_status write_estimate(const job *work);

/* After a refusal, lists on standard error the changes that would get an answer. */
void suggest_alternatives(const job *work);

#endif
