/* The table of operations, and what the functions of independent rolls share. */
#include "dist/operation.h"

enum {
    MOST_OPERANDS = 2 /* of a function */
};

const nd_operation *nd_operation_of(const nd_vertex *vertex)
{
    static const nd_operation *const operations[] = {[ND_CONSTANT] = &nd_constant,
                                                     [ND_NAME] = &nd_name,
                                                     [ND_DIE] = &nd_plain_die,
                                                     [ND_SIDES] = &nd_sides_die,
                                                     [ND_FACES] = &nd_faces_die,
                                                     [ND_SUM] = &nd_addition,
                                                     [ND_MULTIPLE] = &nd_multiple,
                                                     [ND_COPIES] = &nd_copies,
                                                     [ND_INDEXED] = &nd_indexed_sum,
                                                     [ND_HYPERGEOM] = &nd_hypergeom,
                                                     [ND_DRAW] = &nd_drawing,
                                                     [ND_PRODUCT] = &nd_product_of_rolls,
                                                     [ND_QUOTIENT] = &nd_quotient,
                                                     [ND_MODULO] = &nd_modulo,
                                                     [ND_COMPARISON] = &nd_comparison,
                                                     [ND_GREATEST] = &nd_extreme,
                                                     [ND_LEAST] = &nd_extreme,
                                                     [ND_ABS] = &nd_magnitude,
                                                     [ND_TUPLE] = &nd_tuple,
                                                     [ND_INDEXED_MAX] = &nd_indexed_extreme,
                                                     [ND_INDEXED_MIN] = &nd_indexed_extreme,
                                                     [ND_IF] = &nd_if,
                                                     [ND_LET] = &nd_let,
                                                     [ND_LAST_STATE] = &nd_loop,
                                                     [ND_STEPS] = &nd_loop,
                                                     [ND_PART] = &nd_part,
                                                     [ND_POOL_LET] = &nd_pool_let,
                                                     [ND_HAND] = &nd_hand_of_dice,
                                                     [ND_LOOK] = &nd_look,
                                                     [ND_DEFERRED] = &nd_deferred,
                                                     [ND_DISCARD] = &nd_discard,
                                                     [ND_REROLL] = &nd_reroll,
                                                     [ND_CAPPED] = &nd_capped,
                                                     [ND_ENDLESS] = &nd_endless,
                                                     [ND_KEEP] = &nd_keeping};
    return operations[vertex->kind];
}

nd_bound nd_function_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_bound operands[MOST_OPERANDS] = {0};
    const size_t count = ND_MIN(vertex->operand_count, MOST_OPERANDS);
    for (size_t i = 0; i < count; i++)
        operands[i] = nd_bound_table(vertex->operands[i], estimator);
    nd_bound result = nd_operation_of(vertex)->bound_step(vertex, operands);
    const nd_tail own_tail = result.tail;
    for (size_t i = 0; i < count; i++) {
        nd_bound_include(&result, &operands[i]);
        if (operands[i].is_unbounded && !result.is_unbounded)
            estimator->least_reach =
                fmax(estimator->least_reach,
                     nd_reach_for(operands[i].tail, (double)(operands[1 - i].range.high -
                                                             operands[i].range.low + 1)));
    }
    if (own_tail.per_reach > 0)
        result.tail = own_tail;
    if (vertex->kind == ND_PRODUCT && operands[0].is_unbounded && operands[1].is_unbounded)
        estimator->endless_products++;
    return nd_bound_finish(result, vertex->has_dice ? result.cost : (nd_cost){0, 0}, estimator);
}

ndice_status nd_function_apply(ndice_dist *out, const nd_vertex *vertex,
                               const ndice_dist *const *tables, nd_evaluator *evaluator)
{
    nd_bound operands[MOST_OPERANDS] = {0};
    for (size_t i = 0; i < MOST_OPERANDS && tables[i]; i++)
        operands[i] = nd_bound_of_table(tables[i]);
    const nd_bound step = nd_operation_of(vertex)->bound_step(vertex, operands);
    if (!nd_range_is_within_limit(step.range))
        return nd_refuse_outcomes(vertex, evaluator);
    ND_TRY(nd_admit_integer(step.bits, evaluator->progress->ctx));
    ND_TRY(nd_admit_work(step.cost, evaluator));
    return nd_operation_of(vertex)->on_tables(out, vertex, tables, evaluator);
}

ndice_status nd_function_evaluate(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const ndice_dist *tables[MOST_OPERANDS] = {NULL};
    ndice_status status = NDICE_OK;
    for (size_t i = 0; status == NDICE_OK && i < ND_MIN(vertex->operand_count, MOST_OPERANDS); i++)
        status = nd_evaluate(&tables[i], vertex->operands[i], evaluator);
    if (status == NDICE_OK)
        status = nd_function_apply(out, vertex, tables, evaluator);
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        nd_give_back(tables[i], evaluator);
    return status;
}

ndice_status nd_function_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    int64_t operands[MOST_OPERANDS] = {0};
    for (size_t i = 0; i < ND_MIN(vertex->operand_count, MOST_OPERANDS); i++)
        ND_TRY(nd_fixed_value(&operands[i], vertex->operands[i], evaluator));
    nd_int128 wide = 0;
    ND_TRY(nd_operation_of(vertex)->on_values(&wide, vertex, operands, evaluator));
    *value = (int64_t)wide;
    return nd_is_outcome(wide) ? NDICE_OK : nd_refuse_outcomes(vertex, evaluator);
}
