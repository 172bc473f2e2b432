/* The calls that give a roll's statistics. */
#include "plan/stats.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "plan/joint.h"
#include "push/event.h"
#include "push/moments.h"
#include "push/named.h"
#include "push/outcomes.h"
#include "push/pieces.h"

enum {
    CUMULANTS = 4,
    /* Bounds on the cumulants start with so many bits to spare, and get more in two steps. */
    SPARE_BITS = 12,
    FIRST_STEP_BITS = 48,
    MAX_STEP_BITS = 192
};

const char *ndice_statistic_name(ndice_statistic statistic)
{
    static const char *const names[] = {
        [NDICE_STATISTIC_MIN] = "min",
        [NDICE_STATISTIC_MAX] = "max",
        [NDICE_STATISTIC_MEAN] = "mean",
        [NDICE_STATISTIC_VARIANCE] = "variance",
        [NDICE_STATISTIC_SD] = "sd",
        [NDICE_STATISTIC_SKEWNESS] = "skewness",
        [NDICE_STATISTIC_KURTOSIS] = "kurtosis",
        [NDICE_STATISTIC_MEDIAN] = "median",
        [NDICE_STATISTIC_MODE] = "mode",
    };
    return (size_t)statistic < ND_LENGTH(names) ? names[statistic] : NULL;
}

static ndice_status new_stats(ndice_stats **out, ndice_roll *roll, ndice_ctx *ctx)
{
    ND_TRY(
        nd_require_one_outcome(roll, "statistics are of one number; ask for each by itself", ctx));
    ndice_stats *stats = *out = calloc(1, sizeof *stats);
    if (!stats)
        return ND_OUT_OF_MEMORY(ctx);
    stats->roll = roll;
    stats->ctx = nd_begin_job(ctx, &stats->fallback);
    stats->progress = nd_roll_meter(roll, stats->ctx);
    return NDICE_OK;
}

ndice_status ndice_roll_stats(ndice_stats **out, ndice_roll *roll, ndice_ctx *ctx)
{
    *out = NULL;
    ND_TRY(nd_roll_for(&roll, ctx));
    return new_stats(out, roll, ctx);
}

ndice_status ndice_stats_new(ndice_stats **out, const ndice_expr *expr, ndice_ctx *ctx)
{
    *out = NULL;
    ndice_roll *roll = NULL;
    ND_TRY(ndice_roll_new(&roll, expr, ctx));
    const ndice_status status = new_stats(out, roll, ctx);
    if (*out)
        (*out)->own_roll = roll;
    else
        ndice_roll_free(roll);
    return status;
}

void ndice_stats_free(ndice_stats *stats)
{
    if (!stats)
        return;
    nd_series_clear(&stats->cumulants);
    ndice_roll_free(stats->own_roll);
    free(stats);
}

ndice_status nd_stats_begin(ndice_stats *stats)
{
    nd_progress_restart(&stats->progress);
    stats->progress.bytes_held = nd_roll_bytes(stats->roll);
    return nd_roll_survey_loops(stats->roll, NULL, &stats->progress);
}

ndice_status nd_stats_survey(ndice_stats *stats, mpq_srcptr remainder)
{
    ndice_query chances = nd_default_query;
    chances.columns = nd_only_column(NDICE_COLUMN_DOUBLE);
    nd_default_remainder storage;
    nd_need need = nd_query_need(&chances, &storage);
    if (remainder && mpq_cmp(remainder, need.remainder) < 0)
        need.remainder = remainder;
    return nd_job_prepare(&stats->job, stats->roll, &chances, need, &stats->progress);
}

ndice_status nd_stats_plan(ndice_rows *rows, ndice_stats *stats, const ndice_query *query)
{
    rows->job = stats->job;
    rows->job.query = *query;
    rows->progress = &stats->progress;
    return nd_job_route(&rows->job, stats->ctx);
}

static const nd_vertex *root_of(const ndice_stats *stats)
{
    return stats->roll->pushed_root;
}

static nd_push *push_of(ndice_stats *stats)
{
    return nd_roll_push(stats->roll, &stats->progress);
}

