/* One question about one expression, and the ways to answer it. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "options.h"
#include "output.h"

typedef struct {
    const options *chosen;
    output_format format; /* never FORMAT_DEFAULT */
    question asked;
    const ndice_expr *expr;
    ndice_ctx *ctx;
    output *out;
} job;

/* These leave a failed write in the output, and may then return NDICE_ERROR_CANCELLED. */
ndice_status write_records(const job *work, ndice_rows *rows); /* tsv, csv, json and list */
ndice_status write_table(const job *work, ndice_rows *rows);
ndice_status write_estimate(const job *work);

/* After a refusal, lists on standard error the changes that would get an answer. */
void suggest_alternatives(const job *work);

#endif
