#include "poly/survey.h"

#include <math.h>

#include "base/context.h"

enum {
    BANDS = 256,     /* in which a window's rows are taken to be of equal work */
    FULL_SHARE = 256 /* the resolution of that work */
};

ndice_status nd_survey_complete(nd_survey *survey)
{
    ND_TRY(nd_sum_mirror(&survey->mirror, &survey->sum));
    return nd_support_of(&survey->support, &survey->sum);
}

void nd_survey_release(nd_survey *survey)
{
    nd_sum_release(&survey->sum);
    nd_sum_release(&survey->mirror);
    nd_support_release(&survey->support);
}

double nd_survey_rows(const nd_survey *survey, uint64_t first, uint64_t last)
{
    const double rows = (double)nd_support_size(&survey->support, first, last);
    return survey->support.count > 0 ? rows : fmin(rows, nd_sum_row_bound(&survey->sum));
}

double nd_survey_bits(const nd_survey *survey, uint64_t first, uint64_t last)
{
    return fmin(nd_sum_bits_up_to(&survey->sum, last),
                nd_sum_bits_up_to(&survey->mirror, survey->sum.degree - first));
}

/* For symmetric dice, a count at u = k / degree has about 2 sqrt(u (1 - u)) of the total's bits. */
static uint64_t row_work(uint64_t k, uint64_t degree, bool symmetric, unsigned flat)
{
    const uint64_t u = (uint64_t)((nd_uint128)k * FULL_SHARE / ND_MAX(degree, 1));
    uint64_t length = FULL_SHARE;
    while (symmetric && length * length > 4 * u * (FULL_SHARE - u))
        length--;
    return length + (uint64_t)flat * FULL_SHARE + FULL_SHARE / 16;
}

uint64_t nd_survey_cut(const nd_survey *survey, nd_stretch window, unsigned flat, uint64_t part,
                       uint64_t parts)
{
    if (part == parts)
        return window.last + 1;
    const nd_support *support = &survey->support;
    const bool symmetric = nd_sum_is_symmetric(&survey->sum);
    const nd_uint128 rows = nd_support_size(support, window.first, window.last);
    uint64_t work[BANDS];
    uint64_t whole = 0;
    for (size_t band = 0; band < BANDS; band++) {
        const uint64_t middle = (uint64_t)(rows * (2 * band + 1) / (2 * (size_t)BANDS));
        work[band] = row_work(nd_support_select(support, window.first, middle), survey->sum.degree,
                              symmetric, flat);
        whole += work[band];
    }
    /* The cut's place in bands, with 32 bits after the point. */
    nd_uint128 left = ((nd_uint128)whole << 32) * part / parts;
    size_t band = 0;
    for (; left >= (nd_uint128)work[band] << 32; band++)
        left -= (nd_uint128)work[band] << 32;
    const nd_uint128 place = ((nd_uint128)band << 32) + left / work[band];
    return nd_support_select(support, window.first, (uint64_t)(rows * place / BANDS >> 32));
}
