/* A source answers a job's rows. A new way to answer is one file that fills in an nd_source, and a
 * line in the list in job.c. Limits, threads, shards' remainder rows, rounding and text are shared.
 *
 * A member that may be NULL says so.
 */
#ifndef ND_PLAN_SOURCE_H
#define ND_PLAN_SOURCE_H

#include "plan/cursor.h"

struct nd_source {
    /* ---- Planning ---- */

    /* Whether it takes the job, which so far has only its roll and its query. */
    bool (*suits)(const nd_job *job, ndice_ctx *ctx);
    /* Whether `prepare` is quick. If not, an estimate goes by bounds on the table. NULL: it is. */
    bool (*is_ready)(const nd_job *job, nd_need need);
    /* Works out what every query needs, and the roll keeps it. May be NULL. */
    ndice_status (*prepare)(nd_job *job, nd_need need, nd_progress *progress);
    /* Sets the job's rows and its estimate, with no long work. */
    ndice_status (*route)(nd_job *job, ndice_ctx *ctx);

    /* ---- The cursor's part, done in order. Each may be NULL, but `peek` only for events. ---- */

    ndice_status (*open)(nd_cursor *cursor, nd_progress *progress);
    /* Frees the cursor's state, even after a failure. */
    void (*close)(nd_cursor *cursor);
    /* The first outcome that can occur among those left, which are not none, or INT64_MAX. */
    ndice_status (*peek)(int64_t *outcome, nd_cursor *cursor, nd_progress *progress);
    /* Gives the entry its count, if that is at hand. */
    ndice_status (*read)(nd_entry *entry, nd_cursor *cursor, nd_progress *progress);
    /* After the last outcome. */
    ndice_status (*finish)(nd_cursor *cursor, nd_progress *progress);

    /* ---- A row's part, done on any thread. Each admits whatever the job did not plan. ---- */

    /* Sets the certainty of a new event. Unless the job works by bounds, an event that is left
     * uncertain is then counted, and may still turn out impossible. */
    ndice_status (*classify)(ndice_row *row);
    /* The ways of an uncertain event. May be NULL if every entry has its count. */
    ndice_status (*count)(mpz_t count, ndice_row *row);
    /* Sets the row's total and primes. */
    ndice_status (*total)(ndice_row *row);
    /* The roll's total, if a row's own may be another multiple of its denominator; or NULL. */
    ndice_status (*whole_total)(mpz_t total, ndice_row *row);
    /* For a job that works by bounds: proved bounds on an uncertain event, or its exact chance,
     * which last until the next call. `is_retry` says that looser ones did not settle the question.
     * Leaves `chance` zeroed to have the event counted. */
    ndice_status (*bound)(nd_real *chance, ndice_row *row, nd_accuracy accuracy, bool is_retry);
    /* Frees the row's state. May be NULL. */
    void (*clear)(ndice_row *row);
};

extern const nd_source nd_zero_source;     /* an event that bounds alone rule out */
extern const nd_source nd_sampling_source; /* one hypergeom or nbinom */
extern const nd_source nd_cyclic_source;   /* the residues of A%m, read as a table is */
extern const nd_source nd_pushed_source;   /* each row by itself, from events of its operands */
extern const nd_source nd_table_source;    /* a finished table, read as it is */
extern const nd_source nd_sum_source;      /* a sum of dice, by the cheapest of its routes */

#endif
