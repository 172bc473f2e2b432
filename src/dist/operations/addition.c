/* Sums of terms that are written out, and of a term for each value of an index. */
#include "dist/operation.h"

/* The products in a sum are longer before they are cut. */
static const double CUT_SLACK = 16;

static bool is_surely_open(const nd_vertex *term)
{
    return term->kind == ND_ENDLESS && term->operands[1]->kind == ND_CONSTANT &&
           term->operands[1]->constant > 0;
}

/* A sum is worked out only as far as its shortest open term, however wide the others are. */
static nd_bound sum_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_bound sum = nd_bound_number(0, 0);
    const bool may_cut = estimator->reach > 0 && !estimator->is_for_ceiling;
    double cells = INFINITY;
    for (size_t i = 0; i < vertex->operand_count; i++) {
        const nd_bound term = nd_bound_term(vertex->operands[i], estimator);
        nd_bound_add(&sum, &term);
        if (may_cut && is_surely_open(vertex->operands[i]) && !term.too_far)
            cells = fmin(cells, CUT_SLACK * (double)(term.range.high - term.range.low + 1));
    }
    sum.rows = fmin(sum.rows, cells);
    sum.cut_cells = cells;
    return sum;
}

static ndice_status gather_sum(nd_terms *terms, const nd_vertex *vertex, nd_use use)
{
    for (size_t i = 0; i < vertex->operand_count; i++)
        ND_TRY(nd_gather(terms, vertex->operands[i], use));
    return NDICE_OK;
}

const nd_operation nd_addition = {
    .bound = sum_bound, .evaluate = nd_evaluate_sum, .value = nd_sum_value, .gather = gather_sum};

nd_bound nd_bound_indexed(nd_range *count, const nd_vertex *vertex,
                          nd_bound (*bound_of)(const nd_vertex *, nd_estimator *),
                          nd_estimator *estimator)
{
    const nd_bound first = nd_bound_table(vertex->operands[0], estimator);
    const nd_bound last = nd_bound_table(vertex->operands[1], estimator);
    *count = nd_range_between(ND_MAX(last.range.low - first.range.high + 1, 0),
                              ND_MAX(last.range.high - first.range.low + 1, 0));
    const double terms = (double)count->high;
    nd_name_bound index = {vertex->slot, nd_bound_number(first.range.low, last.range.high), terms,
                           false, estimator->names};
    index.value.is_partial = first.is_partial || last.is_partial;
    const double visits = estimator->visits;
    estimator->names = &index;
    estimator->visits *= terms;
    nd_bound term = bound_of(vertex->operands[2], estimator);
    estimator->names = index.outer;
    estimator->visits = visits;
    term.is_partial |= index.value.is_partial;
    term.is_unbounded |= last.is_unbounded;
    term.too_far = first.too_far ? first.too_far : last.too_far ? last.too_far : term.too_far;
    term.indexed_terms =
        fmax(term.indexed_terms, fmax(first.indexed_terms, last.indexed_terms) / fmax(terms, 1));
    const double ends_ns = first.cost.nanoseconds + last.cost.nanoseconds;
    term.terms_cost.nanoseconds += ends_ns;
    term.cost.nanoseconds += ends_ns;
    return term;
}

static nd_bound indexed_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_range count;
    const nd_bound term = nd_bound_indexed(&count, vertex, nd_bound_term, estimator);
    const double terms = (double)count.high;
    nd_bound sum = nd_bound_copies(term, count);
    sum.rows = pow(term.rows, terms);
    nd_bound_cap_rows(&sum);
    sum.is_tight = false;
    sum.faces *= terms;
    sum.held_bytes *= terms;
    sum.indexed_terms = terms * fmax(term.indexed_terms, 1);
    sum.terms_cost.nanoseconds += estimator->visits * terms * ND_VISIT_NS;
    return sum;
}

static ndice_status gather_indexed(nd_terms *terms, const nd_vertex *vertex, nd_use use)
{
    nd_evaluator *evaluator = terms->evaluator;
    int64_t first = 0;
    int64_t last = 0;
    ND_TRY(nd_fixed_value(&first, vertex->operands[0], evaluator));
    ND_TRY(nd_fixed_value(&last, vertex->operands[1], evaluator));
    ndice_status status = NDICE_OK;
    for (int64_t index = first; status == NDICE_OK && index <= last; index++) {
        const nd_binding former =
            nd_bind(evaluator, (nd_binding){vertex->slot, index, false, true});
        status = nd_count_work(ND_VISIT_NS, evaluator);
        if (status == NDICE_OK)
            status = nd_gather(terms, vertex->operands[2], use);
        (void)nd_bind(evaluator, former);
    }
    return status;
}

const nd_operation nd_indexed_sum = {.bound = indexed_bound,
                                     .evaluate = nd_evaluate_sum,
                                     .value = nd_sum_value,
                                     .gather = gather_indexed};
