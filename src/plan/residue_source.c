/* Its rows hold residues in place of counts and totals, so only the support tells which events can
 * occur. The cursor holds a word for each k of a table's window. */
#include "plan/residue_source.h"

#include <stdlib.h>

#include "base/memory.h"
#include "plan/routes.h"
#include "plan/source.h"
#include "plan/text_cost.h"
#include "poly/residues/residues.h"

typedef struct {
    nd_stretch window;
    uint64_t total;
    mp_limb_t count; /* of the last entry */
    uint64_t *values;
} residue_table;

static bool is_cumulative(const nd_job *job)
{
    return job->query.quantity != NDICE_QUANTITY_PMF;
}

/* The ways of first..last are the cumulative value at last less that at first - 1. The values at -1
 * and at the degree are 0 and the total. False if the table needs no others. */
static bool table_window(nd_stretch *out, const nd_job *job)
{
    const uint64_t degree = job->survey.sum.degree;
    *out = job->window;
    if (is_cumulative(job))
        *out = (nd_stretch){out->first - (out->first > 0), ND_MIN(out->last, degree - 1)};
    return job->rows.at_least <= job->rows.at_most && (degree > 0 || !is_cumulative(job));
}

static nd_residue_plan plan_table(const nd_job *job, nd_stretch window, double budget_ns,
                                  ndice_ctx *ctx)
{
    return nd_plan_residues(&job->survey, window, is_cumulative(job), job->query.modulus, budget_ns,
                            ctx);
}

/* One count, or the cumulative values below and at the top of the window. */
typedef struct {
    nd_residue_plan ends[2];
    bool has_end[2];
    ndice_method method;
    nd_cost cost;
} event_plan;

static event_plan plan_event(const nd_job *job, nd_stretch window, double budget_ns, ndice_ctx *ctx)
{
    const bool is_single = window.first == window.last;
    const uint64_t ends[] = {window.first - 1, window.last};
    event_plan plan = {.has_end = {!is_single && window.first > 0,
                                   is_single || window.last < job->survey.sum.degree},
                       .method = NDICE_METHOD_CLOSED_FORM};
    for (size_t i = 0; i < 2; i++) {
        if (!plan.has_end[i])
            continue;
        plan.ends[i] = nd_plan_residues(&job->survey, (nd_stretch){ends[i], ends[i]}, !is_single,
                                        job->query.modulus, budget_ns, ctx);
        plan.method = plan.ends[i].method;
        plan.cost.nanoseconds += plan.ends[i].cost.nanoseconds;
        plan.cost.bytes = fmax(plan.cost.bytes, plan.ends[i].cost.bytes);
    }
    return plan;
}

static bool shows_count(const ndice_query *query)
{
    return query->columns == 0 || nd_query_shows(query, NDICE_COLUMN_COUNT);
}

static ndice_status open_table(nd_cursor *cursor, nd_progress *progress)
{
    const nd_job *job = cursor->job;
    if (job->query.is_event || !shows_count(&job->query))
        return NDICE_OK;
    residue_table *table = cursor->state = nd_allocate(1, sizeof *table);
    if (!table)
        return NDICE_ERROR_MEMORY;
    table->total = nd_total_residue(&job->survey.sum, job->query.modulus);
    if (!table_window(&table->window, job))
        return NDICE_OK;
    const nd_residue_plan plan =
        plan_table(job, table->window, nd_price(job->estimate.cost), progress->ctx);
    if (!nd_is_possible(plan.cost))
        return nd_refuse_method(progress->ctx);
    table->values =
        nd_allocate(table->window.last - table->window.first + 1, sizeof *table->values);
    return table->values ? nd_count_residues(table->values, &job->survey, &plan, progress)
                         : NDICE_ERROR_MEMORY;
}

static void close_table(nd_cursor *cursor)
{
    residue_table *table = cursor->state;
    if (table)
        free(table->values);
    free(table);
}

/* The stride is nearly always 1, and a division would be a good part of a row's time. */
static uint64_t strides_in(uint64_t distance, const nd_sum *sum)
{
    return sum->stride > 1 ? distance / sum->stride : distance;
}

static ndice_status peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress)
{
    (void)progress;
    const nd_survey *survey = &cursor->job->survey;
    uint64_t k =
        strides_in(nd_distance(survey->sum.offset, cursor->left.at_least) + survey->sum.stride - 1,
                   &survey->sum);
    if (survey->support.count > 1)
        k = nd_support_next(&survey->support, k);
    if (k <= cursor->job->window.last)
        *outcome = nd_sum_outcome(&survey->sum, k);
    return NDICE_OK;
}

/* The ways that K < end. */
static uint64_t ways_below(const residue_table *table, uint64_t end, const nd_job *job)
{
    if (end > job->survey.sum.degree)
        return table->total;
    return end == 0 ? 0 : table->values[end - 1 - table->window.first];
}

