/* Products: of two rolls, with a product for each pair of rows; and of a roll and a fixed factor,
 * which is part of a sum. */
#include <stdlib.h>

#include "dist/operation.h"
#include "poly/multiply.h"

static double magnitude_of(const nd_bound *bound)
{
    return (double)ND_MAX(-bound->range.low, bound->range.high);
}

/* The numbers up to `most` whose primes are at most `largest` are points of a simplex, and their
 * unit cubes lie within one whose side is longer by the logarithms of the primes. */
static double smooth_numbers(double most, double largest)
{
    static const double primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
    if (largest > primes[ND_LENGTH(primes) - 1])
        return HUGE_VAL;
    size_t count = 0;
    double side = log(fmax(most, 1));
    for (; count < ND_LENGTH(primes) && primes[count] <= largest; count++)
        side += log(primes[count]);
    double volume = 1;
    for (size_t i = 0; i < count; i++)
        volume *= side / ((double)(i + 1) * log(primes[i]));
    return volume;
}

/* A pair of outcomes that both rolls can show gives one product in either order. */
static double distinct_pairs(const nd_bound *a, const nd_bound *b)
{
    const double missing = (double)(a->range.high - a->range.low + 1) - a->rows +
                           (double)(b->range.high - b->range.low + 1) - b->rows;
    const double common = fmax(
        (double)(ND_MIN(a->range.high, b->range.high) - ND_MAX(a->range.low, b->range.low) + 1) -
            missing,
        1);
    return a->rows * b->rows - common * (common - 1) / 2;
}

/* That of two endless factors is not geometric, and is allowed for at the end of the walk. */
static nd_tail tail_of_product(const nd_bound *a, const nd_bound *b)
{
    if (a->is_unbounded == b->is_unbounded)
        return nd_tail_either(a->tail, b->tail);
    const nd_bound *finite = a->is_unbounded ? b : a;
    return nd_tail_times((a->is_unbounded ? a : b)->tail, fmax(magnitude_of(finite), 1),
                         fmax((double)finite->range.low, 1));
}

static nd_bound product_step(const nd_vertex *vertex, const nd_bound *operands)
{
    (void)vertex;
    const nd_bound *a = &operands[0];
    const nd_bound *b = &operands[1];
    nd_bound product = {.range = nd_range_times(a->range, b->range),
                        .tail = tail_of_product(a, b),
                        .is_partial = a->is_partial || b->is_partial,
                        .is_unbounded = a->is_unbounded || b->is_unbounded,
                        .bits = a->bits + b->bits};
    for (size_t i = 0; i < 2; i++)
        product.largest_prime =
            fmax(product.largest_prime, operands[i].largest_prime > 0 ? operands[i].largest_prime
                                                                      : magnitude_of(&operands[i]));
    product.rows = fmin(distinct_pairs(a, b),
                        1 + (product.range.low < 0 ? 2 : 1) *
                                smooth_numbers(magnitude_of(&product), product.largest_prime));
    nd_bound_cap_rows(&product);
    nd_extent partners = nd_bound_extent(b);
    /* Only the products below an endless factor's remainder are formed: for a bound B there are at
     * most B rows, from about B ln B pairs. */
    if (product.is_unbounded && a->range.low >= 0 && b->range.low >= 0) {
        double bound = HUGE_VAL;
        for (size_t i = 0; i < 2; i++)
            if (operands[i].is_unbounded)
                bound = fmin(bound, 1 + (double)operands[i].range.high *
                                            fmax((double)operands[1 - i].range.low, 1));
        product.rows = fmin(product.rows, bound);
        partners.rows = fmin(partners.rows, bound * (1 + log(bound)) / a->rows + 1);
    }
    product.cost = nd_pairs_cost(nd_bound_extent(a), partners, product.rows);
    return product;
}

static int64_t product_of(int64_t a, int64_t b)
{
    return a * b;
}

