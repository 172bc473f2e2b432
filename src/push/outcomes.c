/* Ends and quantiles by a search over events, and the mode from the table of a cut. */
#include "push/outcomes.h"

#include "dist/play/chain.h"
#include "dist/sum_table.h"
#include "push/cut.h"
#include "push/named.h"
#include "push/pieces.h"
#include "push/rewrite.h"
#include "push/sampling.h"

enum {
    FEW_OUTCOMES = 32,
    FIRST_BITS = 64,
    MORE_BITS = 256 /* for one more try, before a tie is suspected */
};

typedef struct {
    nd_push *push;
    const nd_vertex *roll;
    mpq_srcptr limit; /* if it is 0, the search is for the least outcome or the greatest */
    bool upper;
    bool is_strict;           /* an upper tail must be below the limit */
    bool is_sampling;         /* its own rule answers, with bounds that are relative */
    nd_rough_moments moments; /* zeros if they are not known */
} search;

static ndice_status refuse_tie(nd_push *push)
{
    return ND_FAIL(nd_push_progress(push)->ctx, NDICE_ERROR_LIMIT,
                   "bounds cannot settle this value, since two chances are equal or very close");
}

static ndice_status refuse_far(nd_push *push)
{
    return ND_FAIL(nd_push_progress(push)->ctx, NDICE_ERROR_LIMIT, "this value lies beyond 2^62");
}

static ndice_status is_reached(bool *reached, double *tail, const search *sought, nd_int128 x)
{
    const nd_window lower = {-ND_INFINITE, x};
    const size_t limit_bits = (size_t)ND_MIN(nd_bit_length(mpq_denref(sought->limit)) -
                                                 nd_bit_length(mpq_numref(sought->limit)),
                                             1 << 20);
    const size_t first =
        FIRST_BITS + (sought->roll->has_endless && !sought->is_sampling ? limit_bits : 0);
    const size_t precisions[] = {first, first + MORE_BITS, ND_UNROUNDED};
    int order = ND_UNORDERED;
    for (size_t i = 0; order == ND_UNORDERED && i < ND_LENGTH(precisions); i++) {
        nd_chance chance;
        nd_chance_init(&chance, precisions[i]);
        const ndice_status status = (sought->is_sampling ? nd_sampling_rule : nd_push_chance)(
            &chance, sought->push, sought->roll,
            sought->upper ? nd_window_beside(lower, true) : lower);
        order = nd_chance_compare(&chance, sought->limit);
        *tail = nd_chance_estimate(&chance);
        nd_chance_clear(&chance);
        ND_TRY(i > 0 && status == NDICE_ERROR_NO_METHOD ? refuse_tie(sought->push) : status);
    }
    *reached = sought->upper ? order < 0 || (order == 0 && !sought->is_strict)
                             : order > 0 || (order == 0 && mpq_sgn(sought->limit) > 0);
    return NDICE_OK;
}

/* Rounded to a whole number within 2^62 of 0. */
static nd_int128 nearest_outcome(double x)
{
    return llround(fmin(fmax(x, -0x1p62), 0x1p62));
}

static double guess_at(const search *sought, double tail)
{
    return nd_rough_quantile(sought->moments, tail, sought->upper);
}

static bool ends_on_stride(nd_hull hull)
{
    return hull.stride > 0 && nd_is_outcome(hull.low) &&
           (hull.low - hull.anchor) % hull.stride == 0 &&
           (!nd_is_finite(hull.high) || (hull.high - hull.low) % hull.stride == 0);
}

/* Goes out from `start` in steps that double, or by as much as the moments say that it has missed,
 * and then halves the stretch that it has found. */
static ndice_status find_first(nd_int128 *x, const search *sought, nd_int128 start)
{
    const nd_hull hull = nd_hull_of(sought->push, sought->roll);
    if (sought->push->evaluator->loops.boundless && !nd_is_finite(hull.high))
        return nd_refuse_boundless(sought->push->evaluator);
    nd_int128 low = hull.low;
    nd_int128 high = hull.high;
    const nd_int128 stride = ends_on_stride(hull) ? hull.stride : 1;
    const double goal = guess_at(sought, mpq_get_d(sought->limit));
    nd_int128 next = start;
    for (nd_int128 reach = stride; low < high; reach = ND_MIN(2 * reach, ND_FARTHEST)) {
        next = ND_MAX(ND_MIN(next, NDICE_MAX_OUTCOME), -NDICE_MAX_OUTCOME);
        next = ND_MAX(ND_MIN(next, high - 1), low);
        next -= (next - low) % stride;
        if (!nd_is_outcome(next))
            return refuse_far(sought->push);
        bool reached = false;
        double tail = 0;
        ND_TRY(is_reached(&reached, &tail, sought, next));
        *(reached ? &high : &low) = reached ? next : next + stride;
        const double miss = fabs(guess_at(sought, tail) - goal);
        const nd_int128 step = ND_MAX(reach, nearest_outcome(miss));
        const nd_int128 middle = nd_floor_divide(low + high, 2);
        next = reached ? ND_MAX(next - step, middle) : ND_MIN(next + step, middle);
    }
    *x = low;
    return NDICE_OK;
}

