/* Judges rolled outcomes by a union bound over tests that are fixed by the roll and the number of
 * samples. Half of the false-alarm chance goes to the outcomes, in proportion to their chances, a
 * quarter to cuts of the cdf, and a quarter to the two far tails. Leaving a test out can only lower
 * the chance of a false alarm, so doubles pick the worst test of each kind, and only that one is
 * proved. See docs/algorithms.md. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "oracle/binomial.h"
#include "verify/checks.h"

enum {
    /* The cuts are the quantiles at 1/32 to 31/32, and at 2^-6 to 2^-20 from either end. */
    CENTRAL_BITS = 5,
    TAIL_CUTS = 15,
    MAX_CUTS = (1 << CENTRAL_BITS) - 1 + 2 * TAIL_CUTS,
    /* So many outcomes are tested however rare they are; after that, those that could fail. */
    FREE_OUTCOMES = 1 << 14,
    CHANCE_BITS = 128
};

/* An outcome that is expected less often cannot fail by being seen once or never. */
static const double LEAST_TELLING_MEAN = 0.5;

/* A test before it is proved. */
typedef struct {
    bool is_known;
    int64_t outcome;
    uint64_t seen;
    double chance;
    double log_tail;
    double log_margin; /* the tail over the test's level: below 0, it fails */
} candidate;

typedef struct {
    ndice_report *report;
    nd_subject *subject;
    const nd_histogram *histogram;
    double samples;
    mpq_t false_alarm;
    double log_false_alarm;
    mpq_t level; /* scratch */

    nd_event range; /* a right sampler all but never leaves it */
    size_t cut_count;
    candidate worst_cut, central_cut;
    candidate worst_outcome, likeliest_outcome;
} sampler;

/* The false-alarm chance, over both numbers. */
static void set_level(sampler *self, uint64_t parts, uint64_t more_parts)
{
    mpq_set(self->level, self->false_alarm);
    mpz_mul_ui(mpq_denref(self->level), mpq_denref(self->level), parts);
    mpz_mul_ui(mpq_denref(self->level), mpq_denref(self->level), more_parts);
    mpq_canonicalize(self->level);
}

static bool looks_wrong(const candidate *test)
{
    return test->is_known && test->log_margin < 0;
}

/* A failing test is the worse by its margin, and a passing one by how unusual its count is. */
static void keep_worse(candidate *worst, candidate test)
{
    const bool by_margin = looks_wrong(worst) || looks_wrong(&test);
    if (!worst->is_known ||
        (by_margin ? test.log_margin < worst->log_margin : test.log_tail < worst->log_tail))
        *worst = test;
}

static candidate weigh(const sampler *self, int64_t outcome, uint64_t seen, double chance,
                       double share)
{
    const double log_tail = nd_binomial_log_tail(self->histogram->total, seen, chance);
    const double log_level = self->log_false_alarm + log(fmax(share, DBL_MIN));
    return (candidate){true, outcome, seen, chance, log_tail, log_tail - log_level};
}

static void find_impossible(sampler *self, const nd_histogram_row *row)
{
    ND_FAULT(self->report, ND_FAULT_IMPOSSIBLE,
             "outcome %" PRId64 " is impossible, but was seen %" PRIu64 " time%s", row->outcome,
             row->count, nd_plural(row->count));
    self->report->sampler.worst_outcome =
        (nd_frequency){true, row->outcome, row->count, 0, 0, {"0"}};
}

/* ---- The far tails ---- */

/* Each tail beyond the range has a chance of at most P / 8N. */
static ndice_status find_range(sampler *self)
{
    set_level(self, 8, self->histogram->total);
    ND_TRY(nd_subject_quantile(&self->range.at_least, self->subject, self->level, false));
    return nd_subject_quantile(&self->range.at_most, self->subject, self->level, true);
}

