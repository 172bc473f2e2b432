/* The calls that give a roll's statistics. */
#include "plan/stats.h"

#include <stdlib.h>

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
    ndice_stats *stats = *out = calloc(1, sizeof *stats);
    if (!stats)
        return ND_OUT_OF_MEMORY(ctx);
    stats->roll = roll;
    stats->expr = roll->evaluation.expr;
    stats->ctx = nd_begin_job(ctx, &stats->fallback);
    stats->progress = nd_roll_meter(roll, stats->ctx);
    nd_derivatives_init(&stats->cumulants);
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
    nd_derivatives_clear(&stats->cumulants);
    ndice_roll_free(stats->own_roll);
    free(stats);
}

void nd_stats_begin(ndice_stats *stats)
{
    nd_progress_restart(&stats->progress);
    stats->progress.bytes_held = nd_roll_bytes(stats->roll);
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

static ndice_status need_cumulants(ndice_stats *stats)
{
    if (stats->has_cumulants)
        return NDICE_OK;
    nd_evaluation *evaluation = &stats->roll->evaluation;
    nd_evaluator *evaluator = &evaluation->evaluator;
    evaluator->progress = &stats->progress;
    ND_TRY(nd_evaluation_admit(evaluation, stats->ctx));
    /* The terms of an indexed sum are admitted one by one, so their whole is admitted here. */
    if (evaluation->bound.indexed_terms > 0)
        ND_TRY(nd_admit(evaluation->bound.terms_cost, stats->ctx));
    for (size_t i = 0; i < ND_CUMULANTS; i++)
        mpq_set_ui(stats->cumulants.of[i], 0, 1);
    ND_TRY(nd_cumulants(&stats->cumulants, evaluator->graph.root, evaluator));
    stats->has_cumulants = true;
    return NDICE_OK;
}

typedef enum {
    RATIONAL,
    SQUARE_ROOT, /* of the value's magnitude, with its sign */
    UNBOUNDED,
    UNDEFINED
} value_kind;

static ndice_status find_end(mpq_t value, value_kind *kind, ndice_stats *stats, bool greatest);

/* Adds an end of factor * part to the value. */
static ndice_status add_end(mpq_t value, value_kind *kind, const ndice_stats *whole,
                            const nd_node *part, int64_t factor, bool greatest)
{
    ndice_expr expr = *whole->expr;
    expr.root = part;
    ndice_stats *stats = NULL;
    ND_TRY(ndice_stats_new(&stats, &expr, whole->ctx));
    mpq_t end;
    mpq_init(end);
    const ndice_status status = find_end(end, kind, stats, greatest == (factor > 0));
    mpz_mul_si(mpq_numref(end), mpq_numref(end), factor);
    mpq_add(value, value, end);
    mpq_clear(end);
    ndice_stats_free(stats);
    return status;
}

static bool is_factor(const nd_node *node)
{
    return node->kind == ND_NODE_CONSTANT && node->constant != 0;
}

/* The value starts at 0, and the kind is set only if it is unbounded. A sum with an endless term
 * may have no table, so it is taken apart. */
static ndice_status find_end(mpq_t value, value_kind *kind, ndice_stats *stats, bool greatest)
{
    const nd_node *root = stats->expr->root;
    const nd_node *first = root->child;
    const nd_evaluation *evaluation = &stats->roll->evaluation;
    const nd_bound *bound = &evaluation->bound;
    ND_TRY(nd_evaluation_admit(evaluation, stats->ctx));
    if (bound->is_tight && !bound->too_far) {
        mpq_set_si(value, (int64_t)(greatest ? bound->range.high : bound->range.low), 1);
    } else if (evaluation->is_endless &&
               (root->kind == ND_NODE_SUM || root->kind == ND_NODE_NEGATE)) {
        for (const nd_node *term = first; term; term = term->next)
            ND_TRY(add_end(value, kind, stats, term, root->kind == ND_NODE_SUM ? 1 : -1, greatest));
    } else if (evaluation->is_endless && root->kind == ND_NODE_PRODUCT &&
               (is_factor(first) || is_factor(first->next))) {
        const nd_node *factor = is_factor(first) ? first : first->next;
        return add_end(value, kind, stats, factor == first ? first->next : first, factor->constant,
                       greatest);
    } else {
        ND_TRY(nd_stats_survey(stats, NULL));
        mpq_set_si(value, greatest ? stats->job.ends.at_most : stats->job.ends.at_least, 1);
        if (greatest && nd_job_has_remainder(&stats->job))
            *kind = UNBOUNDED;
    }
    return NDICE_OK;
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
static void from_cumulants(mpq_t value, value_kind *kind, const nd_derivatives *k,
                           ndice_statistic statistic)
{
    mpq_srcptr variance = k->of[1];
    if (statistic <= NDICE_STATISTIC_SD) {
        mpq_set(value, statistic == NDICE_STATISTIC_MEAN ? k->of[0] : variance);
    } else if (mpq_sgn(variance) == 0) {
        *kind = UNDEFINED;
        return;
    } else {
        mpq_set(value, k->of[3]);
        if (statistic == NDICE_STATISTIC_SKEWNESS) {
            mpq_abs(value, k->of[2]);
            mpq_mul(value, value, k->of[2]);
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
    nd_stats_begin(stats);
    *kind = RATIONAL;
    if (statistic <= NDICE_STATISTIC_MAX)
        return find_end(value, kind, stats, statistic == NDICE_STATISTIC_MAX);
    if (statistic <= NDICE_STATISTIC_KURTOSIS) {
        ND_TRY(nd_explain(need_cumulants(stats), stats->ctx));
        from_cumulants(value, kind, &stats->cumulants, statistic);
        return NDICE_OK;
    }
    int64_t outcome = 0;
    mpq_set_ui(value, 1, 2);
    ND_TRY(statistic == NDICE_STATISTIC_MEDIAN ? ndice_stats_quantile(&outcome, stats, value)
                                               : nd_stats_mode(&outcome, stats));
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

/* An irrational root lies strictly between neighbouring integers at any scale. */
static void write_root(ndice_buffer *out, const mpq_t square, nd_style style)
{
    nd_formatter formatter;
    nd_formatter_init(&formatter);
    nd_interval root;
    nd_interval_init(&root);
    const nd_real value = {.negative = mpq_sgn(square) < 0, .bounds = &root};
    size_t bits = nd_column_precision(NDICE_COLUMN_DECIMAL, style.digits);
    do {
        mpz_abs(root.low, mpq_numref(square));
        mpz_mul_2exp(root.low, root.low, 2 * bits);
        mpz_fdiv_q(root.low, root.low, mpq_denref(square));
        mpz_sqrt(root.low, root.low);
        mpz_add_ui(root.high, root.low, 1);
        root.exponent = -(int64_t)bits;
        bits *= 2;
    } while (!nd_format_rounded(out, &formatter, &value, NDICE_COLUMN_DECIMAL, style));
    nd_interval_clear(&root);
    nd_formatter_clear(&formatter);
}

ndice_status ndice_format_statistic(char **text, ndice_stats *stats, ndice_statistic statistic,
                                    size_t places, ndice_rounding rule)
{
    *text = NULL;
    ndice_query checked = nd_default_query;
    ND_TRY(ndice_query_set_digits(&checked, places));
    ND_TRY(ndice_query_set_rounding(&checked, rule));
    value_kind kind = RATIONAL;
    mpq_t value;
    mpq_init(value);
    ndice_status status = find(value, &kind, stats, statistic);
    if (status == NDICE_OK && kind == RATIONAL) {
        status = ndice_format_decimal(text, value, places, rule);
    } else if (status == NDICE_OK) {
        const char *infinity = statistic == NDICE_STATISTIC_MIN ? "-inf" : "inf";
        ndice_buffer buffer = {0};
        if (kind == SQUARE_ROOT)
            write_root(&buffer, value, checked.style);
        else
            nd_buffer_add_text(&buffer, kind == UNBOUNDED ? infinity : "nan");
        status = nd_buffer_take(text, &buffer);
    }
    mpq_clear(value);
    return nd_explain(status, stats->ctx);
}
