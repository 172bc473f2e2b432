#include "poly/product_tree.h"

#include <stdlib.h>

#include "base/memory.h"
#include "poly/multiply.h"
#include "poly/plane_table.h"
#include "poly/sliding_window.h"
#include "poly/sparse_power.h"

enum {
    MAX_FACTORS_SEARCHED_IN_VAIN = 1000
};

typedef enum {
    SPLIT,
    SQUARE,
    SLIDE,
    FILTER,
    TRANSFORM,
    RECUR
} tree_move;

typedef struct {
    tree_move move;
    nd_cost cost;
} choice;

/* A lone factor is worked with step 1 and spread out afterwards. */
static nd_sum lone(const nd_sum *sum, nd_factor *storage, uint64_t copies)
{
    *storage = (nd_factor){sum->factors.items->die, 1, copies};
    return nd_sum_part(&(nd_sum){.factors = {storage, 1, 0}, .stride = 1}, 0, 1);
}

static uint64_t common_step(const nd_sum *sum)
{
    uint64_t step = 0;
    for (size_t i = 0; i < sum->factors.count && step != 1; i++)
        step = nd_gcd(sum->factors.items[i].step, step);
    return ND_MAX(step, 1);
}

static nd_extent extent_of(const nd_sum *sum, uint64_t stride, nd_tree_spec spec)
{
    const double span = (double)sum->degree / (double)stride;
    return (nd_extent){fmin(fmin(nd_sum_row_bound(sum), spec.rows), span + 1), span, sum->bits};
}

static nd_extent power_extent(const nd_sum *sum, uint64_t copies, nd_tree_spec spec)
{
    nd_factor storage;
    const nd_sum power = lone(sum, &storage, copies);
    return extent_of(&power, 1, spec);
}

/* The product itself, with its operands held, after the work that made them. */
static nd_cost then_multiply(nd_cost before, nd_extent a, nd_extent b, double rows)
{
    const nd_cost product = nd_multiply_cost(a, b, rows);
    const double held = nd_table_bytes(a.rows, a.bits) + nd_table_bytes(b.rows, b.bits);
    return (nd_cost){before.nanoseconds + product.nanoseconds,
                     fmax(before.bytes, product.bytes + held)};
}

static nd_cost squaring_cost(const nd_sum *sum, uint64_t copies, nd_tree_spec spec)
{
    const nd_extent whole = power_extent(sum, copies, spec);
    if (copies == 1)
        return (nd_cost){whole.rows * ND_ROW_NS, nd_table_bytes(whole.rows, whole.bits)};
    const uint64_t left = copies % 2 == 0 ? copies / 2 : copies - 1;
    return then_multiply(squaring_cost(sum, left, spec), power_extent(sum, left, spec),
                         power_extent(sum, copies - left, spec), whole.rows);
}

static void consider(choice *best, tree_move move, nd_cost cost, ndice_ctx *ctx)
{
    if (nd_is_cheaper(cost, best->cost, ctx))
        *best = (choice){move, cost};
}

/* The dice's tables are held beside the transform. */
static nd_cost transform_cost(const nd_sum *sum, nd_tree_spec spec)
{
    const uint64_t stride = common_step(sum);
    nd_power_extent powers[ND_MAX_POWERS];
    nd_cost dice = {0, 0};
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        const nd_sum part = nd_sum_part(sum, i, 1);
        const nd_extent die = {(double)nd_die_face_count(&factor->die),
                               (double)nd_factor_width(factor) / (double)stride,
                               part.bits / (double)factor->copies};
        powers[i] = (nd_power_extent){die, (double)factor->copies};
        dice =
            nd_cost_plus(dice, (nd_cost){die.rows * ND_ROW_NS, nd_table_bytes(die.rows, die.bits)});
    }
    const nd_cost product =
        nd_multiply_powers_cost(powers, sum->factors.count, extent_of(sum, stride, spec).rows);
    return isfinite(product.nanoseconds) ? nd_cost_plus(dice, product) : ND_IMPOSSIBLE;
}

