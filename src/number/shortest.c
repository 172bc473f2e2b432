/* A decimal reads back as the number if it lies between the midpoints to the number's neighbours.
 * Count in a decimal unit no larger than a quarter of the spacing: then some integers lie between
 * the midpoints, and all are under 2^59. Widen the unit tenfold while one remains. */
#include "number/shortest.h"

#include "base/integers.h"

typedef struct {
    uint64_t floor;
    bool is_whole;
} scaled;

static scaled scale_word(nd_formatter *formatter, mp_limb_t word, int64_t twos, int64_t tens)
{
    mpz_t view;
    const nd_point point = {mpz_roinit_n(view, &word, 1), NULL, 0, ND_EXACTLY};
    mpz_ptr result = formatter->upper.significand;
    const bool is_whole = nd_scale(result, &formatter->scaler, &point, twos, tens);
    return (scaled){mpz_get_ui(result), is_whole};
}

/* The multiple of `unit` nearest to half of `doubled`, ties to even, in that unit. */
static uint64_t nearest_multiple(scaled doubled, uint64_t unit)
{
    const uint64_t below = doubled.floor / (2 * unit), rest = doubled.floor % (2 * unit);
    return below + (rest > unit || (rest == unit && (!doubled.is_whole || below % 2 == 1)));
}

nd_short_decimal nd_shortest(nd_formatter *formatter, const nd_rounded *number, const nd_grid *grid)
{
    const uint64_t significand = mpz_get_ui(number->significand);
    const int64_t quarter = number->exponent - 2;
    int64_t exponent = nd_decade_of_power_of_two(quarter);

    /* Below a power of two the spacing halves. A midpoint reads as its even neighbour. */
    const bool starts_binade =
        significand == UINT64_C(1) << (grid->digits - 1) && number->exponent > grid->min_exponent;
    const bool owns_midpoints = significand % 2 == 0;
    const scaled low =
        scale_word(formatter, 4 * significand - 2 + starts_binade, quarter, -exponent);
    const scaled high = scale_word(formatter, 4 * significand + 2, quarter, -exponent);
    const scaled doubled = scale_word(formatter, 8 * significand, quarter, -exponent);

    uint64_t first = low.floor + !(low.is_whole && owns_midpoints);
    uint64_t last = high.floor - (high.is_whole && !owns_midpoints);
    uint64_t unit = 1;
    for (; (first + 9) / 10 <= last / 10; unit *= 10, exponent++) {
        first = (first + 9) / 10;
        last /= 10;
    }
    const uint64_t nearest = nearest_multiple(doubled, unit);
    return (nd_short_decimal){ND_MIN(ND_MAX(nearest, first), last), exponent};
}
