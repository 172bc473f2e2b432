/* One die: written as numbers, or with names in its sides or its faces. */
#include <inttypes.h>

#include "dist/operation.h"

enum {
    FAIR_RECURRENCE_TERMS = 3
};

/* log2 lcm(1..n) < 1.5 n, by Rosser and Schoenfeld's bound on Chebyshev's function. */
static const double LCM_BITS_PER_SIDE = 1.5;

static nd_bound fair_bound(nd_int128 sides)
{
    return (nd_bound){.range = nd_range_between(1, sides),
                      .is_tight = true,
                      .rows = (double)sides,
                      .bits = log2((double)sides),
                      .dice = 1,
                      .faces = FAIR_RECURRENCE_TERMS};
}

static ndice_status add_fair(nd_terms *terms, int64_t sides, nd_use use)
{
    ND_TRY(nd_terms_add_ends(terms, 1, sides, use));
    return nd_sum_add_fair(&terms->sum, sides, use.copies, use.multiplier);
}

static nd_bound plain_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    (void)estimator;
    const nd_die *die = vertex->die.faces;
    if (!die)
        return fair_bound(vertex->die.sides);
    mpz_t total;
    mpz_init(total);
    nd_die_total(total, die);
    const double faces = (double)nd_die_face_count(die);
    const nd_bound bound = {
        .range = {nd_die_lowest(die), nd_die_highest(die), nd_die_spacing(die), false},
        .is_tight = true,
        .rows = faces,
        .bits = nd_log2(total),
        .dice = 1,
        .faces = die->run_count == 1 ? FAIR_RECURRENCE_TERMS : faces};
    mpz_clear(total);
    return bound;
}

static ndice_status gather_plain(nd_terms *terms, const nd_vertex *vertex, nd_use use)
{
    return vertex->die.faces ? nd_terms_add_die(terms, vertex->die.faces, use)
                             : add_fair(terms, vertex->die.sides, use);
}

const nd_operation nd_plain_die = {
    .bound = plain_bound, .evaluate = nd_evaluate_sum, .gather = gather_plain};

/* A let mixes its branches over a common multiple of their totals, so where a die's total depends
 * on a rolled name, the bits are those of such a multiple. */
static double common_bits(double bits, const nd_vertex *vertex, const nd_estimator *estimator)
{
    double totals = 1;
    ND_FOR_EACH_NAME (slot, &vertex->free_names) {
        const nd_name_bound *name = nd_name_bound_of(slot, estimator);
        totals *= name && name->is_rolled ? name->values : 1;
    }
    return fmin(totals * bits, LCM_BITS_PER_SIDE * exp2(bits));
}

static nd_bound sides_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    const nd_bound sides = nd_bound_table(vertex->operands[0], estimator);
    nd_bound die = fair_bound(ND_MAX(sides.range.high, 1));
    nd_bound_include(&die, &sides);
    die.is_tight = sides.is_tight;
    die.is_partial = sides.is_partial;
    die.is_unbounded = sides.is_unbounded;
    die.bits = common_bits(die.bits, vertex, estimator);
    return die;
}

static ndice_status gather_sides(nd_terms *terms, const nd_vertex *vertex, nd_use use)
{
    int64_t sides = 0;
    ND_TRY(nd_fixed_value(&sides, vertex->operands[0], terms->evaluator));
    if (sides < 1)
        return ND_FAIL_IN(terms->evaluator, vertex->offset, NDICE_ERROR_INPUT,
                          "a die needs at least one side, and this can have %" PRId64, sides);
    return add_fair(terms, sides, use);
}

const nd_operation nd_sides_die = {
    .bound = sides_bound, .evaluate = nd_evaluate_sum, .gather = gather_sides};

static nd_bound faces_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_bound die = {.dice = 1};
    bool total_varies = false;
    const nd_vertex *const *ends = vertex->operands;
    for (const nd_node *run = vertex->runs; run; run = run->next, ends += 3) {
        const bool is_range = ends[0] != ends[1];
        const nd_bound first = nd_bound_table(ends[0], estimator);
        const nd_bound last = is_range ? nd_bound_table(ends[1], estimator) : first;
        const nd_range faces =
            is_range ? nd_range_between(first.range.low, last.range.high) : first.range;
        die.range = run == vertex->runs ? faces : nd_range_either(die.range, faces);
        die.rows += is_range ? nd_range_span(faces) + 1 : 1;
        const nd_bound factor = nd_bound_table(ends[2], estimator);
        die.bits = fmax(die.bits, (mpz_sgn(run->weight) > 0 ? nd_log2(run->weight) : 0) +
                                      log2(fmax((double)factor.range.high, 1)));
        total_varies |= factor.range.stride != 0;
        nd_bound_include(&die, &factor);
        die.is_partial |= first.is_partial || last.is_partial;
        die.is_unbounded |= last.is_unbounded;
        total_varies |= is_range && (first.range.stride != 0 || last.range.stride != 0);
        nd_bound_include(&die, &first);
        nd_bound_include(&die, &last);
    }
    die.bits += log2(die.rows);
    die.bits = total_varies ? common_bits(die.bits, vertex, estimator) : die.bits;
    die.faces = die.rows;
    return die;
}

static ndice_status read_runs(nd_die *die, mpz_t weight, const nd_vertex *vertex,
                              nd_evaluator *evaluator)
{
    const nd_vertex *const *ends = vertex->operands;
    for (const nd_node *run = vertex->runs; run; run = run->next, ends += 3) {
        int64_t first = 0;
        int64_t last = 0;
        ND_TRY(nd_fixed_value(&first, ends[0], evaluator));
        ND_TRY(nd_fixed_value(&last, ends[1], evaluator));
        if (last < first)
            return ND_FAIL_IN(evaluator, run->offset, NDICE_ERROR_INPUT,
                              "the range of faces %" PRId64 "..%" PRId64 " is empty", first, last);
        int64_t factor = 0;
        ND_TRY(nd_fixed_value(&factor, ends[2], evaluator));
        if (factor < 0)
            return ND_FAIL_IN(evaluator, run->offset, NDICE_ERROR_INPUT,
                              "a weight cannot be negative, and this one can be %" PRId64, factor);
        mpz_mul_si(weight, run->weight, factor);
        if (!nd_die_add(die, first, last, weight))
            return NDICE_ERROR_MEMORY;
    }
    if (!nd_die_settle(die))
        return NDICE_ERROR_MEMORY;
    return die->run_count > 0
               ? NDICE_OK
               : ND_FAIL_IN(evaluator, vertex->offset, NDICE_ERROR_INPUT, "every weight is 0");
}

static ndice_status gather_faces(nd_terms *terms, const nd_vertex *vertex, nd_use use)
{
    nd_die die = {0};
    mpz_t weight;
    mpz_init(weight);
    ndice_status status = read_runs(&die, weight, vertex, terms->evaluator);
    mpz_clear(weight);
    if (status == NDICE_OK)
        status = nd_terms_add_die(terms, &die, use);
    nd_die_release(&die);
    return status;
}

const nd_operation nd_faces_die = {
    .bound = faces_bound, .evaluate = nd_evaluate_sum, .gather = gather_faces};
