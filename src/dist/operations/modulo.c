/* What is left of one roll after the quotient by another, so it has the divisor's sign. There is a
 * product for each pair of rows, but a large or endless sum is taken a divisor at a time. */
#include "dist/cyclic_table.h"
#include "dist/operation.h"
#include "poly/multiply.h"

/* Squaring costs about so many times what one row of a sum's table does. */
static const double ROWS_PER_REMAINDER = 16;

static nd_range modulo_range(const nd_bound *a, const nd_bound *b)
{
    if (a->range.overflowed || b->range.overflowed)
        return (nd_range){.overflowed = true};
    const bool caps = a->range.low >= 0 && !a->is_partial;
    const nd_int128 high = ND_MAX(b->range.high - 1, b->is_partial ? a->range.high : 0);
    return nd_range_between(ND_MIN(b->range.low + 1, 0),
                            caps ? ND_MIN(high, a->range.high) : ND_MAX(high, 0));
}

static nd_bound modulo_step(const nd_vertex *vertex, const nd_bound *operands)
{
    (void)vertex;
    const nd_bound *a = &operands[0];
    const nd_bound *b = &operands[1];
    nd_bound rest = {.range = modulo_range(a, b),
                     .is_partial = b->is_partial,
                     .is_unbounded = b->is_unbounded && (a->range.low < 0 || a->is_unbounded),
                     .rows = a->rows * b->rows,
                     .bits = a->bits + b->bits};
    nd_bound_cap_rows(&rest);
    rest.cost = nd_pairs_cost(nd_bound_extent(a), nd_bound_extent(b), rest.rows);
    return rest;
}

static int64_t modulo_of(int64_t a, int64_t b)
{
    return (int64_t)nd_floor_modulo(a, b);
}

static ndice_status modulo_of_values(nd_int128 *value, const nd_vertex *vertex,
                                     const int64_t *operands, nd_evaluator *evaluator)
{
    if (operands[1] == 0)
        return ND_REFUSE_ZERO_DIVISOR(evaluator, vertex);
    *value = modulo_of(operands[0], operands[1]);
    return NDICE_OK;
}

static bool can_be_zero(const ndice_dist *divisor)
{
    const size_t zero = nd_poly_find(&divisor->rows, 0);
    return zero < divisor->rows.length && divisor->rows.outcomes[zero] == 0;
}

/* A divisor above |a| leaves a, or a plus the divisor if a is negative. */
static ndice_status modulo_of_tables(ndice_dist *out, const nd_vertex *vertex,
                                     const ndice_dist *const *operands, nd_evaluator *evaluator)
{
    const ndice_dist *a = operands[0];
    const ndice_dist *b = operands[1];
    if (a->is_open)
        return nd_bound_of(vertex->operands[0], evaluator).is_unbounded
                   ? ND_FAIL_ENDLESS(evaluator, vertex, "an endless roll modulo another")
                   : nd_reach_farther(evaluator);
    if (nd_dist_unknown_from(b) <= ND_MAX(-nd_dist_lowest(a), nd_dist_highest(a)))
        return nd_reach_farther(evaluator);
    if (can_be_zero(b))
        return ND_REFUSE_ZERO_DIVISOR(evaluator, vertex);
    nd_tally tally = {0};
    const ndice_status status =
        nd_tally_pairs(&tally, &a->rows, &b->rows, modulo_of, evaluator->progress);
    mpz_mul(out->total, a->total, b->total);
    const bool is_open = b->is_open && nd_dist_lowest(a) < 0;
    return nd_dist_from_tally(out, &tally,
                              is_open ? nd_dist_highest(b) + nd_dist_lowest(a) : INT64_MAX, status);
}

/* The dividend is gathered once for each divisor, and the chance of a given must count only once.
 */
static bool may_be_cyclic(const nd_vertex *vertex)
{
    const nd_vertex *a = vertex->operands[0];
    return (a->has_endless || (a->has_dice && nd_operation_of(a)->gather)) &&
           !(a->has_given && vertex->operands[1]->has_dice);
}

static double greatest_magnitude(nd_range range)
{
    return range.overflowed ? 0x1p62 : fmax(fmax((double)range.high, -(double)range.low), 1);
}

static bool is_cyclic(const nd_bound *a, const nd_bound *b)
{
    return !b->is_unbounded &&
           (a->is_unbounded || b->rows == 1 ||
            ROWS_PER_REMAINDER * b->rows * greatest_magnitude(b->range) < a->rows);
}

/* The endless dice of a sum are not followed at all, so the least reach sizes them best. */
static nd_bound dividend_bound(const nd_vertex *a, nd_estimator *estimator)
{
    const int64_t reach = estimator->reach;
    if (a->kind == ND_ENDLESS || nd_operation_of(a)->gather)
        estimator->reach = ND_MIN(reach, 1);
    const nd_bound bound = nd_bound_term(a, estimator);
    estimator->reach = reach;
    return bound;
}