static ndice_status find_quantile(int64_t *x, search sought)
{
    ND_TRY(nd_check_roll(sought.push, sought.roll));
    const nd_hull hull = nd_hull_of(sought.push, sought.roll);
    const bool is_bounded = nd_is_finite(hull.low) && nd_is_finite(hull.high);
    nd_int128 found = is_bounded ? (hull.low + hull.high) / 2 : 0;
    /* A capped explosion is likeliest, and cheapest, near its least outcome. */
    if (is_bounded && nd_shorten(sought.push, sought.roll, hull.low) != sought.roll)
        found = hull.low;
    const nd_facts *facts = NULL;
    const ndice_status status = nd_sampling_facts(&facts, sought.push, sought.roll);
    ND_TRY(status == NDICE_ERROR_NO_METHOD ? NDICE_OK : status);
    sought.is_sampling = status == NDICE_OK;
    if (nd_is_named(sought.roll) && hull.low < hull.high) {
        ND_TRY(nd_named_moments(&sought.moments, sought.push, sought.roll));
        found = nearest_outcome(guess_at(&sought, mpq_get_d(sought.limit)));
    }
    ND_TRY(find_first(&found, &sought, found));
    if (!nd_is_outcome(found))
        return refuse_far(sought.push);
    *x = (int64_t)found;
    return NDICE_OK;
}

ndice_status nd_push_quantile(int64_t *x, nd_push *push, const nd_vertex *roll, const mpq_t limit,
                              bool upper)
{
    return find_quantile(x, (search){push, roll, limit, .upper = upper});
}

ndice_status nd_push_last_row(int64_t *x, nd_push *push, const nd_vertex *roll,
                              const mpq_t remainder)
{
    return find_quantile(x, (search){push, roll, remainder, .upper = true, .is_strict = true});
}

static ndice_status end_of_sum(nd_int128 *end, nd_push *push, const nd_vertex *roll, bool greatest)
{
    nd_sum sum = {0};
    const ndice_status status = nd_find_sum(&sum, roll, push->evaluator);
    *end = nd_sum_outcome(&sum, greatest ? sum.degree : 0);
    nd_sum_release(&sum);
    return status;
}

ndice_status nd_push_end(nd_int128 *end, nd_push *push, const nd_vertex *roll, bool greatest)
{
    ND_TRY(nd_check_roll(push, roll));
    const nd_hull hull = nd_hull_of(push, roll);
    *end = greatest ? hull.high : hull.low;
    if (greatest ? hull.meets_high : hull.meets_low)
        return NDICE_OK;
    const nd_facts *facts = nd_costs_of(push, roll);
    if (!facts)
        return NDICE_ERROR_MEMORY;
    if (roll->kind == ND_SUM && facts->has_operations) {
        nd_hull sum = nd_hull_at(0);
        for (size_t i = 0; i < roll->operand_count; i++) {
            ND_TRY(nd_push_end(end, push, roll->operands[i], greatest));
            sum = nd_hull_plus(sum, nd_hull_at(*end));
        }
        *end = sum.low;
        return NDICE_OK;
    }
    if (!roll->has_endless &&
        (nd_step_fits(nd_push_progress(push), facts->terms_cost) || !nd_is_finite(*end)))
        return end_of_sum(end, push, roll, greatest);
    if (!nd_is_finite(*end))
        return ND_FAIL_PUSH(push, roll, "an end of this function of an endless roll");
    mpq_t zero;
    mpq_init(zero);
    const ndice_status status =
        find_first(end, &(search){push, roll, zero, .upper = greatest}, *end);
    mpq_clear(zero);
    return status;
}

/* Only an outcome whose count in the cut is at least `least` can be a mode. If there are several,
 * exact chances must part them. */
static ndice_status likeliest_of(int64_t *mode, nd_push *push, const nd_vertex *roll,
                                 const nd_poly *rows, const mpz_t least)
{
    size_t candidates = 0;
    for (size_t row = 0; row < rows->length; row++)
        if (mpz_cmp(rows->counts[row], least) >= 0 && candidates++ == 0)
            *mode = rows->outcomes[row];
    mpq_t best;
    mpq_init(best);
    nd_chance chance;
    nd_chance_init(&chance, ND_UNROUNDED);
    ndice_status status = NDICE_OK;
    for (size_t row = 0; status == NDICE_OK && candidates > 1 && row < rows->length; row++) {
        const int64_t outcome = rows->outcomes[row];
        if (mpz_cmp(rows->counts[row], least) < 0)
            continue;
        status = nd_push_chance(&chance, push, roll, (nd_window){outcome, outcome});
        if (status == NDICE_OK && nd_chance_compare(&chance, best) > 0) {
            *mode = outcome;
            mpq_set_num(best, chance.ways);
            mpq_set_den(best, chance.total);
        }
    }
    nd_chance_clear(&chance);
    mpq_clear(best);
    return status;
}

