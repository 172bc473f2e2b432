/* Tabulates the terms of a sum that are not dice, and then the sum. */
#include "dist/sum_table.h"

#include "dist/operation.h"
#include "poly/table.h"
#include "poly/tally.h"

/* Planning the table of a sum. */
static const double PLAN_NS = 10000;

/* Below this, an estimate does not ask the planner. */
static const double LEAST_PLANNED_BYTES = 1 << 20;

/* A table in a sum is held as a die and as that die's mirror image. */
static const double COPIES_AS_DIE = 2;

typedef struct {
    const ndice_dist *first; /* the first table, which needs no convolution if it stays alone */
    nd_use first_use;
    double die_bytes;
    bool is_open;
    uint64_t exact_span; /* the outcomes less than this above the lowest are exact */
} tabulated;

static ndice_status add_as_die(nd_terms *terms, const nd_poly *rows, double bits, nd_use use)
{
    tabulated *tables = terms->data;
    const double length = (double)rows->length;
    const double bytes = COPIES_AS_DIE * (nd_table_bytes(length, bits) + length * sizeof(nd_run));
    const double nanoseconds = COPIES_AS_DIE * length * (ND_ROW_NS + nd_limbs_for(bits));
    ND_TRY(nd_admit_work((nd_cost){nanoseconds, bytes}, terms->evaluator));
    ND_TRY(nd_count_work(nanoseconds, terms->evaluator));
    tables->die_bytes += bytes;
    terms->evaluator->bytes += bytes;
    nd_die die = {0};
    ndice_status status = nd_die_from_poly(&die, rows);
    if (status == NDICE_OK)
        status = nd_sum_add(&terms->sum, &die, use.copies, use.multiplier);
    nd_die_release(&die);
    return status;
}

static ndice_status add_first_as_die(nd_terms *terms)
{
    tabulated *tables = terms->data;
    const ndice_dist *table = tables->first;
    tables->first = NULL;
    const ndice_status status =
        table ? add_as_die(terms, &table->rows, nd_log2(table->total), tables->first_use)
              : NDICE_OK;
    nd_give_back(table, terms->evaluator);
    return status;
}

static ndice_status add_tabulated(nd_terms *terms, const nd_vertex *term, nd_use use)
{
    tabulated *tables = terms->data;
    if (use.copies == 0)
        return NDICE_OK;
    ND_TRY(add_first_as_die(terms));
    ND_TRY(nd_evaluate_rolls(&tables->first, term, use.copies, terms->evaluator));
    tables->first_use = use;
    const int64_t low = nd_dist_lowest(tables->first);
    const int64_t high = nd_dist_highest(tables->first);
    ND_TRY(nd_terms_add_ends(terms, low, high, use));
    if (!tables->first->is_open || use.multiplier.magnitude == 0)
        return NDICE_OK;
    tables->is_open = true;
    tables->exact_span =
        ND_MIN(tables->exact_span, use.multiplier.magnitude * nd_distance(low, high));
    return use.multiplier.negative
               ? ND_FAIL_ENDLESS(terms->evaluator, term, "taking away an endless roll")
               : NDICE_OK;
}

static nd_terms tabulated_terms(tabulated *tables, const nd_vertex *whole, nd_evaluator *evaluator)
{
    *tables = (tabulated){.exact_span = UINT64_MAX};
    return (nd_terms){
        .evaluator = evaluator, .whole = whole, .add_other = add_tabulated, .data = tables};
}

static void release_tables(const tabulated *tables, nd_evaluator *evaluator)
{
    nd_give_back(tables->first, evaluator);
    evaluator->bytes -= tables->die_bytes;
}

static bool is_one_table(const nd_terms *terms)
{
    const tabulated *tables = terms->data;
    const nd_multiplier multiplier = tables->first_use.multiplier;
    return tables->first && tables->die_bytes == 0 && tables->first_use.copies == 1 &&
           multiplier.magnitude > 0 && !multiplier.drops_scale && terms->sum.factors.count == 0 &&
           terms->sum.scale.count == 0;
}

