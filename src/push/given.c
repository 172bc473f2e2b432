/* Rewrites a roll as what is left of it once its givens have thrown rolls out.
 *
 * Independent operands are each replaced by what is left of them. An if gets a new condition, a die
 * that weights each arm by its chance of surviving. The values of a let are halved into stretches
 * until the body survives alike all through each, and a reroll confines the name to its stretch.
 */
#include "push/given.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dist/survival.h"
#include "push/event.h"

enum {
    MAX_PIECES = 1 << 14 /* of the values of all the lets */
};

typedef struct {
    nd_push *push;
    size_t pieces;
} rewriting;

typedef struct {
    const nd_vertex *roll; /* given that it survives; meaningless if it never does */
    mpq_t chance;
} survivor;

static ndice_status survivor_of(survivor *out, rewriting *self, const nd_vertex *roll);

static ndice_status exact_chance(mpq_t out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    const nd_hull hull = nd_hull_of(push, roll);
    const bool is_sure = hull.low >= event.low && hull.high <= event.high;
    mpq_set_ui(out, is_sure, 1);
    if (is_sure || nd_hull_is_empty(nd_hull_clip(hull, event)))
        return NDICE_OK;
    if (!nd_is_closed(roll))
        return NDICE_ERROR_NO_METHOD;
    nd_chance chance;
    nd_chance_init(&chance, ND_UNROUNDED);
    const ndice_status status = nd_push_chance(&chance, push, roll, event);
    if (status == NDICE_OK) {
        mpq_set_num(out, chance.ways);
        mpq_set_den(out, chance.total);
        mpq_canonicalize(out);
    }
    nd_chance_clear(&chance);
    return status;
}

/* Makes `out` one or the other of two cases that exclude each other. */
static ndice_status join(survivor *out, const survivor *other, nd_push *push)
{
    if (mpq_sgn(out->chance) == 0) {
        out->roll = other->roll;
    } else if (mpq_sgn(other->chance) != 0) {
        mpq_t odds;
        mpq_init(odds);
        mpq_div(odds, out->chance, other->chance);
        int64_t faces[] = {0, 1};
        mpz_t weights[2];
        mpz_init_set(weights[0], mpq_denref(odds));
        mpz_init_set(weights[1], mpq_numref(odds));
        const uint32_t offset = out->roll->offset;
        const nd_poly coin = {.length = 2, .outcomes = faces, .counts = weights};
        const nd_vertex *parts[] = {nd_add_die(push, &coin, 2, offset), out->roll, other->roll};
        out->roll = nd_graph_add(&push->evaluator->graph,
                                 &(nd_vertex){ND_IF, offset, 3, parts, .constant = 0});
        mpz_clears(weights[0], weights[1], NULL);
        mpq_clear(odds);
    }
    mpq_add(out->chance, out->chance, other->chance);
    return out->roll || mpq_sgn(out->chance) == 0 ? NDICE_OK : NDICE_ERROR_MEMORY;
}

/* The chance of `out` is that of reaching the branch, and becomes that of also surviving it. */
static ndice_status take_branch(survivor *out, rewriting *self, const nd_vertex *branch)
{
    if (mpq_sgn(out->chance) == 0)
        return NDICE_OK;
    survivor taken;
    mpq_init(taken.chance);
    const ndice_status status = survivor_of(&taken, self, branch);
    out->roll = taken.roll;
    mpq_mul(out->chance, out->chance, taken.chance);
    mpq_clear(taken.chance);
    return status;
}

static ndice_status of_arms(survivor *out, rewriting *self, const nd_vertex *roll,
                            const nd_vertex *condition)
{
    survivor otherwise = {0};
    mpq_init(otherwise.chance);
    ndice_status status = exact_chance(otherwise.chance, self->push, condition, (nd_window){0, 0});
    mpq_set_ui(out->chance, 1, 1);
    mpq_sub(out->chance, out->chance, otherwise.chance);
    if (status == NDICE_OK)
        status = take_branch(out, self, roll->operands[1]);
    if (status == NDICE_OK)
        status = take_branch(&otherwise, self, roll->operands[2]);
    if (status == NDICE_OK)
        status = join(out, &otherwise, self->push);
    mpq_clear(otherwise.chance);
    return status;
}

