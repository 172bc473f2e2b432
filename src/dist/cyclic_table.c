/* Gathers the sum, with each endless die as the finite die of its remainders. */
#include "dist/cyclic_table.h"

#include "dist/operation.h"
#include "dist/split_die.h"
#include "poly/cyclic.h"
#include "poly/table.h"

/* A job that is quicker than this does not repay planning the whole table. */
static const double QUICK_NS = 1e5;

/* A table in a sum is held as a die and as that die's mirror image, and for a moment once more. */
static const double COPIES_AS_DIE = 3;

typedef struct {
    int64_t m;
    double die_bytes;
} gathered;

static ndice_status add_die(nd_terms *terms, const nd_poly *rows, double bits, nd_use use)
{
    const double length = (double)rows->length;
    const nd_cost cost = {COPIES_AS_DIE * length * (ND_ROW_NS + nd_limbs_for(bits)),
                          COPIES_AS_DIE * ceil(nd_table_bytes(length, bits))};
    ND_TRY(nd_admit_work(cost, terms->evaluator));
    ND_TRY(nd_count_work(cost.nanoseconds, terms->evaluator));
    ((gathered *)terms->data)->die_bytes += cost.bytes;
    terms->evaluator->bytes += cost.bytes;
    nd_die die = {0};
    ndice_status status = nd_die_from_poly(&die, rows);
    if (status == NDICE_OK)
        status = nd_terms_add_die(terms, &die, use);
    nd_die_release(&die);
    return status;
}

/* An endless mixture or product is congruent to that of its parts' remainders, which is finite. */
static const nd_vertex *congruent(const nd_vertex *term, int64_t m, nd_graph *graph)
{
    const bool is_mixture = term->kind == ND_LET || term->kind == ND_IF;
    if (!term->has_endless || !(is_mixture || term->kind == ND_PRODUCT))
        return term;
    const nd_vertex modulo = {.kind = ND_MODULO, .offset = term->offset};
    const nd_vertex *parts[3] = {term->operands[0]};
    for (size_t i = is_mixture ? 1 : 0; i < term->operand_count; i++)
        parts[i] = nd_graph_add_binary(graph, modulo, term->operands[i],
                                       nd_graph_add_constant(graph, m, term->offset));
    return nd_graph_add(graph, &(nd_vertex){.kind = term->kind,
                                            .offset = term->offset,
                                            .operand_count = term->operand_count,
                                            .operands = parts,
                                            .slot = term->slot});
}

static ndice_status add_table(nd_terms *terms, const nd_vertex *term, nd_use use)
{
    nd_evaluator *evaluator = terms->evaluator;
    const ndice_dist *table = NULL;
    if (use.copies == 0)
        return NDICE_OK;
    term = congruent(term, ((const gathered *)terms->data)->m, &evaluator->graph);
    if (!term)
        return NDICE_ERROR_MEMORY;
    ND_TRY(nd_evaluate_rolls(&table, term, use.copies, evaluator));
    ndice_status status = NDICE_OK;
    if (!table->is_open)
        status = add_die(terms, &table->rows, nd_log2(table->total), use);
    else if (nd_bound_of(term, evaluator).is_unbounded)
        status =
            ND_FAIL_ENDLESS(evaluator, term, "an endless roll, other than a sum, modulo another");
    else
        status = nd_reach_farther(evaluator);
    nd_give_back(table, evaluator);
    return status;
}

static ndice_status add_exploding(nd_terms *terms, nd_poly *weights, nd_split_die *die, nd_use use)
{
    nd_progress *progress = terms->evaluator->progress;
    const int64_t m = ((const gathered *)terms->data)->m;
    ND_TRY(nd_cyclic_fold(&die->stopping, m, progress));
    ND_TRY(nd_cyclic_fold(&die->exploding, m, progress));
    const double period = (double)nd_cyclic_period(&die->exploding, m);
    const nd_extent stopping = {(double)die->stopping.length, (double)m, nd_log2(die->total)};
    ND_TRY(nd_admit_integer(period * (stopping.bits + 2), progress->ctx));
    ND_TRY(nd_admit_work(nd_cyclic_explosion_cost(stopping, (double)die->exploding.length, period),
                         terms->evaluator));
    ND_TRY(nd_cyclic_explosion(weights, &die->stopping, &die->exploding, die->total, m, progress));
    use.multiplier.drops_scale = true;
    return add_die(terms, weights, period * stopping.bits, use);
}