static void check_tail(sampler *self, const nd_histogram_row *row)
{
    const bool is_low = row->outcome < self->range.at_least;
    if (*self->report->fault || (!is_low && row->outcome <= self->range.at_most))
        return;
    ND_FAULT(self->report, ND_FAULT_REMOTE,
             "outcome %" PRId64 " is too unlikely: in %" PRIu64
             " sample%s, none should lie %s %" PRId64,
             row->outcome, self->histogram->total, nd_plural(self->histogram->total),
             is_low ? "below" : "above", is_low ? self->range.at_least : self->range.at_most);
    self->report->sampler.worst_outcome =
        (nd_frequency){true, row->outcome, row->count, 0, 0, {""}};
}

/* ---- Cuts ---- */

static double cut_level(size_t index)
{
    if (index < TAIL_CUTS)
        return ldexp(1, (int)index - TAIL_CUTS - CENTRAL_BITS);
    if (index < MAX_CUTS - TAIL_CUTS)
        return ldexp((double)(index - TAIL_CUTS + 1), -CENTRAL_BITS);
    return 1 - ldexp(1, (int)(MAX_CUTS - 1 - index) - TAIL_CUTS - CENTRAL_BITS);
}

static ndice_status find_cut(candidate *cut, sampler *self, double level)
{
    mpq_set_d(self->level, level);
    ND_TRY(nd_subject_quantile(&cut->outcome, self->subject, self->level, false));
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status =
        nd_subject_event(&row, &rows, self->subject, nd_rounded_query(NDICE_QUANTITY_CDF),
                         (nd_event){INT64_MIN, cut->outcome});
    if (status == NDICE_OK)
        status = ndice_row_double(&cut->chance, row);
    ndice_rows_free(rows);
    return status;
}

static ndice_status weigh_cuts(sampler *self)
{
    candidate cuts[MAX_CUTS];
    double reached = 0;
    for (size_t i = 0; i < MAX_CUTS; i++) {
        const double level = cut_level(i);
        if (level <= reached || self->samples * fmin(level, 1 - level) < 1.0 / (1 << CENTRAL_BITS))
            continue;
        ND_TRY(find_cut(&cuts[self->cut_count], self, level));
        reached = cuts[self->cut_count].chance;
        self->cut_count += reached < 1;
    }
    const nd_histogram *histogram = self->histogram;
    uint64_t seen = 0;
    for (size_t i = 0, next = 0; i < self->cut_count; i++) {
        for (; next < histogram->count && histogram->rows[next].outcome <= cuts[i].outcome; next++)
            seen += histogram->rows[next].count;
        const candidate cut =
            weigh(self, cuts[i].outcome, seen, cuts[i].chance, 1 / (8 * (double)self->cut_count));
        keep_worse(&self->worst_cut, cut);
        if (i == 0 || fabs(cut.chance - 0.5) < fabs(self->central_cut.chance - 0.5))
            self->central_cut = cut;
    }
    return NDICE_OK;
}

/* ---- Outcomes ---- */

typedef struct {
    ndice_rows *rows;
    size_t weighed;
    bool is_dense; /* the last outcome was likely enough that its neighbour could be missed */
} outcome_walk;

static ndice_status weigh_outcome(sampler *self, outcome_walk *walk, ndice_row *row, uint64_t seen)
{
    double chance = 0;
    ND_TRY(ndice_row_double(&chance, row));
    const candidate test = weigh(self, ndice_row_outcome(row), seen, chance, chance / 4);
    keep_worse(&self->worst_outcome, test);
    if (walk->weighed++ == 0 || chance > self->likeliest_outcome.chance)
        self->likeliest_outcome = test;
    walk->is_dense = self->samples * chance >= LEAST_TELLING_MEAN;
    return NDICE_OK;
}

/* Once a test has failed, there is no need to go through what may be billions of outcomes. */
static bool weighs_rare_counts(const sampler *self, const outcome_walk *walk)
{
    return walk->weighed < FREE_OUTCOMES ||
           (walk->is_dense && !looks_wrong(&self->worst_outcome) && !looks_wrong(&self->worst_cut));
}

