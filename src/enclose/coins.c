#include "enclose/coins.h"

#include <complex.h>
#include <math.h>

#include "base/memory.h"

enum {
    MAX_FACES = 1 << 22,
    MAX_NEWTON_STEPS = 60
};

/* These keep sums exact in doubles, and exponents within MPFR's widest range. */
static const double MAX_SUM = 0x1p52, MAX_BIAS = 500, MAX_RATE = 100;

typedef struct {
    double heads, sum; /* the means of J and K */
    double covariance;
} means;

static means toss(nd_coins *coins)
{
    const nd_die *deck = &coins->draw->deck;
    means found = {0};
    double *variance = coins->variances;
    coins->heads_variance = coins->sum_variance = 0;
    for (const nd_run *run = deck->runs; run < deck->runs + deck->run_count; run++) {
        const double copies = mpz_get_d(run->weight);
        for (int64_t face = run->first; face <= run->last; face++, variance++) {
            const double value = (double)(face - coins->pivot);
            const double log_odds = coins->bias - coins->rate * value;
            const double odds = exp(-fabs(log_odds));
            const double heads = copies * (log_odds < 0 ? odds : 1) / (1 + odds);
            *variance = copies * odds / ((1 + odds) * (1 + odds));
            found.heads += heads;
            found.sum += heads * value;
            found.covariance += *variance * value;
            coins->heads_variance += *variance;
            coins->sum_variance += *variance * value * value;
        }
    }
    return found;
}

/* Newton's method, to bring the heads' mean to the number drawn and their cards' to `goal`. The
 * pivot follows the point about which J and K are uncorrelated. */
static bool find_odds(means *found, nd_coins *coins, double goal)
{
    const double drawn = (double)coins->draw->drawn;
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        *found = toss(coins);
        const double centre = found->covariance / coins->heads_variance;
        const double spread = coins->sum_variance - centre * found->covariance;
        const double heads_short = drawn - found->heads;
        const double sum_short =
            goal - drawn * (double)coins->pivot - found->sum - centre * heads_short;
        if (!(spread > 0 && fabs(coins->bias) < MAX_BIAS && fabs(coins->rate) < MAX_RATE))
            return false;
        if (fabs(centre) < 1 &&
            heads_short * heads_short / coins->heads_variance + sum_short * sum_short / spread <
                0.01)
            return true;
        const double shift = round(centre);
        const double bias = coins->bias - coins->rate * centre;
        coins->rate -= sum_short / spread;
        coins->bias = bias + heads_short / coins->heads_variance - coins->rate * (shift - centre);
        coins->pivot += (int64_t)shift;
    }
    return false;
}

/* By Bernstein's inequality, a sum of independent terms that each stray by at most `reach` strays
 * farther than this with a chance of at most 2^-(bits + 1). */
static double core_radius(const nd_coins *coins, double variance, double reach)
{
    const double loss = M_LN2 * (double)(coins->bits + 2);
    const double lean = reach * loss / 3;
    const double rounding = 1 + coins->error * reach * (double)coins->draw->cards;
    return (lean + sqrt(lean * lean + 2 * variance * loss)) * (1 + coins->error) + rounding;
}

static bool choose_torus(nd_coins *coins, means mean, size_t precision)
{
    const double area = 2 * M_PI * sqrt(coins->heads_variance * coins->sum_variance);
    coins->bits = precision + (size_t)log2(area + 1);
    const int64_t reach = ND_MAX(coins->pivot, nd_die_highest(&coins->draw->deck) - coins->pivot);
    const double radius = core_radius(coins, coins->sum_variance, (double)reach);
    if (!(radius < MAX_SUM))
        return false;
    const int64_t low = (int64_t)floor(mean.sum - radius);
    const int64_t high = (int64_t)ceil(mean.sum + radius);
    coins->anchor = coins->rate > 0 ? coins->last : coins->first;
    coins->first = ND_MAX(coins->first, low);
    coins->last = ND_MIN(coins->last, high);
    coins->sum_order = (uint64_t)(ND_MAX(high - coins->first, coins->last - low) + 1) | 1;
    coins->heads_order = 1 + (uint64_t)(fabs(mean.heads - (double)coins->draw->drawn) +
                                        core_radius(coins, coins->heads_variance, 1));
    return coins->first <= coins->last;
}

