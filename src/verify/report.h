/* What has been found about one file or array, and the judging of each of its values. */
#ifndef ND_VERIFY_REPORT_H
#define ND_VERIFY_REPORT_H

#include "verify/convention.h"
#include "verify/subject.h"

enum {
    ND_WORST_ROWS = 5
};

/* A failure that is not one value's, by its name in JSON. Nothing else in a report then counts. */
#define ND_FAULT_NO_VALUES "no-values"
#define ND_FAULT_WRONG_NUMBER "wrong-number"
#define ND_FAULT_IMPOSSIBLE "impossible-outcome"
#define ND_FAULT_REMOTE "remote-outcome"

typedef struct {
    size_t line; /* from 1, in an array too */
    int64_t outcome;
    nd_excerpt x; /* an argument as it was written, which stands for the outcome; or empty */
} nd_place;

typedef struct {
    nd_place where;
    nd_excerpt got, expected;
    double badness;
} nd_failed_row;

/* How often a sampler gave one outcome, or any up to a cut. */
typedef struct {
    bool is_known;
    int64_t outcome;
    uint64_t seen;
    uint64_t least, most; /* the counts that would pass */
    nd_excerpt expected;
} nd_frequency;

typedef struct {
    size_t cut_count;
    nd_frequency worst_outcome, worst_cut;
    nd_excerpt outcome_bias, cut_bias; /* the largest errors of frequency that would pass */
} nd_sampler_findings;

typedef struct {
    uint64_t runs; /* 0 for no sweep */
    int64_t first, last, n;
} nd_sweep_note;

struct ndice_report {
    ndice_verifier *chosen;
    ndice_ctx *ctx; /* only while judging */
    bool is_fixture, is_array;
    nd_sweep_note sweep;

    char *expression; /* in normal form, or a fixture's pattern */
    char typed[120];
    char shape[256];
    size_t value_count;
    uint64_t outcome_count; /* 0 where no number of values is due */
    nd_convention how;
    ndice_judge *judge;
    uint64_t other_failures; /* of quantiles and invalid cases, which the judge does not see */
    uint64_t invalid_cases;
    bool stops_early;     /* an endless roll's table, with no remainder row */
    int64_t last_outcome; /* at which it stops */

    char fault[32]; /* or empty */
    char fault_text[256];
    char guess[400]; /* at what the values are instead */
    nd_place largest_errors[ND_MEASURES];
    nd_place largest_telling_errors[ND_MEASURES];
    nd_failed_row worst[ND_WORST_ROWS]; /* the worst first */
    size_t worst_count;
    nd_sampler_findings sampler;
};

#define ND_FAULT(report, name, ...)                                                                \
    (ND_APPEND((report)->fault, "%s", name), ND_APPEND((report)->fault_text, __VA_ARGS__))

/* Settles the convention and the judge, or finds that there are no values. */
ndice_status nd_report_begin(ndice_report *report, const nd_reading *values);

/* The query whose rows judge these values quickest, over every outcome. */
ndice_query nd_report_query(const ndice_report *report);

/* The quantity's event at a real x, which lies from `below` to `above`: its floor and ceiling. */
nd_event nd_report_event(const ndice_report *report, int64_t below, int64_t above);

ndice_status nd_report_judge(ndice_report *report, ndice_row *row, const nd_read_value *value,
                             const nd_place *where);
ndice_status nd_report_judge_event(ndice_report *report, nd_subject *subject, nd_event event,
                                   const nd_read_value *value, const nd_place *where);

/* Records a wrong value that is not a chance. The worst are those furthest from the right one. */
void nd_report_fail(ndice_report *report, const nd_read_value *value, const nd_place *where,
                    const char *expected);

/* As ndice_judge_tally, with the values that the judge does not see. */
uint64_t nd_report_tally(const ndice_report *report, ndice_tally which);

/* Whether chances were judged, so that the judge's findings mean something. */
bool nd_report_has_errors(const ndice_report *report);

static inline bool nd_report_is_of_sampler(const ndice_report *report)
{
    return report->chosen->input != ND_INPUT_VALUES;
}

static inline bool nd_frequency_passes(const nd_frequency *frequency)
{
    return frequency->least <= frequency->seen && frequency->seen <= frequency->most;
}

/* The outcome, or the argument. */
nd_excerpt nd_place_outcome(const nd_place *where);

void nd_write_text_report(ndice_buffer *out, const ndice_report *report);
void nd_write_json_report(ndice_buffer *out, const ndice_report *report);

#endif