bool nd_stats_is_named(ndice_stats *stats)
{
    ndice_ctx *ctx = stats->ctx;
    const nd_evaluation *evaluation = &stats->roll->evaluation;
    if (!nd_is_named(evaluation->evaluator.graph.root) || ctx->check ||
        !nd_allows(ctx, NDICE_METHOD_ENCLOSE) || evaluation->bound.too_far)
        return false;
    const ndice_ctx before = *ctx;
    const ndice_status status = nd_check_roll(push_of(stats), root_of(stats));
    stats->roll->push.lacked_memory |= status == NDICE_ERROR_MEMORY;
    *ctx = before;
    return status == NDICE_OK;
}

/* A quantile may take a hundred times the events that the moments do. */
bool nd_stats_has_pieces(ndice_stats *stats)
{
    const nd_evaluation *evaluation = &stats->roll->evaluation;
    if (nd_is_quick_to_evaluate(stats->roll) || !root_of(stats) || evaluation->is_endless ||
        evaluation->bound.too_far || stats->roll->table || stats->roll->has_survey ||
        stats->ctx->check || stats->ctx->method != NDICE_METHOD_AUTO ||
        nd_hull_of(push_of(stats), root_of(stats)).may_fail)
        return false;
    nd_push_tally tally = {.budget = {nd_evaluation_cost(evaluation).nanoseconds / 128, 0}};
    return nd_cost_pieces(&tally, push_of(stats), root_of(stats), ND_UNROUNDED) == NDICE_OK &&
           nd_step_fits(&stats->progress, tally.cost);
}

/* Whether its moments come from its own table, which the roll then keeps for other questions. */
static bool reads_table(ndice_stats *stats)
{
    const nd_evaluation *evaluation = &stats->roll->evaluation;
    const nd_kind kind = root_of(stats)->kind;
    return !evaluation->is_endless && !evaluation->is_sum && !nd_is_named(root_of(stats)) &&
           nd_allows(stats->ctx, NDICE_METHOD_CONVOLVE) &&
           (stats->roll->table || (kind != ND_PRODUCT && kind != ND_COMPARISON && kind != ND_IF &&
                                   kind != ND_LET && !nd_is_part_of_sum(root_of(stats)) &&
                                   nd_step_fits(&stats->progress, nd_evaluation_cost(evaluation)) &&
                                   !nd_stats_has_pieces(stats)));
}

static ndice_status find_cumulants(nd_series *out, ndice_stats *stats, size_t bits)
{
    const ndice_status pushes = nd_roll_prepare_push(stats->roll, &stats->progress);
    ND_TRY(pushes == NDICE_ERROR_NO_METHOD ? NDICE_OK : pushes);
    if (pushes == NDICE_OK && !reads_table(stats)) {
        const nd_evaluation *evaluation = &stats->roll->evaluation;
        nd_push *push = push_of(stats);
        const nd_vertex *root = root_of(stats);
        const bool is_plain =
            root && root->kind == ND_SUM && !evaluation->has_operations && !evaluation->is_endless;
        return nd_push_finish(push, is_plain ? nd_plain_cumulants(out, push, root)
                                             : nd_push_cumulants(out, push, root, bits));
    }
    ND_TRY(nd_stats_survey(stats, NULL));
    if (!stats->job.kept)
        return nd_sum_cumulants(out, push_of(stats), &stats->roll->survey.sum);
    if (nd_job_has_remainder(&stats->job))
        return ND_FAIL_ENDLESS(push_of(stats)->evaluator,
                               stats->roll->evaluation.evaluator.graph.root,
                               "the moments of this endless roll with a given");
    const nd_poly *rows = &stats->job.kept->dist.rows;
    nd_series moments;
    ND_TRY(nd_series_init(&moments, out->order));
    nd_series_of_rows(&moments, rows, rows->length);
    nd_series_normalise(&moments);
    nd_cumulants_from_moments(out, &moments);
    nd_series_clear(&moments);
    return NDICE_OK;
}