/* The mean of the cards' sum. */
static double mean_sum(const nd_draw *draw)
{
    return (double)nd_deck_extreme(&draw->deck, draw->cards, false) * (double)draw->drawn /
           (double)draw->cards;
}

ndice_status nd_coins_init(nd_coins *coins, const nd_draw *draw, int64_t first, int64_t last,
                           size_t precision)
{
    const uint64_t faces = nd_die_face_count(&draw->deck);
    *coins = (nd_coins){.draw = draw,
                        .bias = log((double)draw->drawn / (double)(draw->cards - draw->drawn)),
                        .error = (double)(faces + 0x2000) * 0x1p-48};
    if (faces > MAX_FACES || (double)draw->cards * (double)nd_die_highest(&draw->deck) > MAX_SUM)
        return NDICE_ERROR_NO_METHOD;
    coins->variances = nd_allocate(faces, sizeof *coins->variances);
    if (!coins->variances)
        return NDICE_ERROR_MEMORY;
    const int64_t least = (int64_t)nd_deck_extreme(&draw->deck, draw->drawn, false);
    const double centre = mean_sum(draw) - (double)least;
    const double goal = fmin(fmax(centre, (double)first - 0.5), (double)last + 0.5);
    means mean;
    if (!find_odds(&mean, coins, (double)least + goal))
        return NDICE_ERROR_NO_METHOD;
    coins->first = least + first - (int64_t)draw->drawn * coins->pivot;
    coins->last = coins->first + (last - first);
    return choose_torus(coins, mean, precision) ? NDICE_OK : NDICE_ERROR_NO_METHOD;
}

static double complex root(nd_int128 turn, uint64_t order)
{
    const double angle = 2 * M_PI * (double)(int64_t)(turn % order) / (double)order;
    return cos(angle) + sin(angle) * I;
}

/* The sum over the faces of variance * e^(i (face - pivot) angle). */
static double complex resultant(const nd_coins *coins, uint64_t turn)
{
    const nd_die *deck = &coins->draw->deck;
    const double complex step = root(turn, coins->sum_order);
    const double *variance = coins->variances;
    double complex sum = 0;
    for (const nd_run *run = deck->runs; run < deck->runs + deck->run_count; run++) {
        double complex point =
            root((nd_int128)(run->first - coins->pivot) * turn, coins->sum_order);
        for (int64_t face = run->first; face <= run->last; face++, point *= step)
            sum += *variance++ * point;
    }
    return sum;
}

/* The variances of a run rise and fall once, so by parts its resultant is at most the greatest of
 * them over sin(angle / 2). That bound falls as the turn grows. */
static double later_resultants(const nd_coins *coins, uint64_t turn)
{
    const nd_die *deck = &coins->draw->deck;
    double peaks = 0;
    for (size_t i = 0; i < deck->run_count; i++)
        peaks += mpz_get_d(deck->runs[i].weight) / 4;
    return turn == 0 ? INFINITY : peaks / cimag(root(turn, 2 * coins->sum_order));
}

nd_meridian nd_coins_meridian(const nd_coins *coins, uint64_t turn)
{
    const double variance = coins->heads_variance;
    const double loss = M_LN2 * (double)coins->bits +
                        log((double)(coins->last - coins->first + 1)) +
                        4 * coins->error * variance + 0.01;
    if (later_resultants(coins, turn) < variance - loss)
        return (nd_meridian){.next = coins->sum_order};
    const double complex sum = resultant(coins, turn);
    if (variance - cabs(sum) > loss) {
        const double gain = sqrt(variance - cabs(sum) - 4 * coins->error * variance) - sqrt(loss);
        const double slope = M_PI * sqrt(2 * coins->sum_variance) / (double)coins->sum_order;
        const double skipped = fmin(fmax(gain / slope * 0.999, 0), (double)coins->sum_order);
        return (nd_meridian){.next = turn + 1 + (uint64_t)skipped};
    }
    const double per_radian = (double)coins->heads_order / (2 * M_PI);
    const double half = acos(fmin(fmax((variance - loss) / cabs(sum), -1), 1));
    const double first = floor((4 * M_PI - carg(sum) - half) * per_radian);
    const uint64_t count = (uint64_t)(2 * half * per_radian) + 3;
    return (nd_meridian){(uint64_t)first, ND_MIN(count, coins->heads_order), turn + 1};
}

double nd_meridian_ns(const nd_die *deck)
{
    return 100 + 60 * (double)deck->run_count + 4 * (double)nd_die_face_count(deck);
}