static ndice_status weigh_unseen_before(sampler *self, outcome_walk *walk, int64_t outcome)
{
    while (weighs_rare_counts(self, walk)) {
        int64_t next = 0;
        ndice_row *row = NULL;
        ND_TRY(ndice_rows_peek(&next, walk->rows));
        if (next >= outcome)
            break;
        ND_TRY(ndice_rows_next(&row, walk->rows));
        ND_TRY(weigh_outcome(self, walk, row, 0));
    }
    return NDICE_OK;
}

static ndice_status walk_outcomes(sampler *self, outcome_walk *walk)
{
    const nd_histogram *histogram = self->histogram;
    const nd_subject *roll = self->subject;
    const bool has_no_gaps = roll->outcome_count < UINT64_MAX &&
                             roll->outcome_count - 1 == nd_distance(roll->lowest, roll->highest);
    for (const nd_histogram_row *seen = histogram->rows; seen < histogram->rows + histogram->count;
         seen++) {
        if (seen->outcome < self->range.at_least || seen->outcome > self->range.at_most)
            continue;
        ND_TRY(weigh_unseen_before(self, walk, seen->outcome));
        const bool is_weighed = seen->count > 1 || seen - histogram->rows < FREE_OUTCOMES ||
                                weighs_rare_counts(self, walk);
        if (!is_weighed && has_no_gaps)
            continue;
        ndice_row *row = NULL;
        ND_TRY(ndice_rows_seek(&row, walk->rows, seen->outcome));
        if (ndice_row_is_zero(row)) {
            find_impossible(self, seen);
            return NDICE_OK;
        }
        if (is_weighed)
            ND_TRY(weigh_outcome(self, walk, row, seen->count));
    }
    return weigh_unseen_before(self, walk, INT64_MAX);
}

static ndice_status weigh_outcomes(sampler *self)
{
    ndice_query query = nd_rounded_query(NDICE_QUANTITY_PMF);
    query.range = self->range;
    /* Samples that are far apart are not worth the rows between them. A seek outside the query's
     * range is a separate event. */
    const int64_t middle =
        self->central_cut.is_known ? self->central_cut.outcome : self->range.at_least;
    const nd_event one = {middle, middle};
    if (nd_subject_prefers_events(self->subject, &query, one,
                                  self->histogram->count + FREE_OUTCOMES) &&
        !ndice_roll_is_endless(self->subject->roll))
        query.range = one;
    outcome_walk walk = {0};
    ND_TRY(nd_subject_rows(&walk.rows, self->subject, &query));
    const ndice_status status = walk_outcomes(self, &walk);
    ndice_rows_free(walk.rows);
    return status;
}

/* ---- The proof ---- */

static ndice_status prove(nd_frequency *out, sampler *self, const candidate *test, bool is_cut)
{
    if (!test->is_known)
        return NDICE_OK;
    set_level(self, is_cut ? 8 : 4, is_cut ? self->cut_count : 1);
    nd_interval chance;
    nd_interval_init(&chance);
    ndice_rows *rows = NULL;
    ndice_row *row = NULL;
    ndice_status status =
        nd_subject_event(&row, &rows, self->subject, nd_rounded_query(NDICE_QUANTITY_PMF),
                         (nd_event){is_cut ? INT64_MIN : test->outcome, test->outcome});
    if (status == NDICE_OK)
        status = ndice_row_bounds(chance.low, chance.high, &chance.exponent, row, CHANCE_BITS);
    if (status == NDICE_OK) {
        const nd_binomial_test binomial = {self->histogram->total, &chance, self->level, !is_cut};
        *out = (nd_frequency){.is_known = true,
                              .outcome = test->outcome,
                              .seen = test->seen,
                              .least = nd_binomial_last_passing(&binomial, false),
                              .most = nd_binomial_last_passing(&binomial, true)};
        ND_APPEND(out->expected.text, "%.7g", self->samples * test->chance);
    }
    ndice_rows_free(rows);
    nd_interval_clear(&chance);
    return status;
}

