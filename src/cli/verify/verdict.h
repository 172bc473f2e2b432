/* What has been found about one file, and the judging of each of its values. */
#ifndef CLI_VERIFY_VERDICT_H
#define CLI_VERIFY_VERDICT_H

#include "convention.h"
#include "wording.h"

enum {
    WORST_ROWS = 5
};

/* A failure that is not one value's. Nothing else in the verdict then counts. */
typedef enum {
    FAULT_NONE,
    FAULT_NO_VALUES,
    FAULT_WRONG_NUMBER,
    FAULT_CRASH,
    FAULT_EXIT_STATUS,
    FAULT_TIMEOUT,
    FAULT_ENDLESS_OUTPUT
} fault_kind;

typedef struct {
    size_t line;
    int64_t outcome;
    excerpt x; /* a case's x as it was written, which stands for the outcome; otherwise empty */
} place;

typedef struct {
    place where;
    excerpt got, expected;
    double badness;
} failed_row;

typedef struct {
    const options *chosen;
    ndice_ctx *ctx;
    int64_t n; /* of a sweep */

    char *expression; /* NULL for a fixture, whose cases each have their own */
    char shape[256];
    size_t value_count;
    uint64_t outcome_count; /* 0 where no number of values is due */
    convention how;
    ndice_judge *judge;
    uint64_t wrong_quantiles; /* which the judge does not see */
    bool stops_early;         /* an endless roll's table, with no remainder row */
    int64_t last_outcome;     /* at which it stops */

    fault_kind fault;
    char fault_text[256];
    char guess[400]; /* at what the values are instead */
    place largest_errors[MEASURES];
    failed_row worst[WORST_ROWS]; /* the worst first */
    size_t worst_count;
} verdict;

/* Releases and forgets all but the options and the context. */
void verdict_reset(verdict *found);

/* Records the expression that the values are judged against. */
ndice_status verdict_name(verdict *found, const ndice_expr *expr);

/* Settles the convention and the judge, or finds that there are no values. */
exit_code verdict_begin(verdict *found, const reading *values);

/* The question whose rows judge these values quickest, over every outcome. */
question verdict_question(const verdict *found);

/* Its event at a real x, which lies from `below` to `above`: its floor and its ceiling. */
question verdict_event(const verdict *found, int64_t below, int64_t above);

ndice_status verdict_judge(verdict *found, ndice_row *row, const read_value *value,
                           const place *where);
ndice_status verdict_judge_event(verdict *found, const question *event, const ndice_expr *expr,
                                 const read_value *value, const place *where);

/* Records a wrong quantile. The worst are those furthest from the right one. */
void verdict_fail_quantile(verdict *found, const read_value *value, const place *where,
                           excerpt expected);

/* As ndice_judge_tally, and for quantiles too. */
uint64_t verdict_tally(const verdict *found, ndice_tally which);

const char *verdict_quantity(const verdict *found);

/* Whether values were judged, so that the judge's findings mean something. */
bool verdict_has_findings(const verdict *found);
bool verdict_passed(const verdict *found);

/* The outcome, or the case's x. */
excerpt place_outcome(const place *where);

#endif