static ndice_status move_table(ndice_dist *out, nd_terms *terms)
{
    const tabulated *tables = terms->data;
    const ndice_dist *table = tables->first;
    const nd_multiplier multiplier = tables->first_use.multiplier;
    const double nanoseconds = (double)table->rows.length * ND_ROW_NS;
    ND_TRY(nd_terms_settle(terms));
    ND_TRY(nd_admit_work((nd_cost){nanoseconds, nd_dist_copy_bytes(table)}, terms->evaluator));
    const int64_t end = multiplier.negative ? -nd_dist_highest(table) : nd_dist_lowest(table);
    ND_TRY(nd_dist_copy(out, table, (uint64_t)terms->lowest - multiplier.magnitude * (uint64_t)end,
                        multiplier));
    return nd_count_work(nanoseconds, terms->evaluator);
}

/* The rows up to `last`, by k. */
static ndice_status convolve(nd_poly *out, nd_survey *survey, uint64_t last,
                             nd_evaluator *evaluator)
{
    nd_progress *progress = evaluator->progress;
    ND_TRY(nd_admit_integer(survey->sum.bits, progress->ctx));
    ND_TRY(nd_count_work(PLAN_NS, evaluator));
    ND_TRY(nd_survey_complete(survey));
    const nd_table_plan plan = nd_plan_table(survey, (nd_stretch){0, last}, progress->ctx);
    ND_TRY(nd_admit_work(nd_cost_plus(plan.cost, nd_total_cost(survey->sum.bits)), evaluator));
    return nd_build_table(out, survey, &plan, progress);
}

/* One die needs no plan. */
static ndice_status list_faces(nd_poly *out, const nd_sum *sum, nd_evaluator *evaluator)
{
    const nd_die *die = &sum->factors.items->die;
    const double faces = (double)nd_die_face_count(die);
    ND_TRY(
        nd_admit_work((nd_cost){faces * ND_ROW_NS, nd_table_bytes(faces, sum->bits)}, evaluator));
    ND_TRY(nd_poly_from_die(out, die, 1));
    return nd_count_work(faces * ND_ROW_NS, evaluator);
}

static ndice_status build(ndice_dist *out, nd_terms *terms)
{
    const tabulated *tables = terms->data;
    if (is_one_table(terms))
        return move_table(out, terms);
    ND_TRY(add_first_as_die(terms));
    ND_TRY(nd_terms_settle(terms));
    const nd_sum *sum = &terms->sum;
    ndice_status status = NDICE_OK;
    if (sum->bits == 0) {
        status = nd_dist_set_constant(out, 0);
    } else if (sum->factors.count == 1 && sum->factors.items->copies == 1 &&
               sum->scale.count == 0) {
        status = list_faces(&out->rows, sum, terms->evaluator);
    } else {
        nd_survey survey = {.sum = *sum};
        status = convolve(&out->rows, &survey,
                          ND_MIN(tables->exact_span / sum->stride, sum->degree), terms->evaluator);
        terms->sum = survey.sum;
        survey.sum = (nd_sum){0};
        nd_survey_release(&survey);
    }
    ND_TRY(status);
    /* A table that is cut short can be far smaller than its total. */
    const nd_cost total = nd_power_cost(sum->bits);
    ND_TRY(nd_admit_work((nd_cost){total.nanoseconds, total.bytes + nd_dist_bytes(out)},
                         terms->evaluator));
    nd_poly_place(&out->rows, sum->offset, sum->stride);
    nd_sum_total(out->total, sum);
    return tables->is_open ? nd_dist_fold(out, (nd_int128)sum->offset + tables->exact_span)
                           : NDICE_OK;
}

/* Releases the terms. */
static ndice_status finish(ndice_dist *out, nd_terms *terms, ndice_status status)
{
    if (status == NDICE_OK)
        status = build(out, terms);
    release_tables(terms->data, terms->evaluator);
    nd_sum_release(&terms->sum);
    return status;
}

ndice_status nd_evaluate_sum(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    return nd_evaluate_copies(out, vertex, 1, evaluator);
}

ndice_status nd_evaluate_copies(ndice_dist *out, const nd_vertex *vertex, uint64_t copies,
                                nd_evaluator *evaluator)
{
    tabulated tables;
    nd_terms terms = tabulated_terms(&tables, vertex, evaluator);
    return finish(out, &terms, nd_gather(&terms, vertex, (nd_use){{.magnitude = 1}, copies}));
}

ndice_status nd_evaluate_power(ndice_dist *out, const nd_poly *base, uint64_t copies, uint64_t span,
                               const nd_vertex *place, nd_evaluator *evaluator)
{
    tabulated tables;
    nd_terms terms = tabulated_terms(&tables, place, evaluator);
    const nd_use use = {{.magnitude = 1}, copies};
    tables.exact_span = span;
    ND_TRY(nd_terms_add_ends(&terms, base->outcomes[0], base->outcomes[base->length - 1], use));
    return finish(out, &terms, add_as_die(&terms, base, nd_log2(base->counts[0]), use));
}