static ndice_status need_cumulants(ndice_stats *stats, size_t bits)
{
    if (stats->has_cumulants && (stats->cumulant_bits == ND_UNROUNDED ||
                                 (bits != ND_UNROUNDED && bits <= stats->cumulant_bits)))
        return NDICE_OK;
    const nd_evaluation *evaluation = &stats->roll->evaluation;
    ND_TRY(nd_evaluation_admit(evaluation, stats->ctx));
    /* The terms of an indexed sum are admitted one by one, so their whole is admitted here. */
    if (evaluation->bound.indexed_terms > 0 && !evaluation->is_endless)
        ND_TRY(nd_admit(evaluation->bound.terms_cost, stats->ctx));
    nd_series found;
    ndice_status status = nd_series_init(&found, CUMULANTS);
    if (status == NDICE_OK)
        status = find_cumulants(&found, stats, bits);
    nd_series_clear(status == NDICE_OK ? &stats->cumulants : &found);
    if (status == NDICE_ERROR_NO_METHOD && bits == ND_UNROUNDED)
        return ND_FAIL(stats->ctx, status, "%s",
                       evaluation->is_endless
                           ? "no exact moments are known for these endless dice"
                           : "the exact moments are too long to work out; ask for rounded ones");
    ND_TRY(nd_explain(status, stats->ctx));
    stats->cumulants = found;
    stats->cumulant_bits = bits;
    stats->has_cumulants = true;
    return NDICE_OK;
}

typedef enum {
    RATIONAL,
    SQUARE_ROOT, /* of the value's magnitude, with its sign */
    UNBOUNDED,
    UNDEFINED
} value_kind;

static ndice_status find_end(nd_int128 *end, ndice_stats *stats, bool greatest)
{
    const nd_evaluation *evaluation = &stats->roll->evaluation;
    const nd_bound *bound = &evaluation->bound;
    ND_TRY(nd_evaluation_admit(evaluation, stats->ctx));
    *end = greatest ? bound->range.high : bound->range.low;
    if (bound->is_tight && !bound->too_far && !evaluation->evaluator.graph.root->has_given)
        return NDICE_OK;
    ndice_status status = nd_roll_prepare_push(stats->roll, &stats->progress);
    if (status == NDICE_OK)
        status = nd_push_finish(push_of(stats),
                                nd_push_end(end, push_of(stats), root_of(stats), greatest));
    if (status != NDICE_ERROR_NO_METHOD)
        return nd_explain(status, stats->ctx);
    ND_TRY(nd_stats_survey(stats, NULL));
    *end = !greatest                           ? stats->job.ends.at_least
           : nd_job_has_remainder(&stats->job) ? ND_INFINITE
                                               : stats->job.ends.at_most;
    return NDICE_OK;
}

ndice_status nd_stats_search(int64_t *x, ndice_stats *stats, const mpq_t limit, bool upper,
                             ndice_status refusal)
{
    const nd_evaluation *evaluation = &stats->roll->evaluation;
    if ((!evaluation->has_operations && !evaluation->is_endless) || evaluation->bound.too_far ||
        !nd_allows(stats->ctx, NDICE_METHOD_CONVOLVE))
        return refusal;
    if (mpq_sgn(limit) == 0) {
        nd_int128 end = 0;
        ND_TRY(find_end(&end, stats, upper));
        *x = nd_is_finite(end) ? (int64_t)end : 0;
        return nd_is_finite(end)
                   ? NDICE_OK
                   : ND_FAIL(stats->ctx, NDICE_ERROR_NO_VALUE,
                             "this endless roll has no %s outcome", upper ? "greatest" : "least");
    }
    const ndice_ctx refused = *stats->ctx;
    const ndice_status pushes = nd_roll_prepare_push(stats->roll, &stats->progress);
    ND_TRY(pushes == NDICE_ERROR_NO_METHOD ? refusal : nd_explain(pushes, stats->ctx));
    const ndice_status status = nd_push_quantile(x, push_of(stats), root_of(stats), limit, upper);
    if (refusal != NDICE_ERROR_LIMIT ||
        (status != NDICE_ERROR_LIMIT && status != NDICE_ERROR_NO_METHOD))
        return nd_explain(status, stats->ctx);
    *stats->ctx = refused;
    return refusal;
}

