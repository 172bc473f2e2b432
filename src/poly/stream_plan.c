#include "poly/stream_plan.h"

#include "poly/recurrence.h"

double nd_stream_bits(const nd_sum *sum, nd_stream_spec spec)
{
    return nd_counts_down_from_total(spec.quantity) ? sum->bits : nd_sum_bits_up_to(sum, spec.last);
}

static bool fits_words(nd_recurrence_size size)
{
    return size.multiplier_bits < log2(ND_MAX_MULTIPLIERS);
}

bool nd_stream_fits_words(const nd_sum *sum, uint64_t last)
{
    return fits_words(nd_recurrence_size_of(sum, last));
}

double nd_stream_step_ns(const nd_sum *sum, nd_stream_spec spec, uint64_t first, uint64_t last)
{
    const nd_recurrence_size size = nd_recurrence_size_of(sum, spec.last);
    const double limbs =
        nd_sum_mean_limbs(sum, first, last) * (spec.radix == ND_DECIMAL ? ND_DECIMAL_GROWTH : 1);
    const double taps = size.taps + (spec.quantity == NDICE_QUANTITY_PMF ? 0 : 4);
    if (!fits_words(size))
        return (taps + 3 * size.divisions) *
               (ND_CALL_NS + nd_product_ns(limbs, nd_limbs_for(size.multiplier_bits)));
    /* The bound on the multipliers is about six times those of one sign. */
    const double slowness = nd_combine_slowness(spec.radix, size.multiplier_bits - 2.7);
    return taps * (ND_CALL_NS + slowness * limbs * ND_TERM_NS_PER_LIMB) +
           size.divisions * (2 * ND_CALL_NS + slowness * limbs * ND_DIVIDE_NS_PER_LIMB);
}

nd_seed_spec nd_stream_seeds(const nd_sum *sum, nd_stream_spec spec)
{
    const uint64_t width = nd_factor_width(sum->factors.items);
    const uint64_t length = width == 1 ? 2 : width + 2;
    return (nd_seed_spec){spec.first + 1 - length, length, spec.quantity != NDICE_QUANTITY_PMF};
}

nd_cost nd_stream_seek_cost(bool *seeded, const nd_sum *sum, nd_stream_spec spec)
{
    const nd_cost running = {(double)spec.first * nd_stream_step_ns(sum, spec, 0, spec.first), 0};
    *seeded = false;
    if (sum->factors.count != 1 || spec.first <= nd_factor_width(sum->factors.items) + 2)
        return running;
    /* The closed form stops short of the last k, so it seeds one step earlier. */
    spec.first--;
    const nd_seed_spec seeds = nd_stream_seeds(sum, spec);
    nd_cost seeding = nd_closed_form_seeds_cost(sum, seeds);
    const double bits = nd_stream_bits(sum, spec);
    seeding.nanoseconds += (double)seeds.length * nd_tree_ns(nd_limbs_for(bits));
    seeding.bytes += ((double)seeds.length + ND_CONVERSION_PEAK) * nd_integer_bytes(bits);
    *seeded = seeding.nanoseconds < running.nanoseconds;
    return *seeded ? seeding : running;
}

nd_cost nd_stream_cost(const nd_sum *sum, nd_stream_spec spec)
{
    const nd_recurrence_size size = nd_recurrence_size_of(sum, spec.last);
    const double bits =
        nd_stream_bits(sum, spec) * (spec.radix == ND_DECIMAL ? ND_DECIMAL_GROWTH : 1);
    const double number_bytes = nd_integer_bytes(bits + size.multiplier_bits) + 104;
    const double tap_bytes = 3 * sizeof(nd_tap) + 2 * nd_table_bytes(1, size.multiplier_bits);
    const nd_cost running = {
        (double)(spec.last - spec.first + 1) * nd_stream_step_ns(sum, spec, spec.first, spec.last) +
            nd_tree_ns(nd_limbs_for(bits)),
        (size.numbers + ND_CONVERSION_PEAK) * number_bytes + (size.taps + 2) * tap_bytes};
    bool seeded = false;
    return nd_cost_plus(running, nd_stream_seek_cost(&seeded, sum, spec));
}