ndice_status nd_sum_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    nd_terms terms = {.evaluator = evaluator, .whole = vertex};
    ND_TRY(nd_operation_of(vertex)->gather(&terms, vertex, ND_USE_ONCE));
    *value = (int64_t)terms.lowest;
    return nd_is_outcome(terms.lowest) ? NDICE_OK : nd_refuse_outcomes(vertex, evaluator);
}

static ndice_status gather_sum(nd_sum *sum, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    tabulated tables;
    nd_terms terms = tabulated_terms(&tables, vertex, evaluator);
    ndice_status status = nd_gather(&terms, vertex, ND_USE_ONCE);
    if (status == NDICE_OK)
        status = add_first_as_die(&terms);
    if (status == NDICE_OK)
        status = nd_terms_settle(&terms);
    release_tables(&tables, evaluator);
    *sum = terms.sum;
    return status;
}

ndice_status nd_find_sum(nd_sum *sum, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const nd_bound bound = nd_bound_of_terms(vertex, evaluator);
    ndice_status status = nd_begin_question(vertex, &bound, false, evaluator);
    if (status == NDICE_OK)
        status = gather_sum(sum, vertex, evaluator);
    nd_end_question(evaluator);
    return status == NDICE_OK ? nd_sum_poll(sum, evaluator->progress) : status;
}

/* A sum of plain dice is planned as it will be, which takes no long work. Its errors are for the
 * job itself to report, so they go to a context of their own. */
static nd_cost planned_cost(const nd_vertex *vertex, const nd_evaluator *evaluator)
{
    ndice_ctx settings = *nd_settings(evaluator->progress->ctx);
    nd_progress progress = {.ctx = &settings, .threads = 1, .is_silent = true};
    nd_evaluator alone = {.graph = evaluator->graph, .progress = &progress};
    nd_survey survey = {0};
    nd_cost cost = ND_IMPOSSIBLE;
    if (gather_sum(&survey.sum, vertex, &alone) == NDICE_OK &&
        nd_survey_complete(&survey) == NDICE_OK)
        cost = nd_plan_table(&survey, (nd_stretch){0, survey.sum.degree}, &settings).cost;
    nd_survey_release(&survey);
    (void)nd_memo_release(&alone.memo);
    /* To ask the system for its memory again would take longer than the plan. */
    if (evaluator->progress->ctx)
        evaluator->progress->ctx->system_memory = settings.system_memory;
    return cost;
}

nd_cost nd_sum_table_cost(const nd_bound *sum, const nd_vertex *vertex, nd_estimator *estimator)
{
    const double table_bytes = nd_table_bytes(sum->rows, sum->bits);
    if (sum->dice <= 1)
        return (nd_cost){sum->rows * ND_ROW_NS, sum->held_bytes + table_bytes};
    if (vertex && table_bytes > LEAST_PLANNED_BYTES && !sum->has_operations && !sum->too_far &&
        sum->indexed_terms == 0 && nd_names_are_empty(&vertex->free_names)) {
        if (estimator->planned != vertex)
            estimator->planned_cost = planned_cost(vertex, estimator->evaluator);
        estimator->planned = vertex;
        if (nd_is_possible(estimator->planned_cost))
            return estimator->planned_cost;
    }
    /* By a recurrence, or by a tree of long products. */
    const double limbs = nd_limbs_for(0.8 * sum->bits);
    const double cells =
        fmin(nd_range_span(sum->range) + 1, sum->cut_cells > 0 ? sum->cut_cells : INFINITY);
    const double recurrence = fmin(cells, 4 * sum->rows) * sum->faces * (ND_CALL_NS + limbs / 4);
    const double tree = nd_tree_ns(cells * limbs) / 2;
    const double packed_bytes =
        tree < 8 * recurrence ? ND_PRODUCT_PEAK * cells * nd_integer_bytes(sum->bits) : 0;
    return (nd_cost){PLAN_NS + fmin(recurrence, tree) + sum->rows * ND_ROW_NS,
                     (1 + COPIES_AS_DIE) * sum->held_bytes + table_bytes +
                         fmax(packed_bytes, sum->rows * ND_TALLY_ROW_BYTES)};
}
