#include "poly/explosion.h"

#include "poly/multiply.h"
#include "poly/tally.h"

static ndice_status raise_level(nd_poly *power, const nd_explosion *explosion,
                                nd_progress *progress)
{
    nd_poly next = {0};
    const ndice_status status = nd_multiply_pairs(&next, power, explosion->exploding, progress);
    nd_poly_truncate(&next, nd_poly_find(&next, explosion->end));
    nd_poly_replace(power, &next);
    return status;
}

ndice_status nd_explosion_series(nd_poly *series, nd_poly *last_power,
                                 const nd_explosion *explosion, nd_progress *progress)
{
    nd_poly power = {0};
    nd_tally tally = {0};
    mpz_t coefficient;
    mpz_init_set_ui(coefficient, 1);
    ndice_status status = nd_poly_append(&power, 0, coefficient);
    mpz_pow_ui(coefficient, explosion->total, explosion->levels > 0 ? explosion->levels - 1 : 0);
    for (uint64_t j = 0; status == NDICE_OK && j < explosion->levels; j++) {
        if (j > 0) {
            mpz_mul_ui(coefficient, coefficient, explosion->dice + j - 1);
            mpz_divexact_ui(coefficient, coefficient, j);
            mpz_divexact(coefficient, coefficient, explosion->total);
        }
        for (size_t row = 0; row < power.length; row++)
            nd_tally_add_product(&tally, power.outcomes[row], power.counts[row], coefficient);
        status = raise_level(&power, explosion, progress);
    }
    mpz_clear(coefficient);
    if (last_power)
        nd_poly_replace(last_power, &power);
    nd_poly_release(&power);
    const ndice_status finished = nd_tally_finish(series, &tally);
    return status != NDICE_OK ? status : finished;
}

nd_cost nd_explosion_cost(double exploding_faces, double levels, double rows, double bits)
{
    const double limbs = nd_limbs_for(bits);
    const double power_rows = exploding_faces > 1 ? rows / 4 + 1 : 1;
    const double row_ns = 4 * ND_ROW_NS + exploding_faces * (ND_TALLY_NS + limbs) +
                          nd_product_ns(limbs, exploding_faces > 1 ? limbs / 4 : 1);
    const double series_rows = exploding_faces > 1 ? 2 * rows : levels;
    return (nd_cost){levels * power_rows * row_ns,
                     nd_table_bytes(series_rows + ND_PRODUCT_PEAK, bits) +
                         series_rows * ND_TALLY_ROW_BYTES};
}