/* Rolls the value again while it is beyond one end of the piece, if it can be. */
static ndice_status confine(const nd_vertex **confined, nd_push *push, const nd_vertex *value,
                            nd_hull piece, bool above)
{
    const nd_window beyond = nd_window_beside((nd_window){piece.low, piece.high}, above);
    if (!nd_is_finite(above ? piece.high : piece.low))
        return NDICE_OK;
    mpq_t chance;
    mpq_init(chance);
    const ndice_status status = exact_chance(chance, push, value, beyond);
    const nd_condition again = {above ? ND_AT_LEAST : ND_AT_MOST,
                                (int64_t)(above ? beyond.low : beyond.high)};
    if (mpq_sgn(chance) != 0)
        *confined = nd_graph_add_unary(
            &push->evaluator->graph,
            (nd_vertex){ND_REROLL, value->offset, .reroll = {again, false}}, *confined);
    mpq_clear(chance);
    return status;
}

/* NDICE_ERROR_NO_METHOD if the body does not plainly survive alike all through the piece. */
static ndice_status of_piece(survivor *out, rewriting *self, const nd_vertex *let,
                             const nd_vertex *value, nd_hull piece)
{
    nd_push *push = self->push;
    const nd_vertex *body = let->operands[1];
    const nd_window values = {piece.low, piece.high};
    if (nd_hull_is_point(piece)) {
        ND_TRY(exact_chance(out->chance, push, value, values));
        return take_branch(out, self, nd_substitute(push, body, let->slot, (int64_t)piece.low));
    }
    /* The chance of a far piece is dear, so the body goes first. Its error may not be reached. */
    const nd_named_hull name = {let->slot, piece, push->names};
    push->names = &name;
    ndice_status status = survivor_of(out, self, body);
    push->names = name.outer;
    if (status != NDICE_ERROR_INPUT && (status != NDICE_OK || mpq_sgn(out->chance) == 0))
        return status;
    mpq_t reached;
    mpq_init(reached);
    const ndice_status found = exact_chance(reached, push, value, values);
    status = found != NDICE_OK || mpq_sgn(reached) == 0 ? found : status;
    mpq_mul(out->chance, out->chance, reached);
    mpq_clear(reached);
    if (status != NDICE_OK || mpq_sgn(out->chance) == 0)
        return status;
    const nd_vertex *confined = value;
    ND_TRY(confine(&confined, push, value, piece, false));
    ND_TRY(confine(&confined, push, value, piece, true));
    out->roll = nd_graph_add_binary(&push->evaluator->graph, *let, confined, out->roll);
    return out->roll ? NDICE_OK : NDICE_ERROR_MEMORY;
}

typedef struct {
    rewriting *self;
    const nd_vertex *let;
    const nd_vertex *value;
    /* As in a binary counter, entry i is empty or holds 2^i pieces, so the ifs nest little. */
    survivor joined[16];
    size_t taken;
} splitting;

static ndice_status take_piece(bool *is_taken, nd_push *push, nd_hull piece, void *data)
{
    splitting *split = data;
    if (++split->self->pieces > MAX_PIECES)
        return NDICE_ERROR_NO_METHOD;
    survivor found = {0};
    mpq_init(found.chance);
    ndice_status status = of_piece(&found, split->self, split->let, split->value, piece);
    *is_taken = status == NDICE_OK;
    size_t level = 0;
    for (; status == NDICE_OK && (split->taken >> level & 1) != 0; level++) {
        status = join(&found, &split->joined[level], push);
        mpq_set_ui(split->joined[level].chance, 0, 1);
    }
    if (status == NDICE_OK) {
        split->joined[level].roll = found.roll;
        mpq_swap(split->joined[level].chance, found.chance);
        split->taken++;
    }
    mpq_clear(found.chance);
    return status == NDICE_ERROR_NO_METHOD && nd_is_closed(split->value) ? NDICE_OK : status;
}

static ndice_status of_values(survivor *out, rewriting *self, const nd_vertex *let,
                              const nd_vertex *value)
{
    splitting split = {.self = self, .let = let, .value = value};
    for (size_t i = 0; i < ND_LENGTH(split.joined); i++)
        mpq_init(split.joined[i].chance);
    ndice_status status = nd_split(self->push, nd_hull_of(self->push, value), take_piece, &split);
    mpq_set_ui(out->chance, 0, 1);
    for (size_t i = 0; i < ND_LENGTH(split.joined); i++) {
        if (status == NDICE_OK)
            status = join(out, &split.joined[i], self->push);
        mpq_clear(split.joined[i].chance);
    }
    return status;
}

static ndice_status of_mixture(survivor *out, rewriting *self, const nd_vertex *roll)
{
    survivor selector;
    mpq_init(selector.chance);
    mpq_set_ui(out->chance, 0, 1);
    ndice_status status = survivor_of(&selector, self, roll->operands[0]);
    if (status == NDICE_OK && mpq_sgn(selector.chance) != 0)
        status = (roll->kind == ND_IF ? of_arms : of_values)(out, self, roll, selector.roll);
    mpq_mul(out->chance, out->chance, selector.chance);
    mpq_clear(selector.chance);
    return status;
}