/* A tree over n factors has 2n - 1 nodes. Each is followed by its low subtree, then its high one.
 */
static tree_move *high_moves(tree_move *moves, size_t count)
{
    return moves ? moves + 2 * (count / 2) : NULL;
}

/* Records the best move at every node, unless `moves` is NULL. */
static nd_cost choose(tree_move *moves, const nd_sum *sum, nd_tree_spec spec, ndice_ctx *ctx)
{
    const size_t count = sum->factors.count;
    choice best = {SLIDE, ND_IMPOSSIBLE};
    if (spec.plain_leaves || count == 0)
        best.cost = nd_sliding_window_cost(sum, sum->degree);
    if (spec.plain_leaves)
        consider(&best, FILTER, nd_plane_table_cost(sum, sum->degree), ctx);
    if ((spec.plain_leaves || !spec.recurrences) && count > 0 && count <= ND_MAX_POWERS)
        consider(&best, TRANSFORM, transform_cost(sum, spec), ctx);
    if (count == 1) {
        const uint64_t copies = sum->factors.items->copies;
        if (spec.plain_leaves || !spec.recurrences)
            consider(&best, SQUARE, squaring_cost(sum, copies, spec), ctx);
        if (spec.recurrences)
            consider(
                &best, RECUR,
                nd_sparse_power_cost(power_extent(sum, 1, spec), power_extent(sum, copies, spec)),
                ctx);
    } else if (count > 1) {
        const nd_sum low = nd_sum_part(sum, 0, count / 2);
        const nd_sum high = nd_sum_part(sum, count / 2, count - count / 2);
        const uint64_t stride = common_step(sum);
        const nd_extent a = extent_of(&low, stride, spec);
        const nd_cost first = choose(moves ? moves + 1 : NULL, &low, spec, ctx);
        const nd_cost second = choose(high_moves(moves, count), &high, spec, ctx);
        const nd_cost both = {first.nanoseconds + second.nanoseconds,
                              fmax(first.bytes, second.bytes + nd_table_bytes(a.rows, a.bits))};
        consider(&best, SPLIT,
                 then_multiply(both, a, extent_of(&high, stride, spec),
                               extent_of(sum, stride, spec).rows),
                 ctx);
    }
    if (moves)
        *moves = best.move;
    return best.cost;
}

static ndice_status multiply_into(nd_poly *product, const nd_poly *other, nd_progress *progress)
{
    nd_poly result = {0};
    const ndice_status status = nd_multiply(&result, product, other, progress);
    nd_poly_replace(product, &result);
    return status;
}

static ndice_status raise_die(nd_poly *out, const nd_factor *factor, tree_move move,
                              nd_progress *progress)
{
    nd_poly base = {0};
    ndice_status status = nd_poly_from_die(&base, &factor->die, factor->step);
    if (status == NDICE_OK)
        status = move == RECUR ? nd_sparse_power(out, &base, factor->copies, progress)
                               : nd_poly_from_die(out, &factor->die, factor->step);
    for (int bit = 62 - __builtin_clzl(factor->copies);
         move == SQUARE && status == NDICE_OK && bit >= 0; bit--) {
        status = multiply_into(out, out, progress);
        if (status == NDICE_OK && (factor->copies >> bit & 1) != 0)
            status = multiply_into(out, &base, progress);
    }
    nd_poly_release(&base);
    return status;
}

static ndice_status transform_dice(nd_poly *out, const nd_factors *factors, nd_progress *progress)
{
    nd_poly dice[ND_MAX_POWERS] = {{0}};
    nd_power powers[ND_MAX_POWERS];
    ndice_status status = NDICE_OK;
    for (size_t i = 0; status == NDICE_OK && i < factors->count; i++) {
        status = nd_poly_from_die(&dice[i], &factors->items[i].die, factors->items[i].step);
        powers[i] = (nd_power){&dice[i], factors->items[i].copies};
    }
    if (status == NDICE_OK)
        status = nd_multiply_powers(out, powers, factors->count, progress);
    for (size_t i = 0; i < factors->count; i++)
        nd_poly_release(&dice[i]);
    return status;
}

