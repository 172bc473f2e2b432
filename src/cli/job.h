/* One question about one or more rolls, asked once or for each n of a sweep. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "options.h"
#include "output.h"

/* EXPR, then those of --vs. */
typedef struct {
    ndice_expr *expressions[NDICE_MAX_ROLLS];
    ndice_roll *at[NDICE_MAX_ROLLS];
    size_t count;
} roll_list;

typedef struct {
    const options *chosen;
    ndice_format format;
    int64_t n; /* in a sweep */
    question asked;
    roll_list rolls;
    ndice_ctx *ctx;
    ndice_document *document;
    char note[1200]; /* for standard error, once the answer is written */
} job;

/* Reads the expressions and opens the output, has each section of the document filled by `answer`,
 * and closes it all. `advise` may be NULL, and otherwise follows the message of a refusal. */
exit_code run_job(const options *chosen, command_set command, ndice_status (*answer)(job *work),
                  void (*advise)(const job *work));

/* After a refusal, lists on standard error the changes that would get an answer. */
void suggest_alternatives(const job *work);

#endif