/* Replaces one operand, and multiplies in the chance that all its rolls survive. */
static ndice_status take_operand(const nd_vertex **operand, mpq_t chance, rewriting *self,
                                 const nd_vertex *count)
{
    nd_evaluator *evaluator = self->push->evaluator;
    const nd_hull rolls =
        count && (*operand)->has_given ? nd_hull_of(self->push, count) : nd_hull_at(1);
    if (!nd_hull_is_point(rolls) || rolls.low < 0 || rolls.may_fail)
        return NDICE_ERROR_NO_METHOD;
    if (rolls.low == 0) {
        *operand = nd_graph_add_constant(&evaluator->graph, 0, (*operand)->offset);
        return NDICE_OK;
    }
    survivor one;
    mpq_init(one.chance);
    ndice_status status = survivor_of(&one, self, *operand);
    *operand = one.roll;
    if (status == NDICE_OK)
        status = nd_multiply_survival(chance, one.chance, (uint64_t)rolls.low, evaluator);
    mpq_clear(one.chance);
    return status;
}

static ndice_status of_operands(survivor *out, rewriting *self, const nd_vertex *roll)
{
    const bool has_counts = roll->kind == ND_COPIES || roll->kind == ND_KEEP;
    const nd_vertex **operands =
        (const nd_vertex **)nd_allocate(roll->operand_count, sizeof(nd_vertex *));
    ndice_status status = operands ? NDICE_OK : NDICE_ERROR_MEMORY;
    for (size_t i = 0; status == NDICE_OK && mpq_sgn(out->chance) != 0 && i < roll->operand_count;
         i++) {
        operands[i] = roll->operands[i];
        status = take_operand(&operands[i], out->chance, self,
                              has_counts && i % 2 == 0 ? roll->operands[i + 1] : NULL);
    }
    if (status == NDICE_OK && mpq_sgn(out->chance) != 0) {
        nd_vertex model = *roll;
        model.operands = operands;
        out->roll = nd_graph_add(&self->push->evaluator->graph, &model);
        status = out->roll ? NDICE_OK : NDICE_ERROR_MEMORY;
    }
    free((void *)operands);
    return status;
}

/* A later given may throw this part away, so its errors are found here. */
static ndice_status check(nd_push *push, const nd_vertex *roll)
{
    if (nd_is_closed(roll))
        return nd_check_roll(push, roll);
    return nd_hull_of(push, roll).may_fail ? NDICE_ERROR_NO_METHOD : NDICE_OK;
}

static bool has_independent_operands(nd_kind kind)
{
    return kind == ND_SUM || kind == ND_MULTIPLE || kind == ND_COPIES || kind == ND_PRODUCT ||
           kind == ND_QUOTIENT || kind == ND_MODULO || kind == ND_COMPARISON ||
           kind == ND_GREATEST || kind == ND_LEAST || kind == ND_ABS || kind == ND_KEEP;
}

static ndice_status survivor_of(survivor *out, rewriting *self, const nd_vertex *roll)
{
    nd_push *push = self->push;
    out->roll = roll;
    if (!roll)
        return NDICE_ERROR_MEMORY;
    mpq_set_ui(out->chance, roll->kind != ND_DISCARD, 1);
    ND_TRY(nd_push_steps(push, 1));
    if (!roll->has_given)
        return check(push, roll);
    if (roll->kind == ND_DISCARD) {
        push->evaluator->thrown_at = roll->offset;
        return NDICE_OK;
    }
    if (roll->kind == ND_IF || roll->kind == ND_LET)
        return of_mixture(out, self, roll);
    if (nd_is_indexed(roll) || roll->kind == ND_DEFERRED) {
        const nd_vertex *plain = nd_expand(push, roll);
        return plain ? survivor_of(out, self, plain) : NDICE_ERROR_NO_METHOD;
    }
    if (!has_independent_operands(roll->kind))
        return NDICE_ERROR_NO_METHOD;
    ND_TRY(of_operands(out, self, roll));
    return mpq_sgn(out->chance) == 0 ? NDICE_OK : check(push, out->roll);
}

ndice_status nd_without_given(const nd_vertex **out, nd_push *push, const nd_vertex *roll)
{
    survivor whole;
    mpq_init(whole.chance);
    ndice_status status = survivor_of(&whole, &(rewriting){push, 0}, roll);
    if (status == NDICE_OK && mpq_sgn(whole.chance) == 0)
        status = nd_throw_out(push->evaluator);
    if (status == NDICE_OK)
        *out = whole.roll;
    mpq_clear(whole.chance);
    return status;
}