static ndice_status find_mode(int64_t *mode, ndice_stats *stats)
{
    /* Endless dice that count for nothing, as in nbinom(r,1), may still have a vast table. */
    if (stats->roll->evaluation.is_endless && root_of(stats)) {
        const nd_hull hull = nd_hull_of(push_of(stats), root_of(stats));
        ND_TRY(nd_explain(nd_push_finish(push_of(stats), NDICE_OK), stats->ctx));
        if (nd_hull_is_point(hull) && !hull.may_fail && nd_is_outcome(hull.low)) {
            *mode = (int64_t)hull.low;
            return NDICE_OK;
        }
    }
    if (nd_stats_has_pieces(stats))
        return nd_explain(
            nd_push_finish(push_of(stats), nd_push_mode(mode, push_of(stats), root_of(stats))),
            stats->ctx);
    const ndice_status status = nd_stats_mode(mode, stats);
    const nd_evaluation *evaluation = &stats->roll->evaluation;
    if (status == NDICE_ERROR_LIMIT && root_of(stats) && evaluation->has_operations &&
        !evaluation->is_endless && nd_allows(stats->ctx, NDICE_METHOD_CONVOLVE)) {
        const ndice_ctx refused = *stats->ctx;
        const ndice_status pushed = nd_push_mode(mode, push_of(stats), root_of(stats));
        if (pushed != NDICE_ERROR_LIMIT && pushed != NDICE_ERROR_NO_METHOD)
            return nd_explain(nd_push_finish(push_of(stats), pushed), stats->ctx);
        *stats->ctx = refused;
    }
    if (status != NDICE_ERROR_NO_METHOD || !stats->roll->evaluation.is_endless ||
        !nd_allows(stats->ctx, NDICE_METHOD_CONVOLVE))
        return status;
    ND_TRY(nd_explain(nd_roll_prepare_push(stats->roll, &stats->progress), stats->ctx));
    return nd_explain(nd_push_mode(mode, push_of(stats), root_of(stats)), stats->ctx);
}

static void take_rational_root(mpq_t value, value_kind *kind)
{
    const int sign = mpq_sgn(value);
    mpq_abs(value, value);
    *kind = mpz_perfect_square_p(mpq_numref(value)) && mpz_perfect_square_p(mpq_denref(value))
                ? RATIONAL
                : SQUARE_ROOT;
    if (*kind == RATIONAL) {
        mpz_sqrt(mpq_numref(value), mpq_numref(value));
        mpz_sqrt(mpq_denref(value), mpq_denref(value));
    }
    if (sign < 0)
        mpq_neg(value, value);
}

/* sd = sqrt(k2), skewness = k3 / k2^(3/2), and the excess kurtosis = k4 / k2^2. */
static void from_cumulants(mpq_t value, value_kind *kind, const nd_series *k,
                           ndice_statistic statistic)
{
    mpq_srcptr variance = k->of[2];
    if (statistic <= NDICE_STATISTIC_SD) {
        mpq_set(value, statistic == NDICE_STATISTIC_MEAN ? k->of[1] : variance);
    } else if (mpq_sgn(variance) == 0) {
        *kind = UNDEFINED;
        return;
    } else {
        mpq_set(value, k->of[4]);
        if (statistic == NDICE_STATISTIC_SKEWNESS) {
            mpq_abs(value, k->of[3]);
            mpq_mul(value, value, k->of[3]);
            mpq_div(value, value, variance);
        }
        mpq_div(value, value, variance);
        mpq_div(value, value, variance);
    }
    if (statistic == NDICE_STATISTIC_SD || statistic == NDICE_STATISTIC_SKEWNESS)
        take_rational_root(value, kind);
}

static ndice_status find(mpq_t value, value_kind *kind, ndice_stats *stats,
                         ndice_statistic statistic)
{
    if (!ndice_statistic_name(statistic))
        return ND_FAIL(stats->ctx, NDICE_ERROR_INPUT, "there is no statistic %d", (int)statistic);
    ND_TRY(nd_stats_begin(stats));
    *kind = RATIONAL;
    if (statistic <= NDICE_STATISTIC_MAX) {
        nd_int128 end = 0;
        ND_TRY(find_end(&end, stats, statistic == NDICE_STATISTIC_MAX));
        *kind = nd_is_finite(end) ? RATIONAL : UNBOUNDED;
        mpq_set_si(value, nd_is_finite(end) ? (int64_t)end : 0, 1);
        return NDICE_OK;
    }
    if (statistic <= NDICE_STATISTIC_KURTOSIS) {
        ND_TRY(need_cumulants(stats, ND_UNROUNDED));
        from_cumulants(value, kind, &stats->cumulants, statistic);
        return NDICE_OK;
    }
    int64_t outcome = 0;
    mpq_set_ui(value, 1, 2);
    ND_TRY(statistic == NDICE_STATISTIC_MEDIAN ? ndice_stats_quantile(&outcome, stats, value)
                                               : find_mode(&outcome, stats));
    mpq_set_si(value, outcome, 1);
    return NDICE_OK;
}