static nd_bound modulo_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    if (!may_be_cyclic(vertex))
        return nd_function_bound(vertex, estimator);
    nd_bound operands[] = {dividend_bound(vertex->operands[0], estimator),
                           nd_bound_table(vertex->operands[1], estimator)};
    nd_bound *a = &operands[0];
    const nd_bound *b = &operands[1];
    const double m = greatest_magnitude(b->range);
    const bool cyclic = is_cyclic(a, b);
    nd_cost step = nd_cost_plus(nd_sum_table_cost(a, vertex->operands[0], estimator),
                                modulo_step(vertex, operands).cost);
    if (cyclic) {
        const nd_cost squaring = nd_cyclic_table_cost(a, vertex->operands[0], m);
        if (a->is_unbounded || nd_price(squaring) < nd_price(step))
            step = squaring;
        step.nanoseconds *= b->rows;
        a->bits = nd_cyclic_table_bits(a, m) * (a->is_unbounded ? b->rows : 1);
        a->rows = a->is_partial ? m : fmin(a->rows, m);
    }
    nd_bound rest = modulo_step(vertex, operands);
    a->cost = a->terms_cost;
    a->cost.nanoseconds *= cyclic ? b->rows : 1;
    nd_bound_include(&rest, a);
    nd_bound_include(&rest, b);
    return nd_bound_finish(rest, nd_cost_plus(step, nd_sweep_cost(rest.rows, rest.bits)),
                           estimator);
}

/* Adds one divisor's remainders to the tally, over the lcm of its total and theirs. */
static ndice_status add_remainders(nd_tally *tally, mpz_t total, const ndice_dist *remainders,
                                   int64_t divisor, const mpz_t weight, nd_evaluator *evaluator)
{
    const double bits = nd_log2(total) + nd_log2(remainders->total) + nd_log2(weight);
    const bool is_alike = tally->rows.length == 0 || mpz_cmp(total, remainders->total) == 0;
    const double rows = (double)(tally->rows.length + remainders->rows.length);
    nd_cost cost = nd_sweep_cost(rows, bits);
    if (is_alike)
        cost.nanoseconds =
            rows * (ND_ROW_NS + nd_product_ns(nd_limbs_for(bits), (double)mpz_size(weight)));
    cost.bytes += nd_dist_bytes(remainders) + rows * ND_TALLY_ROW_BYTES;
    ND_TRY(nd_admit_work(cost, evaluator));
    mpz_t common, factor;
    mpz_init_set(common, remainders->total);
    mpz_init_set(factor, weight);
    if (!is_alike) {
        mpz_lcm(common, common, total);
        mpz_divexact(total, common, total);
        for (size_t row = 0; row < tally->rows.length; row++)
            mpz_mul(tally->rows.counts[row], tally->rows.counts[row], total);
        mpz_divexact(factor, common, remainders->total);
        mpz_mul(factor, factor, weight);
    }
    mpz_swap(total, common);
    for (size_t row = 0; row < remainders->rows.length; row++)
        nd_tally_add_product(tally, modulo_of(remainders->rows.outcomes[row], divisor),
                             remainders->rows.counts[row], factor);
    mpz_clears(common, factor, NULL);
    return nd_count_work(cost.nanoseconds, evaluator);
}

static ndice_status by_each_divisor(ndice_dist *out, const nd_vertex *vertex, const ndice_dist *b,
                                    nd_evaluator *evaluator)
{
    if (b->is_open)
        return nd_reach_farther(evaluator);
    if (can_be_zero(b))
        return ND_REFUSE_ZERO_DIVISOR(evaluator, vertex);
    nd_tally tally = {0};
    ndice_status status = NDICE_OK;
    for (size_t row = 0; status == NDICE_OK && row < b->rows.length; row++) {
        const int64_t divisor = b->rows.outcomes[row];
        ndice_dist remainders;
        nd_dist_init(&remainders);
        status = nd_evaluate_cyclic(&remainders, vertex->operands[0], ND_MAX(divisor, -divisor),
                                    evaluator);
        if (status == NDICE_OK)
            status = add_remainders(&tally, out->total, &remainders, divisor, b->rows.counts[row],
                                    evaluator);
        nd_dist_clear(&remainders);
    }
    mpz_mul(out->total, out->total, b->total);
    return nd_dist_from_tally(out, &tally, INT64_MAX, status);
}

static ndice_status evaluate_modulo(ndice_dist *out, const nd_vertex *vertex,
                                    nd_evaluator *evaluator)
{
    const nd_vertex *a = vertex->operands[0];
    const nd_vertex *b = vertex->operands[1];
    bool cyclic = may_be_cyclic(vertex);
    if (cyclic && !nd_is_known(b, evaluator)) {
        const nd_bound bounds[] = {nd_bound_of_terms(a, evaluator), nd_bound_of(b, evaluator)};
        cyclic = is_cyclic(&bounds[0], &bounds[1]);
    }
    if (!cyclic)
        return nd_function_evaluate(out, vertex, evaluator);
    const ndice_dist *divisors = NULL;
    ND_TRY(nd_evaluate(&divisors, b, evaluator));
    const ndice_status status = by_each_divisor(out, vertex, divisors, evaluator);
    nd_give_back(divisors, evaluator);
    return status;
}

const nd_operation nd_modulo = {.bound = modulo_bound,
                                .evaluate = evaluate_modulo,
                                .value = nd_function_value,
                                .bound_step = modulo_step,
                                .on_tables = modulo_of_tables,
                                .on_values = modulo_of_values};