static ndice_status build(nd_poly *out, const nd_sum *sum, tree_move *moves, nd_progress *progress);

/* A transform's slab has room for the gaps too, which is more than the estimate holds for an
 * operand. */
static ndice_status build_operand(nd_poly *out, const nd_sum *sum, tree_move *moves,
                                  nd_progress *progress)
{
    ND_TRY(build(out, sum, moves, progress));
    if (*moves == TRANSFORM)
        nd_poly_own(out);
    return NDICE_OK;
}

static ndice_status build(nd_poly *out, const nd_sum *sum, tree_move *moves, nd_progress *progress)
{
    const tree_move move = *moves;
    if (move == FILTER)
        return nd_plane_table(out, sum, sum->degree, progress);
    if (move == TRANSFORM)
        return transform_dice(out, &sum->factors, progress);
    if (move == SLIDE)
        return nd_sliding_window(out, sum, sum->degree, progress);
    if (move != SPLIT)
        return raise_die(out, sum->factors.items, move, progress);
    const size_t count = sum->factors.count;
    const nd_sum low = nd_sum_part(sum, 0, count / 2);
    const nd_sum high = nd_sum_part(sum, count / 2, count - count / 2);
    nd_poly other = {0};
    ndice_status status = build_operand(out, &low, moves + 1, progress);
    if (status == NDICE_OK)
        status = build_operand(&other, &high, high_moves(moves, count), progress);
    if (status == NDICE_OK)
        status = multiply_into(out, &other, progress);
    nd_poly_release(&other);
    return status;
}

/* Decimal and binary chances leave a scale that is mostly twos, which need only a shift. */
static void apply_scale(nd_poly *table, const nd_sum *sum)
{
    nd_poly_own(table);
    mpz_t odd, product;
    mpz_inits(odd, product, NULL);
    nd_sum_scale(odd, sum);
    const mp_bitcnt_t twos = mpz_scan1(odd, 0);
    mpz_tdiv_q_2exp(odd, odd, twos);
    for (size_t row = 0; row < table->length; row++) {
        mpz_mul(product, table->counts[row], odd);
        mpz_mul_2exp(table->counts[row], product, twos);
    }
    mpz_clears(odd, product, NULL);
}

ndice_status nd_product_tree(nd_poly *out, const nd_sum *sum, nd_tree_spec spec,
                             nd_progress *progress)
{
    const nd_sum unscaled = nd_sum_part(sum, 0, sum->factors.count);
    tree_move *moves = nd_allocate(2 * sum->factors.count, sizeof *moves);
    if (!moves)
        return NDICE_ERROR_MEMORY;
    choose(moves, &unscaled, spec, progress->ctx);
    const ndice_status status = build(out, &unscaled, moves, progress);
    free(moves);
    if (status != NDICE_OK || sum->scale.count == 0)
        return status;
    apply_scale(out, sum);
    return NDICE_OK;
}

nd_cost nd_product_tree_cost(const nd_sum *sum, nd_tree_spec spec, ndice_ctx *ctx)
{
    const nd_sum unscaled = nd_sum_part(sum, 0, sum->factors.count);
    /* A result that cannot fit is refused without a search of the tree. */
    const nd_cost result = {spec.rows * ND_ROW_NS, nd_table_bytes(spec.rows, sum->bits)};
    if (!nd_is_affordable(result, ctx) && sum->factors.count > MAX_FACTORS_SEARCHED_IN_VAIN)
        return (nd_cost){nd_tree_ns(result.bytes / 8), 2 * ND_PRODUCT_PEAK * result.bytes};
    nd_cost cost = choose(NULL, &unscaled, spec, ctx);
    cost.bytes += 2 * (double)sum->factors.count * sizeof(tree_move);
    if (sum->scale.count > 0) {
        cost.nanoseconds += spec.rows * nd_product_ns(nd_limbs_for(unscaled.bits),
                                                      nd_limbs_for(sum->bits - unscaled.bits));
        cost.bytes += nd_table_bytes(spec.rows + ND_PRODUCT_PEAK, sum->bits);
    }
    return cost;
}