ndice_status ndice_stats_value(mpq_t value, ndice_stats *stats, ndice_statistic statistic)
{
    static const char *const reasons[] = {
        [SQUARE_ROOT] = "irrational", [UNBOUNDED] = "unbounded", [UNDEFINED] = "undefined"};
    value_kind kind = RATIONAL;
    mpq_t found;
    mpq_init(found);
    ndice_status status = find(found, &kind, stats, statistic);
    if (status == NDICE_OK && kind != RATIONAL)
        status = ND_FAIL(stats->ctx, NDICE_ERROR_NO_VALUE, "the %s is %s",
                         ndice_statistic_name(statistic), reasons[kind]);
    if (status == NDICE_OK)
        mpq_swap(value, found);
    mpq_clear(found);
    return status;
}

/* How a statistic is written: as a decimal, or in hex as the double that it rounds to. */
typedef struct {
    ndice_column column;
    nd_style style;
} spelling;

/* An irrational root lies strictly between neighbouring integers at any scale. */
static void write_root(ndice_buffer *out, const mpq_t square, spelling how)
{
    nd_formatter formatter;
    nd_formatter_init(&formatter);
    nd_interval root;
    nd_interval_init(&root);
    const nd_real value = {.negative = mpq_sgn(square) < 0, .bounds = &root};
    const int64_t zeros = nd_bit_length(mpq_denref(square)) - nd_bit_length(mpq_numref(square));
    size_t bits = nd_column_precision(how.column, how.style.digits) +
                  (how.column == NDICE_COLUMN_HEX ? (size_t)ND_MAX(zeros, 0) / 2 : 0);
    do {
        mpz_abs(root.low, mpq_numref(square));
        mpz_mul_2exp(root.low, root.low, 2 * bits);
        mpz_fdiv_q(root.low, root.low, mpq_denref(square));
        mpz_sqrt(root.low, root.low);
        mpz_add_ui(root.high, root.low, 1);
        root.exponent = -(int64_t)bits;
        bits *= 2;
    } while (!nd_format_rounded(out, &formatter, &value, how.column, how.style));
    nd_interval_clear(&root);
    nd_formatter_clear(&formatter);
}

static ndice_status write_value(char **text, const mpq_t value, value_kind kind,
                                ndice_statistic statistic, spelling how)
{
    if (kind == RATIONAL)
        return how.column == NDICE_COLUMN_HEX
                   ? ndice_format_hex(text, value, how.style.rule)
                   : ndice_format_decimal(text, value, how.style.digits, how.style.rule);
    const char *infinity = statistic == NDICE_STATISTIC_MIN ? "-inf" : "inf";
    ndice_buffer buffer = {0};
    if (kind == SQUARE_ROOT)
        write_root(&buffer, value, how);
    else
        nd_buffer_add_text(&buffer, kind == UNBOUNDED ? infinity : "nan");
    return nd_buffer_take(text, &buffer);
}

/* The statistic at a corner of the bounds: bit 0 says which way the variance errs, and bit 1 the
 * other cumulants. Leaves no text if the variance may be 0. */
static ndice_status write_corner(char **text, const ndice_stats *stats, unsigned corner,
                                 ndice_statistic statistic, spelling how)
{
    nd_series moved;
    ND_TRY(nd_series_init(&moved, CUMULANTS));
    mpq_t value;
    mpq_init(value);
    for (size_t r = 1; r <= CUMULANTS; r++) {
        mpq_set_si(value, (corner & (r == 2 ? 1 : 2)) != 0 ? 1 : -1, 1);
        mpq_div_2exp(value, value, stats->cumulant_bits);
        mpq_add(moved.of[r], stats->cumulants.of[r], value);
    }
    ndice_status status = NDICE_OK;
    if (mpq_sgn(moved.of[2]) <= 0 && statistic <= NDICE_STATISTIC_SD)
        mpq_set_ui(moved.of[2], 0, 1);
    if (mpq_sgn(moved.of[2]) > 0 || statistic <= NDICE_STATISTIC_SD) {
        value_kind kind = RATIONAL;
        from_cumulants(value, &kind, &moved, statistic);
        status = write_value(text, value, kind, statistic, how);
    }
    /* Bounds round 0 cannot give its sign. */
    if (*text && strcmp(*text, "-0x0p+0") == 0)
        memmove(*text, *text + 1, strlen(*text));
    mpq_clear(value);
    nd_series_clear(&moved);
    return status;
}