/* How far the test's frequency can be from its chance before it fails. */
static ndice_status find_bias(nd_excerpt *out, sampler *self, const candidate *test, bool is_cut)
{
    nd_frequency passing = {0};
    ND_TRY(prove(&passing, self, test, is_cut));
    const double mean = self->samples * test->chance;
    const double reach = fmax((double)passing.most - mean, mean - (double)passing.least);
    if (passing.is_known)
        ND_APPEND(out->text, "%.2g", fmin(1, (reach + 1) / self->samples));
    return NDICE_OK;
}

static ndice_status judge_histogram(sampler *self)
{
    const nd_histogram_row *first = self->histogram->rows;
    const nd_histogram_row *last = first + self->histogram->count - 1;
    if (first->outcome < self->subject->lowest || last->outcome > self->subject->highest) {
        find_impossible(self, first->outcome < self->subject->lowest ? first : last);
        return NDICE_OK;
    }
    ND_TRY(ndice_number_parse(self->false_alarm, nd_false_alarm(self->report->chosen), NULL));
    const nd_mpfr_state state = nd_mpfr_widen();
    MPFR_DECL_INIT(logarithm, DBL_MANT_DIG);
    mpfr_set_q(logarithm, self->false_alarm, MPFR_RNDN);
    mpfr_log(logarithm, logarithm, MPFR_RNDN);
    self->log_false_alarm = mpfr_get_d(logarithm, MPFR_RNDN);
    nd_mpfr_restore(state);

    ND_TRY(find_range(self));
    ND_TRY(weigh_cuts(self));
    ND_TRY(weigh_outcomes(self));
    if (*self->report->fault)
        return NDICE_OK;
    nd_sampler_findings *found = &self->report->sampler;
    found->cut_count = self->cut_count;
    ND_TRY(prove(&found->worst_outcome, self, &self->worst_outcome, false));
    ND_TRY(prove(&found->worst_cut, self, &self->worst_cut, true));
    ND_TRY(find_bias(&found->outcome_bias, self, &self->likeliest_outcome, false));
    ND_TRY(find_bias(&found->cut_bias, self, &self->central_cut, true));
    /* Where the bulk is wrong too, that says more than its furthest sample. */
    if (ndice_report_passed(self->report)) {
        check_tail(self, first);
        check_tail(self, last);
    }
    return NDICE_OK;
}

static ndice_status replace_ranks(nd_histogram *histogram, nd_subject *subject)
{
    const ndice_query query = nd_rounded_query(NDICE_QUANTITY_PMF);
    ndice_rows *rows = NULL;
    ndice_status status = nd_subject_rows(&rows, subject, &query);
    nd_histogram_row *next = histogram->rows;
    for (int64_t rank = 0; status == NDICE_OK && next < histogram->rows + histogram->count;
         rank++) {
        ndice_row *row = NULL;
        status = ndice_rows_next(&row, rows);
        if (status == NDICE_OK && (!row || ndice_row_is_remainder(row)))
            status = ND_FAIL(subject->ctx, NDICE_ERROR_INPUT,
                             "this histogram needs each count's outcome beside it");
        if (status == NDICE_OK && next->outcome == rank)
            (next++)->outcome = ndice_row_outcome(row);
    }
    ndice_rows_free(rows);
    return status;
}

ndice_status nd_verify_sampler(ndice_report *report, nd_subject *subject, nd_histogram *histogram)
{
    ND_APPEND(report->shape, "%s", histogram->shape);
    report->value_count = histogram->total;
    report->outcome_count = subject->outcome_count < UINT64_MAX ? subject->outcome_count : 0;
    if (histogram->count == 0) {
        ND_FAULT(report, ND_FAULT_NO_VALUES, "no samples");
        return NDICE_OK;
    }
    if (histogram->by_rank)
        ND_TRY(replace_ranks(histogram, subject));
    sampler self = {.report = report,
                    .subject = subject,
                    .histogram = histogram,
                    .samples = (double)histogram->total};
    mpq_inits(self.false_alarm, self.level, NULL);
    const ndice_status status = judge_histogram(&self);
    mpq_clears(self.false_alarm, self.level, NULL);
    return status;
}