/* The cut moves each chance by less than 2^-bits. Its greatest is far more than twice that, as its
 * table fits in memory, so no outcome that it lacks can win. */
static ndice_status mode_by_cut(int64_t *mode, nd_push *push, const nd_vertex *roll, size_t bits)
{
    const nd_vertex *cut = NULL;
    const ndice_dist *table = NULL;
    ND_TRY(nd_cut(&cut, push, roll, bits));
    ND_TRY(nd_table_of(&table, push, cut, ND_INFINITE));
    mpz_srcptr most = table->rows.counts[0];
    for (size_t row = 1; row < table->rows.length; row++)
        if (mpz_cmp(table->rows.counts[row], most) > 0)
            most = table->rows.counts[row];
    mpz_t least;
    mpz_init(least);
    mpz_fdiv_q_2exp(least, table->total, bits - 1);
    mpz_sub(least, most, least);
    const ndice_status status = likeliest_of(mode, push, roll, &table->rows, least);
    mpz_clear(least);
    return status;
}

/* Lists with a count of 1 the outcomes that are not proved to lie below `bar`, which is just under
 * the greatest chance. NDICE_ERROR_NO_METHOD unless one is proved to lie above it. */
static ndice_status list_contenders(nd_poly *contenders, nd_chance *chances, nd_push *push,
                                    const nd_vertex *roll, size_t count)
{
    const nd_hull hull = nd_hull_of(push, roll);
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const nd_int128 x = hull.low + (nd_int128)i * hull.stride;
        ND_TRY(nd_push_chance(&chances[i], push, roll, (nd_window){x, x}));
        most = fmax(most, nd_chance_estimate(&chances[i]));
    }
    mpq_t bar;
    mpz_t one;
    mpq_init(bar);
    mpz_init(one);
    mpq_set_d(bar, most * (1 - 0x1p-40));
    ndice_status status = NDICE_OK;
    bool is_passed = false;
    for (size_t i = 0; status == NDICE_OK && i < count; i++) {
        const int order = nd_chance_compare(&chances[i], bar);
        is_passed |= order != ND_UNORDERED && order >= 0;
        mpz_set_ui(one, 1);
        if (order >= 0) /* which ND_UNORDERED is */
            status =
                nd_poly_append(contenders, (int64_t)(hull.low + (nd_int128)i * hull.stride), one);
    }
    mpq_clear(bar);
    mpz_clear(one);
    return status == NDICE_OK && !is_passed ? NDICE_ERROR_NO_METHOD : status;
}

static ndice_status mode_of_few(int64_t *mode, nd_push *push, const nd_vertex *roll)
{
    const nd_hull hull = nd_hull_of(push, roll);
    const nd_int128 count = (hull.high - hull.low) / ND_MAX(hull.stride, 1) + 1;
    if (!nd_is_outcome(hull.low) || !nd_is_outcome(hull.high) || count < 1 || count > FEW_OUTCOMES)
        return NDICE_ERROR_NO_METHOD;
    nd_chance chances[FEW_OUTCOMES];
    for (size_t i = 0; i < FEW_OUTCOMES; i++)
        nd_chance_init(&chances[i], FIRST_BITS);
    nd_poly contenders = {0};
    ndice_status status = list_contenders(&contenders, chances, push, roll, (size_t)count);
    if (status == NDICE_OK)
        status = likeliest_of(mode, push, roll, &contenders, contenders.counts[0]);
    nd_poly_release(&contenders);
    for (size_t i = 0; i < FEW_OUTCOMES; i++)
        nd_chance_clear(&chances[i]);
    return status;
}

ndice_status nd_push_mode(int64_t *mode, nd_push *push, const nd_vertex *roll)
{
    ND_TRY(nd_check_roll(push, roll));
    if (!roll->has_endless) {
        const ndice_status status = mode_of_few(mode, push, roll);
        return status == NDICE_ERROR_NO_METHOD ? nd_mode_by_pieces(mode, push, roll) : status;
    }
    const nd_vertex *cut = NULL;
    ND_TRY(nd_cut(&cut, push, roll, FIRST_BITS));
    ndice_status status = mode_by_cut(mode, push, roll, FIRST_BITS);
    if (status == NDICE_ERROR_NO_METHOD)
        status = mode_by_cut(mode, push, roll, MORE_BITS);
    return status == NDICE_ERROR_NO_METHOD ? refuse_tie(push) : status;
}