/* Each statistic is monotone in each of its cumulants, so if the corners of their bounds agree on
 * a text, it is that of the true value. If not, there is no text. */
static ndice_status write_if_settled(char **text, const ndice_stats *stats,
                                     ndice_statistic statistic, spelling how)
{
    ndice_status status = write_corner(text, stats, 0, statistic, how);
    for (unsigned corner = 1; *text && corner < 4; corner++) {
        char *other = NULL;
        status = write_corner(&other, stats, corner, statistic, how);
        if (!other || strcmp(*text, other) != 0) {
            ndice_text_free(*text);
            *text = NULL;
        }
        ndice_text_free(other);
    }
    return status;
}

static ndice_status write_from_bounds(char **text, ndice_stats *stats, ndice_statistic statistic,
                                      spelling how)
{
    const size_t bits = (size_t)((double)how.style.digits * log2(10)) + SPARE_BITS;
    for (size_t more = 0; more <= MAX_STEP_BITS; more = ND_MAX(4 * more, FIRST_STEP_BITS)) {
        ND_TRY(need_cumulants(stats, bits + more));
        ND_TRY(write_if_settled(text, stats, statistic, how));
        if (*text)
            return NDICE_OK;
    }
    return ND_FAIL(stats->ctx, NDICE_ERROR_LIMIT,
                   "bounds cannot settle the %s, which may lie on a rounding boundary",
                   ndice_statistic_name(statistic));
}

static ndice_status write_statistic(char **text, ndice_stats *stats, ndice_statistic statistic,
                                    spelling how)
{
    value_kind kind = RATIONAL;
    mpq_t value;
    mpq_init(value);
    ndice_status status = find(value, &kind, stats, statistic);
    if (status == NDICE_OK)
        status = write_value(text, value, kind, statistic, how);
    else if (status == NDICE_ERROR_NO_METHOD && statistic >= NDICE_STATISTIC_MEAN &&
             statistic <= NDICE_STATISTIC_KURTOSIS)
        status = write_from_bounds(text, stats, statistic, how);
    mpq_clear(value);
    return nd_explain(status, stats->ctx);
}

ndice_status ndice_format_statistic(char **text, ndice_stats *stats, ndice_statistic statistic,
                                    size_t places, ndice_rounding rule)
{
    *text = NULL;
    ndice_query checked = nd_default_query;
    ND_TRY(ndice_query_set_digits(&checked, places));
    ND_TRY(ndice_query_set_rounding(&checked, rule));
    return write_statistic(text, stats, statistic, (spelling){NDICE_COLUMN_DECIMAL, checked.style});
}

/* Bounds are absolute, so a value near 0 needs all the places that a double has. */
ndice_status ndice_stats_double(double *out, ndice_stats *stats, ndice_statistic statistic,
                                ndice_rounding rule)
{
    ndice_query checked = nd_default_query;
    ND_TRY(ndice_query_set_rounding(&checked, rule));
    char *text = NULL;
    spelling how = {NDICE_COLUMN_HEX, {DBL_DECIMAL_DIG, rule}};
    ndice_status status = write_statistic(&text, stats, statistic, how);
    if (status == NDICE_ERROR_LIMIT && stats->has_cumulants) {
        how.style.digits = DBL_DECIMAL_DIG - DBL_MIN_10_EXP;
        status = write_statistic(&text, stats, statistic, how);
    }
    mpq_t value;
    mpq_init(value);
    if (text && ndice_number_parse(value, text, NULL) == NDICE_OK)
        status = ndice_round_double(out, value, rule);
    else if (text)
        *out = strtod(text, NULL); /* "inf", "-inf" or "nan" */
    mpq_clear(value);
    ndice_text_free(text);
    return status;
}