/* Lowers `unknown` to the least product that the open factor's remainder can give. */
static ndice_status limit_product(nd_int128 *unknown, const ndice_dist *open,
                                  const ndice_dist *other, const nd_vertex *vertex,
                                  nd_evaluator *evaluator)
{
    if (!open->is_open)
        return NDICE_OK;
    if (nd_dist_highest(open) < 1)
        return nd_reach_farther(evaluator);
    if (nd_dist_lowest(other) < 0)
        return ND_FAIL_ENDLESS(evaluator, vertex, "an endless roll times one that can be negative");
    const size_t positive = nd_poly_find(&other->rows, 1);
    if (positive < other->rows.length)
        *unknown =
            ND_MIN(*unknown, (nd_int128)nd_dist_highest(open) * other->rows.outcomes[positive]);
    return NDICE_OK;
}

static ndice_status multiply(ndice_dist *out, const nd_vertex *vertex,
                             const ndice_dist *const *operands, nd_evaluator *evaluator)
{
    const ndice_dist *a = operands[0];
    const ndice_dist *b = operands[1];
    nd_int128 unknown = INT64_MAX;
    ND_TRY(limit_product(&unknown, a, b, vertex, evaluator));
    ND_TRY(limit_product(&unknown, b, a, vertex, evaluator));
    nd_tally tally = {0};
    ndice_status status = NDICE_OK;
    for (size_t row = 0; status == NDICE_OK && row < a->rows.length; row++) {
        const nd_poly one = {
            .length = 1, .outcomes = a->rows.outcomes + row, .counts = a->rows.counts + row};
        nd_poly partners = b->rows;
        if (unknown < INT64_MAX && one.outcomes[0] > 0)
            partners.length = nd_poly_find(&b->rows, (int64_t)(unknown - 1) / one.outcomes[0] + 1);
        status = nd_tally_pairs(&tally, &one, &partners, product_of, evaluator->progress);
    }
    mpz_mul(out->total, a->total, b->total);
    return nd_dist_from_tally(out, &tally, unknown, status);
}

const nd_operation nd_product_of_rolls = {.bound = nd_function_bound,
                                          .evaluate = nd_function_evaluate,
                                          .bound_step = product_step,
                                          .on_tables = multiply};

static nd_bound multiple_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_bound multiple = nd_bound_term(vertex->operands[0], estimator);
    const nd_bound factor = nd_bound_table(vertex->operands[1], estimator);
    const nd_tail tail = tail_of_product(&multiple, &factor);
    nd_bound_include(&multiple, &factor);
    multiple.tail = tail;
    multiple.range = nd_range_times(multiple.range, factor.range);
    multiple.largest_prime = 0;
    multiple.is_tight &= factor.is_tight;
    multiple.is_partial |= factor.is_partial;
    multiple.is_unbounded |= factor.is_unbounded;
    return multiple;
}

/* It is a term of its own if its factor is a remainder, or if the factors around it pass 2^63. */
static ndice_status gather_multiple(nd_terms *terms, const nd_vertex *vertex, nd_use use)
{
    if (!nd_is_known(vertex->operands[1], terms->evaluator))
        return terms->add_other(terms, vertex, use);
    int64_t factor = 0;
    ND_TRY(nd_fixed_value(&factor, vertex->operands[1], terms->evaluator));
    const nd_uint128 magnitude = (nd_uint128)use.multiplier.magnitude * (uint64_t)llabs(factor);
    if (magnitude > (nd_uint128)1 << 63)
        return terms->add_other(terms, vertex, use);
    use.multiplier.magnitude = (uint64_t)magnitude;
    use.multiplier.negative ^= factor < 0;
    return nd_gather(terms, vertex->operands[0], use);
}

static ndice_status evaluate_multiple(ndice_dist *out, const nd_vertex *vertex,
                                      nd_evaluator *evaluator)
{
    return nd_is_known(vertex->operands[1], evaluator)
               ? nd_evaluate_sum(out, vertex, evaluator)
               : nd_function_evaluate(out, vertex, evaluator);
}

const nd_operation nd_multiple = {.bound = multiple_bound,
                                  .evaluate = evaluate_multiple,
                                  .value = nd_sum_value,
                                  .gather = gather_multiple,
                                  .bound_step = product_step,
                                  .on_tables = multiply};
