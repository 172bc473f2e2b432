/* Finds the lets whose body is periodic in the name. An endless roll modulo a number is finite, and
 * often has exact chances. */
#include "base/integers.h"
#include "graph/lower.h"

enum {
    MOST_PERIOD = 1024,
    NO_PERIOD = 0
};

/* A period in the name of the vertex, or if `modulus` is not 0, of its remainder modulo that. */
static uint64_t period_of(const nd_vertex *vertex, size_t slot, uint64_t modulus)
{
    if (!nd_names_have(&vertex->free_names, slot))
        return 1;
    const nd_kind kind = vertex->kind;
    if (kind == ND_NAME)
        return modulus;
    if (kind == ND_MODULO && vertex->operands[1]->kind == ND_CONSTANT) {
        const int64_t divisor = vertex->operands[1]->constant;
        return period_of(vertex->operands[0], slot, (uint64_t)ND_MAX(divisor, -divisor));
    }
    const bool keeps_congruence = kind == ND_SUM || kind == ND_MULTIPLE || kind == ND_PRODUCT;
    uint64_t period = 1;
    for (size_t i = 0; i < vertex->operand_count; i++) {
        const uint64_t own = period_of(vertex->operands[i], slot, keeps_congruence ? modulus : 0);
        if (own == NO_PERIOD || own > MOST_PERIOD || period > MOST_PERIOD)
            return NO_PERIOD;
        period *= own / nd_gcd(own, period);
    }
    return period;
}

const nd_vertex *nd_graph_reduce_let(nd_graph *graph, const nd_vertex *let)
{
    if (!let || !let->operands[0]->has_endless)
        return let;
    const uint64_t period = period_of(let->operands[1], let->slot, 0);
    if (period <= 1 || period > MOST_PERIOD)
        return let;
    const nd_vertex *value = nd_graph_add_binary(
        graph, (nd_vertex){.kind = ND_MODULO, .offset = let->offset}, let->operands[0],
        nd_graph_add_constant(graph, (int64_t)period, let->offset));
    return nd_graph_add_binary(graph, *let, value, let->operands[1]);
}
