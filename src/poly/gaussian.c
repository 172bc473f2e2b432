/* Gaussian binomials, by sliding windows over counts of one width that lie end to end.
 *
 * No count outgrows its limbs or falls below 0, so one call adds a whole block of them.
 */
#include <stdlib.h>
#include <string.h>

#include "poly/hands.h"
#include "poly/sum.h"

/* No count is above C(m + i, i), nor is any running sum on the way to them. Nor is one of the rows
 * up to `last` above the partitions of `last`, which are at most e^(pi sqrt(2 last / 3)). */
static double width_for(double i, double m, double last)
{
    return nd_limbs_for(fmin(nd_log2_choose(m, i), M_PI * M_LOG2E * sqrt(2 * last / 3)));
}

static void widen(mp_limb_t *counts, size_t rows, size_t from, size_t to)
{
    for (size_t row = rows; from < to && row-- > 0;) {
        memmove(counts + row * to, counts + row * from, from * sizeof *counts);
        memset(counts + row * to + from, 0, (to - from) * sizeof *counts);
    }
}

/* Divides by 1 - t^i and multiplies by 1 - t^(m+i), with the exponents given in limbs. */
static void slide(mp_limb_t *counts, size_t limbs, size_t divisor, size_t factor)
{
    for (size_t start = divisor; start < limbs; start += divisor)
        mpn_add_n(counts + start, counts + start, counts + start - divisor,
                  (mp_size_t)ND_MIN(divisor, limbs - start));
    for (size_t end = limbs; end > factor;) {
        const size_t start = ND_MAX(end - factor, factor);
        mpn_sub_n(counts + start, counts + start, counts + start - factor,
                  (mp_size_t)(end - start));
        end = start;
    }
}

/* Step i finds half of its rows, and has the others that the next needs by symmetry. */
ndice_status nd_gaussian_binomial(nd_poly *out, uint64_t n, uint64_t m, uint64_t last,
                                  nd_progress *progress)
{
    mp_limb_t *counts =
        calloc(last + 1, (size_t)width_for((double)n, (double)m, (double)last) * sizeof *counts);
    if (!counts)
        return NDICE_ERROR_MEMORY;
    out->slab = counts;
    counts[0] = 1;
    size_t rows = 1;
    size_t width = 1;
    for (uint64_t i = 1; i <= n; i++) {
        const size_t wider = (size_t)width_for((double)i, (double)m, (double)last);
        widen(counts, rows, width, wider);
        width = wider;
        const size_t needed = (i == n ? last : ND_MIN(last, i * m / 2)) + 1;
        for (const size_t degree = (i - 1) * m; rows < needed; rows++)
            if (rows <= degree)
                mpn_copyi(counts + rows * width, counts + (degree - rows) * width,
                          (mp_size_t)width);
        slide(counts, rows * width, ND_MIN(i, rows) * width, ND_MIN(m + i, rows) * width);
        ND_TRY(nd_progress_add(progress, 2 * ND_ADD_NS_PER_LIMB * (double)(rows * width)));
    }
    return nd_poly_from_slab(out, counts, rows, width);
}

/* Step i has min(last, i m / 2) rows. */
nd_cost nd_gaussian_binomial_cost(double n, double m, double last)
{
    const double growing = fmin(n, 2 * last / m);
    const double width = width_for(n, m, last);
    return (nd_cost){2 * ND_ADD_NS_PER_LIMB * (n - growing / 2) * (last + 1) * width +
                         ND_ROW_NS * (n + last),
                     (last + 1) * (sizeof(mp_limb_t) * width + 2 * ND_ROW_BYTES)};
}