static ndice_status add_term(nd_terms *terms, const nd_vertex *term, nd_use use)
{
    nd_evaluator *evaluator = terms->evaluator;
    int64_t dice = 0;
    if (term->kind == ND_ENDLESS && !term->has_given && nd_is_known(term->operands[1], evaluator))
        ND_TRY(nd_fixed_value(&dice, term->operands[1], evaluator));
    if (dice <= 0)
        return add_table(terms, term, use);
    if ((nd_int128)use.copies * dice > NDICE_MAX_OUTCOME)
        return nd_refuse_outcomes(term, evaluator);
    use.copies *= (uint64_t)dice;
    nd_split_die die;
    nd_poly weights = {0};
    ndice_status status = nd_split_exploding(&die, term, evaluator);
    if (status == NDICE_OK)
        status = add_exploding(terms, &weights, &die, use);
    nd_poly_release(&weights);
    nd_split_die_clear(&die);
    return status;
}

/* With m not far below the span, the sum's own table is quicker than squaring. */
static ndice_status count(nd_poly *out, nd_survey *survey, int64_t m, nd_evaluator *evaluator)
{
    nd_progress *progress = evaluator->progress;
    const nd_sum *sum = &survey->sum;
    const nd_cyclic_size size = nd_cyclic_size_of(sum, m);
    const nd_cost squaring = nd_cyclic_sum_cost(size);
    nd_table_plan whole = {.cost = ND_IMPOSSIBLE};
    ND_TRY(nd_admit_integer(sum->bits, progress->ctx));
    if (squaring.nanoseconds > QUICK_NS && size.dice > 1) {
        ND_TRY(nd_survey_complete(survey));
        whole = nd_plan_table(survey, (nd_stretch){0, sum->degree}, progress->ctx);
    }
    const double rows = nd_survey_rows(survey, 0, sum->degree);
    const nd_cost folding = {rows * (ND_ROW_NS + ND_TALLY_NS + nd_limbs_for(sum->bits)),
                             nd_table_bytes(size.result.rows, sum->bits) +
                                 size.result.rows * ND_TALLY_ROW_BYTES};
    const nd_cost plain = nd_cost_plus(nd_cost_plus(whole.cost, folding), nd_total_cost(sum->bits));
    if (!nd_is_cheaper(plain, squaring, progress->ctx)) {
        ND_TRY(nd_admit_work(squaring, evaluator));
        return nd_cyclic_sum(out, sum, (nd_cyclic_ring){.m = m}, progress);
    }
    ND_TRY(nd_admit_work(plain, evaluator));
    ND_TRY(nd_build_table(out, survey, &whole, progress));
    nd_poly_place(out, sum->offset, sum->stride);
    return nd_cyclic_fold(out, m, progress);
}

ndice_status nd_evaluate_cyclic(ndice_dist *out, const nd_vertex *vertex, int64_t m,
                                nd_evaluator *evaluator)
{
    gathered dice = {.m = m};
    nd_terms terms = {
        .evaluator = evaluator, .whole = vertex, .add_other = add_term, .data = &dice};
    ndice_status status = nd_gather(&terms, vertex, ND_USE_ONCE);
    if (status == NDICE_OK)
        status = nd_terms_settle(&terms);
    nd_survey survey = {.sum = terms.sum};
    if (status == NDICE_OK)
        status = count(&out->rows, &survey, m, evaluator);
    if (status == NDICE_OK)
        nd_sum_total(out->total, &survey.sum);
    nd_survey_release(&survey);
    evaluator->bytes -= dice.die_bytes;
    return status;
}

/* An endless die's weights are at most m times as long as its total. */
double nd_cyclic_table_bits(const nd_bound *terms, double m)
{
    return terms->is_unbounded ? m * terms->bits : terms->bits;
}

static bool is_one_explosion(const nd_vertex *vertex)
{
    return vertex->kind == ND_ENDLESS && vertex->explosion.on_highest &&
           vertex->operands[1]->kind == ND_CONSTANT && vertex->operands[1]->constant == 1;
}

/* The bound does not tell the kinds of dice apart, so they are taken to have two faces or more. It
 * counts like endless dice as one. */
nd_cost nd_cyclic_table_cost(const nd_bound *terms, const nd_vertex *vertex, double m)
{
    const double rows = terms->is_partial ? m : fmin(terms->rows, m);
    const double kinds = fmin(terms->dice, terms->faces / 2);
    const nd_cyclic_size size = {{rows, m, nd_cyclic_table_bits(terms, m)},
                                 terms->is_unbounded && !is_one_explosion(vertex) ? 2 * terms->dice
                                                                                  : terms->dice,
                                 kinds,
                                 fmin(terms->faces, kinds * m)};
    return nd_cost_plus(nd_cyclic_sum_cost(size), (nd_cost){0, COPIES_AS_DIE * terms->held_bytes});
}