/* For any outcome from the first row's to the last's. */
static uint64_t residue_at(const residue_table *table, int64_t outcome, const nd_job *job)
{
    const nd_sum *sum = &job->survey.sum;
    const ndice_quantity quantity = job->query.quantity;
    const uint64_t k = strides_in(nd_distance(sum->offset, outcome), sum);
    const bool is_at_k = nd_sum_outcome(sum, k) == outcome;
    if (quantity == NDICE_QUANTITY_PMF)
        return is_at_k ? table->values[k - table->window.first] : 0;
    const uint64_t below =
        ways_below(table, is_at_k && quantity == NDICE_QUANTITY_AT_LEAST ? k : k + 1, job);
    return quantity == NDICE_QUANTITY_CDF
               ? below
               : nd_mod_subtract(table->total, below, job->query.modulus);
}

static ndice_status read_count(nd_entry *entry, nd_cursor *cursor, nd_progress *progress)
{
    (void)progress;
    const nd_job *job = cursor->job;
    residue_table *table = cursor->state;
    if (!table || entry->outcome < job->rows.at_least || entry->outcome > job->rows.at_most)
        return NDICE_OK;
    table->count = residue_at(table, entry->outcome, job);
    entry->count = (nd_limbs){&table->count, table->count != 0};
    entry->has_count = true;
    return NDICE_OK;
}

static ndice_status classify(ndice_row *row)
{
    /* Some ways, of one outcome among several. */
    const bool is_plain =
        row->entry.count.size > 0 && !is_cumulative(row->job) && row->job->survey.sum.degree > 0;
    row->certainty =
        is_plain ? ND_UNCERTAIN : nd_sum_classify(&row->window, &row->job->survey, row->event);
    return NDICE_OK;
}

static ndice_status count(mpz_t out, ndice_row *row)
{
    const nd_job *job = row->job;
    const uint64_t modulus = job->query.modulus;
    const event_plan plan = plan_event(job, row->window, INFINITY, row->progress->ctx);
    if (!nd_is_possible(plan.cost))
        return nd_refuse_method(row->progress->ctx);
    if (!job->query.is_event || !shows_count(&job->query))
        ND_TRY(nd_row_admit(row, plan.cost, 0));
    uint64_t ways[] = {0, plan.has_end[1] ? 0 : nd_total_residue(&job->survey.sum, modulus)};
    for (size_t i = 0; i < 2; i++)
        if (plan.has_end[i])
            ND_TRY(nd_count_residues(&ways[i], &job->survey, &plan.ends[i], row->progress));
    mpz_set_ui(out, nd_mod_subtract(ways[1], ways[0], modulus));
    return NDICE_OK;
}

static ndice_status total(ndice_row *row)
{
    mpz_set_ui(row->total, nd_total_residue(&row->job->survey.sum, row->job->query.modulus));
    return NDICE_OK;
}

const nd_source nd_residue_source = {.open = open_table,
                                     .close = close_table,
                                     .peek = peek,
                                     .read = read_count,
                                     .classify = classify,
                                     .count = count,
                                     .total = total};

static ndice_estimate estimate_counts(const nd_job *job, double budget_ns, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    nd_stretch window = {0};
    if (shows_count(query) && query->is_event &&
        nd_sum_classify(&window, &job->survey, query->event) == ND_UNCERTAIN) {
        const event_plan plan = plan_event(job, window, budget_ns, ctx);
        return (ndice_estimate){.method = plan.method, .cost = plan.cost};
    }
    if (shows_count(query) && !query->is_event && table_window(&window, job)) {
        const nd_residue_plan plan = plan_table(job, window, budget_ns, ctx);
        return (ndice_estimate){.method = plan.method, .cost = plan.cost};
    }
    return (ndice_estimate){.method = NDICE_METHOD_CLOSED_FORM};
}

/* The check is of exact counts, and so is the only way to an unknown support. */
void nd_consider_residues(nd_job *job, ndice_ctx *ctx)
{
    if (job->survey.support.count == 0 || ctx->check || ctx->method == NDICE_METHOD_ENCLOSE)
        return;
    const nd_cost exact = job->estimate.cost;
    const bool may_be_exact = nd_is_possible(exact) && nd_is_affordable(exact, ctx);
    const nd_text_size size = {GMP_NUMB_BITS, GMP_NUMB_BITS, ND_BINARY};
    ndice_estimate estimate = estimate_counts(job, may_be_exact ? nd_price(exact) : INFINITY, ctx);
    const double table_bytes = job->query.is_event ? 0 : estimate.cost.bytes;
    estimate.rows = job->estimate.rows;
    estimate.cost = nd_cost_plus(estimate.cost, nd_text_cost(&job->query, size, estimate.rows));
    estimate.output_bytes = estimate.rows * nd_row_text_bytes(&job->query, size);
    if (!nd_is_cheaper(estimate.cost, exact, ctx))
        return;
    job->source = &nd_residue_source;
    job->estimate = estimate;
    job->route = ND_ROUTE_TABLE;
    job->radix = ND_BINARY;
    job->works_row_by_row = false;
    job->cursor_bytes = table_bytes;
    job->row_ns = nd_row_text_cost(&job->query, size).nanoseconds;
    job->thread_bytes = 0;
}
