#include "dist/evaluate.h"

#include "dist/operations.h"
#include "poly/check.h"
#include "poly/table.h"

/* A node that nd_gather does not take apart. */
static ndice_status evaluate_operation(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    switch (node->kind) {
    case ND_NODE_NAME:
        out->is_open = scope->names[node->name.depth].is_open;
        return nd_dist_set_constant(out, scope->names[node->name.depth].low);
    case ND_NODE_MAX:
    case ND_NODE_MIN:
        return nd_evaluate_extreme(out, node, scope);
    case ND_NODE_ABS:
        return nd_evaluate_abs(out, node, scope);
    case ND_NODE_IF:
        return nd_evaluate_if(out, node, scope);
    case ND_NODE_LET:
        return nd_evaluate_let(out, node, scope);
    case ND_NODE_REROLL:
        return nd_evaluate_reroll(out, node, scope);
    case ND_NODE_EXPLODE:
        return nd_is_endless_die(node) ? nd_evaluate_endless(out, node, 1, NULL, scope)
                                       : nd_evaluate_capped(out, node, scope);
    case ND_NODE_COPIES:
    case ND_NODE_POOL:
        return nd_evaluate_pool(out, node, scope);
    default:
        return nd_evaluate_pair(out, node, scope);
    }
}

/* Each operation finds its total apart from its counts, so they must agree. */
static ndice_status check_total(const ndice_dist *dist, ndice_ctx *ctx)
{
    uint64_t residue = 0;
    for (size_t row = 0; row < dist->rows.length; row++)
        residue = nd_residue_add(residue, nd_residue(dist->rows.counts[row]));
    return nd_check_residues(residue, nd_residue(dist->total), ctx);
}

static ndice_status checked_operation(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    ND_TRY(evaluate_operation(out, node, scope));
    return scope->progress->ctx->check ? check_total(out, scope->progress->ctx) : NDICE_OK;
}

ndice_status nd_terms_add_table(nd_terms *terms, const nd_poly *table, nd_use use)
{
    nd_die die = {0};
    ndice_status status = nd_die_from_poly(&die, table);
    if (status == NDICE_OK)
        status = nd_terms_add_die(terms, &die, use);
    nd_die_release(&die);
    return status;
}

/* One roll of the term; or for endless dice all of them, which leaves `use` with one copy. */
static ndice_status evaluate_term(ndice_dist *out, const nd_node *term, nd_use *use,
                                  nd_scope *scope)
{
    if (nd_explodes_together(term, use->counted != NULL)) {
        const uint64_t dice = ND_MAX(use->copies, 1);
        use->copies = ND_MIN(use->copies, 1);
        return nd_evaluate_endless(out, term, dice, use->counted, scope);
    }
    if (!use->counted)
        return checked_operation(out, term, scope);
    ND_TRY(nd_evaluate(out, term, scope));
    return nd_count_matches(out, *use->counted);
}

static ndice_status add_evaluated(nd_terms *terms, const nd_node *term, nd_use use)
{
    ndice_dist die;
    nd_dist_init(&die);
    ndice_status status = evaluate_term(&die, term, &use, terms->scope);
    if (status == NDICE_OK && die.is_open && use.copies > 0 && use.multiplier.magnitude > 0) {
        const nd_uint128 span = (nd_uint128)use.multiplier.magnitude *
                                nd_distance(nd_dist_lowest(&die), nd_dist_highest(&die));
        terms->exact_span = (uint64_t)ND_MIN(span, terms->exact_span);
        terms->is_open = true;
        if (use.multiplier.negative)
            status = ND_FAIL_ENDLESS(terms->scope, term, "taking away an endless roll");
    }
    if (status == NDICE_OK)
        status = nd_terms_add_table(terms, &die.rows, use);
    nd_dist_clear(&die);
    return status;
}

nd_terms nd_evaluated_terms(nd_scope *scope)
{
    return (nd_terms){.scope = scope, .add_other = add_evaluated, .exact_span = UINT64_MAX};
}

/* The rows up to `last`, by k. */
static ndice_status build_sum(nd_poly *out, nd_survey *survey, uint64_t last, nd_progress *progress)
{
    const nd_sum *sum = &survey->sum;
    ND_TRY(nd_admit_integer(sum->bits, progress->ctx));
    ND_TRY(nd_survey_complete(survey));
    const nd_table_plan plan = nd_plan_table(survey, (nd_stretch){0, last}, progress->ctx);
    ND_TRY(nd_admit(plan.cost, progress->ctx));
    return nd_build_table(out, survey, &plan, progress);
}

/* Takes the terms' sum, and releases it. */
static ndice_status finish_sum(ndice_dist *out, nd_terms *terms, ndice_status status)
{
    nd_survey survey = {.sum = terms->sum};
    nd_sum *sum = &survey.sum;
    if (status == NDICE_OK)
        nd_sum_settle(sum, (int64_t)terms->lowest);
    if (status == NDICE_OK && sum->bits == 0)
        status = nd_dist_set_constant(out, 0);
    else if (status == NDICE_OK)
        status =
            build_sum(&out->rows, &survey, ND_MIN(terms->exact_span / sum->stride, sum->degree),
                      terms->scope->progress);
    if (status == NDICE_OK) {
        nd_poly_place(&out->rows, sum->offset, sum->stride);
        nd_sum_total(out->total, sum);
        if (terms->is_open)
            status = nd_dist_fold(out, (nd_int128)sum->offset + terms->exact_span);
    }
    nd_survey_release(&survey);
    return status;
}

ndice_status nd_evaluate_use(ndice_dist *out, const nd_node *node, nd_use use, nd_scope *scope)
{
    nd_terms terms = nd_evaluated_terms(scope);
    return finish_sum(out, &terms, nd_gather(&terms, node, use));
}

ndice_status nd_evaluate_power(ndice_dist *out, const nd_poly *base, uint64_t copies,
                               nd_scope *scope)
{
    nd_terms terms = nd_evaluated_terms(scope);
    nd_use use = ND_USE_ONCE;
    use.copies = copies;
    return finish_sum(out, &terms, nd_terms_add_table(&terms, base, use));
}

static bool is_never_a_sum(const nd_node *node)
{
    switch (node->kind) {
    case ND_NODE_CONSTANT:
    case ND_NODE_DICE:
    case ND_NODE_SUM:
    case ND_NODE_NEGATE:
    case ND_NODE_INDEXED:
    case ND_NODE_SIDES:
    case ND_NODE_FACES:
        return false;
    case ND_NODE_PRODUCT:
        return node->child->has_dice && node->child->next->has_dice;
    case ND_NODE_COPIES:
        return node->child->has_dice;
    case ND_NODE_POOL:
        return node->pool.keeps != NULL;
    default:
        return true;
    }
}

ndice_status nd_evaluate(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    ND_TRY(nd_progress_add(scope->progress, ND_VISIT_NS));
    return is_never_a_sum(node) ? checked_operation(out, node, scope)
                                : nd_evaluate_use(out, node, ND_USE_ONCE, scope);
}
