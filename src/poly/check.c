#include "poly/check.h"

#include <time.h>

enum {
    GENERATOR = 3, /* of the nonzero residues */
    MAX_ROOT_BITS = 57
};

static const double MULTIPLY_NS = 6;

uint64_t nd_residue_power(uint64_t base, uint64_t exponent)
{
    uint64_t power = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 != 0)
            power = nd_residue_multiply(power, base);
        if (exponent > 1)
            base = nd_residue_multiply(base, base);
    }
    return power;
}

static uint64_t inverse(uint64_t value)
{
    return nd_residue_power(value, ND_CHECK_PRIME - 2);
}

/* 1 + z + ... + z^(terms - 1), by doubling. */
static uint64_t geometric(uint64_t z, uint64_t terms)
{
    uint64_t sum = 1;
    uint64_t power = z;
    for (int bit = 62 - __builtin_clzl(terms); bit >= 0; bit--) {
        sum = nd_residue_multiply(sum, power + 1);
        power = nd_residue_multiply(power, power);
        if ((terms >> bit & 1) != 0) {
            sum = nd_residue_add(sum, power);
            power = nd_residue_multiply(power, z);
        }
    }
    return sum;
}

static uint64_t factors_at(const nd_factors *factors, uint64_t z)
{
    uint64_t product = 1;
    for (size_t i = 0; i < factors->count; i++) {
        const nd_factor *factor = &factors->items[i];
        const uint64_t step = nd_residue_power(z, factor->step);
        uint64_t die = 0;
        for (size_t j = 0; j < factor->die.run_count; j++) {
            const nd_run *run = &factor->die.runs[j];
            const uint64_t faces =
                nd_residue_multiply(nd_residue_power(step, (uint64_t)run->first),
                                    geometric(step, nd_distance(run->first, run->last) + 1));
            die = nd_residue_add(die, nd_residue_multiply(faces, nd_residue(run->weight)));
        }
        product = nd_residue_multiply(product, nd_residue_power(die, factor->copies));
    }
    return product;
}

static double evaluation_ns(const nd_sum *sum)
{
    double products = 8;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        products += 1.5 * log2((double)factor->copies) +
                    2 * (double)factor->die.run_count * log2((double)nd_factor_width(factor) + 2);
    }
    return products * MULTIPLY_NS;
}

/* With N > degree and w of order N, c[k] = (1/N) * the sum over j of f(w^j) w^(-jk). So the window
 * is (1/N) * the sum of f(w^j) (z^first - z^end) / (1 - z), with z = point / w^j. The sum is kept
 * as one fraction, to need a single inverse. */
static ndice_status fourier_sum(uint64_t *out, const nd_sum *sum, nd_stretch window, uint64_t point,
                                nd_progress *progress)
{
    const uint64_t roots = UINT64_C(2) << (63 - __builtin_clzl(sum->degree));
    const uint64_t root = nd_residue_power(GENERATOR, (ND_CHECK_PRIME - 1) / roots);
    const uint64_t exponents[] = {1, window.first, window.last + 1};
    uint64_t powers[3]; /* of z */
    uint64_t turns[3];
    for (size_t i = 0; i < 3; i++) {
        powers[i] = nd_residue_power(point, exponents[i]);
        turns[i] = nd_residue_power(inverse(root), exponents[i]);
    }
    const double nanoseconds = evaluation_ns(sum);
    uint64_t numerator = 0;
    uint64_t denominator = roots;
    uint64_t divided = 1; /* the denominator without N */
    for (uint64_t j = 0, w = 1; j < roots; j++, w = nd_residue_multiply(w, root)) {
        const bool is_one = powers[0] == 1;
        const uint64_t above =
            is_one ? window.last - window.first + 1 : nd_residue_subtract(powers[1], powers[2]);
        const uint64_t under = is_one ? 1 : nd_residue_subtract(1, powers[0]);
        const uint64_t term = nd_residue_multiply(factors_at(&sum->factors, w), above);
        numerator = nd_residue_add(nd_residue_multiply(numerator, under),
                                   nd_residue_multiply(term, divided));
        divided = nd_residue_multiply(divided, under);
        for (size_t i = 0; i < 3; i++)
            powers[i] = nd_residue_multiply(powers[i], turns[i]);
        ND_TRY(nd_progress_add(progress, nanoseconds));
    }
    denominator = nd_residue_multiply(denominator, divided);
    *out = nd_residue_multiply(numerator, inverse(denominator));
    return NDICE_OK;
}

static bool is_whole(const nd_sum *sum, nd_stretch window)
{
    return window.first == 0 && window.last == sum->degree;
}

ndice_status nd_window_residue(uint64_t *out, const nd_sum *sum, nd_stretch window, uint64_t point,
                               nd_progress *progress)
{
    uint64_t unscaled = 0;
    if (is_whole(sum, window))
        unscaled = factors_at(&sum->factors, point);
    else
        ND_TRY(fourier_sum(&unscaled, sum, window, point, progress));
    *out = nd_residue_multiply(unscaled, factors_at(&sum->scale, 1));
    return NDICE_OK;
}

nd_cost nd_window_residue_cost(const nd_sum *sum, nd_stretch window)
{
    if (is_whole(sum, window))
        return (nd_cost){evaluation_ns(sum), 0};
    const double root_bits = floor(log2((double)sum->degree)) + 1;
    return root_bits < MAX_ROOT_BITS ? (nd_cost){exp2(root_bits) * evaluation_ns(sum), 0}
                                     : ND_IMPOSSIBLE;
}

nd_fingerprint nd_fingerprint_start(void)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    const uint64_t nanoseconds = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return (nd_fingerprint){.point = nd_residue_power(GENERATOR, nanoseconds | 1), .power = 1};
}

void nd_fingerprint_add(nd_fingerprint *print, uint64_t k, uint64_t count_residue)
{
    print->power = nd_residue_multiply(print->power, nd_residue_power(print->point, k - print->k));
    print->k = k;
    print->value = nd_residue_add(print->value, nd_residue_multiply(print->power, count_residue));
}

ndice_status nd_check_residues(uint64_t found, uint64_t expected, ndice_ctx *ctx)
{
    if (found == expected)
        return NDICE_OK;
    return ND_FAIL(ctx, NDICE_ERROR_CHECK,
                   "the counts disagree with an independent evaluation of the dice modulo a prime");
}

ndice_status nd_check_window(const nd_fingerprint *print, const nd_sum *sum, nd_stretch window,
                             nd_progress *progress)
{
    uint64_t expected = 0;
    ND_TRY(nd_window_residue(&expected, sum, window, print->point, progress));
    return nd_check_residues(print->value, expected, progress->ctx);
}

ndice_status nd_check_table(const nd_poly *table, const nd_sum *sum, nd_progress *progress)
{
    nd_fingerprint print = nd_fingerprint_start();
    for (size_t row = 0; row < table->length; row++)
        nd_fingerprint_add(&print, (uint64_t)table->outcomes[row], nd_residue(table->counts[row]));
    return nd_check_window(&print, sum, (nd_stretch){0, sum->degree}, progress);
}
