/* Sums and explosions modulo t^m - 1. */
#include "poly/cyclic.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "poly/multiply.h"
#include "poly/residues/residues.h"

/* The squarings before the last add up to as much again, and so do the products by the base. */
static const double PRODUCTS_PER_POWER = 3;

static double row_ns(const mpz_t count)
{
    return ND_ROW_NS + ND_TALLY_NS + ND_ADD_NS_PER_LIMB * (double)mpz_size(count);
}

static ndice_status finish(nd_poly *out, nd_tally *tally, ndice_status status)
{
    nd_poly rows = {0};
    if (status == NDICE_OK)
        status = nd_tally_finish(&rows, tally);
    nd_tally_release(tally);
    nd_poly_replace(out, &rows);
    return status;
}

ndice_status nd_cyclic_fold(nd_poly *poly, int64_t m, nd_progress *progress)
{
    nd_tally tally = {0};
    ndice_status status = NDICE_OK;
    for (size_t row = 0; status == NDICE_OK && row < poly->length; row++) {
        mpz_ptr count = nd_tally_at(&tally, (int64_t)nd_floor_modulo(poly->outcomes[row], m));
        if (count)
            mpz_add(count, count, poly->counts[row]);
        status = nd_progress_add(progress, row_ns(poly->counts[row]));
    }
    return finish(poly, &tally, status);
}

/* The factor may be the product. */
static ndice_status multiply_by(nd_poly *product, const nd_poly *factor, nd_cyclic_ring ring,
                                nd_progress *progress)
{
    assert(ring.m >= 1);
    nd_poly wide = {0};
    const ndice_status status = nd_multiply(&wide, product, factor, progress);
    nd_poly_replace(product, &wide);
    ND_TRY(status == NDICE_OK ? nd_cyclic_fold(product, ring.m, progress) : status);
    for (size_t row = 0; ring.modulus != 0 && row < product->length; row++)
        if (mpz_fdiv_r_ui(product->counts[row], product->counts[row], ring.modulus) == 0)
            mpz_set_ui(product->counts[row], ring.modulus);
    return NDICE_OK;
}

/* What one step of the die's faces adds, modulo m. */
static uint64_t step_of(const nd_factor *factor, const nd_sum *sum, int64_t m)
{
    return (uint64_t)((nd_uint128)factor->step * sum->stride % (uint64_t)m);
}

/* The faces of a run repeat their remainders with this period. */
static uint64_t period_of(uint64_t step, int64_t m)
{
    return (uint64_t)m / nd_gcd(step, (uint64_t)m);
}

static ndice_status fold_die(nd_poly *out, const nd_die *die, uint64_t step, int64_t m,
                             nd_progress *progress)
{
    const uint64_t period = period_of(step, m);
    nd_tally tally = {0};
    ndice_status status = NDICE_OK;
    for (const nd_run *run = die->runs; run < die->runs + die->run_count; run++) {
        const uint64_t faces = nd_distance(run->first, run->last) + 1;
        for (uint64_t i = 0; status == NDICE_OK && i < ND_MIN(faces, period); i++) {
            const nd_uint128 face = (uint64_t)run->first + i;
            mpz_ptr count = nd_tally_at(&tally, (int64_t)(face * step % (uint64_t)m));
            if (count)
                mpz_addmul_ui(count, run->weight, faces / period + (i < faces % period));
            status = nd_progress_add(progress, row_ns(run->weight));
        }
    }
    return finish(out, &tally, status);
}

static ndice_status like_dice(nd_poly *out, const nd_factor *factor, uint64_t step,
                              nd_cyclic_ring ring, nd_progress *progress)
{
    nd_poly die = {0};
    ndice_status status = fold_die(out, &factor->die, step, ring.m, progress);
    if (status == NDICE_OK && factor->copies > 1)
        status = fold_die(&die, &factor->die, step, ring.m, progress);
    for (int bit = 62 - __builtin_clzl(factor->copies); status == NDICE_OK && bit >= 0; bit--) {
        status = multiply_by(out, out, ring, progress);
        if (status == NDICE_OK && (factor->copies >> bit & 1) != 0)
            status = multiply_by(out, &die, ring, progress);
    }
    nd_poly_release(&die);
    return status;
}

/* A balanced product of one or more factors. */
static ndice_status multiply_factors(nd_poly *out, const nd_sum *sum, size_t first, size_t count,
                                     nd_cyclic_ring ring, nd_progress *progress)
{
    const nd_factor *factor = &sum->factors.items[first];
    if (count == 1)
        return like_dice(out, factor, step_of(factor, sum, ring.m), ring, progress);
    nd_poly others = {0};
    ndice_status status = multiply_factors(out, sum, first, count / 2, ring, progress);
    if (status == NDICE_OK)
        status =
            multiply_factors(&others, sum, first + count / 2, count - count / 2, ring, progress);
    if (status == NDICE_OK)
        status = multiply_by(out, &others, ring, progress);
    nd_poly_release(&others);
    return status;
}

ndice_status nd_cyclic_sum(nd_poly *out, const nd_sum *sum, nd_cyclic_ring ring,
                           nd_progress *progress)
{
    nd_poly start = {0};
    mpz_t scale;
    mpz_init(scale);
    if (ring.modulus == 0)
        nd_sum_scale(scale, sum);
    else
        mpz_set_ui(scale,
                   ring.modulus + nd_total_residue(&(nd_sum){.scale = sum->scale}, ring.modulus));
    ndice_status status =
        nd_poly_append(&start, (int64_t)nd_floor_modulo(sum->offset, ring.m), scale);
    if (sum->factors.count == 0)
        nd_poly_replace(out, &start);
    else if (status == NDICE_OK)
        status = multiply_factors(out, sum, 0, sum->factors.count, ring, progress);
    if (status == NDICE_OK && start.length > 0)
        status = multiply_by(out, &start, ring, progress);
    nd_poly_release(&start);
    mpz_clear(scale);
    return status;
}

nd_cyclic_size nd_cyclic_size_of(const nd_sum *sum, int64_t m)
{
    const double period = (double)period_of(sum->stride, m);
    nd_cyclic_size size = {.result = {fmin(period, nd_sum_row_bound(sum)), (double)m, sum->bits},
                           .kinds = (double)sum->factors.count};
    size.result.rows = fmin(size.result.rows, (double)sum->degree + 1);
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        size.dice += (double)factor->copies;
        size.faces +=
            fmin((double)nd_die_face_count(&factor->die), period * (double)factor->die.run_count);
    }
    return size;
}

/* A product of so many rows, and its folded copy. */
static nd_cost folding_cost(double rows, nd_extent folded)
{
    return (nd_cost){rows * (ND_ROW_NS + ND_TALLY_NS + nd_limbs_for(folded.bits)),
                     nd_table_bytes(rows + folded.rows, folded.bits) +
                         folded.rows * ND_TALLY_ROW_BYTES};
}

nd_cost nd_cyclic_sum_cost(nd_cyclic_size size)
{
    const nd_extent whole = size.result;
    const nd_extent half = {whole.rows, whole.span, whole.bits / 2};
    const double wide_rows = size.dice > 1 ? 2 * whole.rows : whole.rows;
    nd_cost cost = nd_cost_plus(folding_cost(wide_rows, whole), nd_total_cost(whole.bits));
    if (size.dice > 1) {
        const double levels = log2(fmax(size.kinds, 1));
        cost = nd_cost_plus(cost, nd_multiply_cost(half, half, wide_rows));
        cost.nanoseconds *= PRODUCTS_PER_POWER + levels;
        cost.nanoseconds +=
            (size.kinds + 2 * log2(size.dice)) * (ND_VISIT_NS + wide_rows * ND_ROW_NS);
        cost.bytes +=
            nd_table_bytes(whole.rows, whole.bits) + levels * nd_table_bytes(whole.rows, 0);
    }
    cost.nanoseconds += size.faces * (ND_ROW_NS + ND_TALLY_NS);
    return cost;
}

int64_t nd_cyclic_period(const nd_poly *exploding, int64_t m)
{
    return (int64_t)period_of(nd_gcd((uint64_t)exploding->outcomes[0], nd_poly_stride(exploding)),
                              m);
}

static double inverse_step_ns(double exploding_faces, double period, double total_bits)
{
    return (exploding_faces > 1 ? period : 1) * (exploding_faces + 1) *
           nd_product_ns(nd_limbs_for(period * total_bits / 2), nd_limbs_for(total_bits));
}

/* For one face a of weight w, the inverse of T - w t^a is in proportion to the sum over j below the
 * period of T^(period-1-j) w^j t^(aj). */
static ndice_status geometric_series(mpz_t *terms, const nd_poly *exploding, const mpz_t total,
                                     int64_t m, nd_progress *progress)
{
    const int64_t period = nd_cyclic_period(exploding, m);
    const int64_t shift = (int64_t)((nd_int128)exploding->outcomes[0] * period / m);
    const double step_ns = inverse_step_ns(1, (double)period, nd_log2(total));
    mpz_pow_ui(terms[0], total, (uint64_t)period - 1);
    for (int64_t at = 0, next = shift; next != 0; at = next, next = (next + shift) % period) {
        mpz_divexact(terms[next], terms[at], total);
        mpz_mul(terms[next], terms[next], exploding->counts[0]);
        ND_TRY(nd_progress_add(progress, step_ns));
    }
    return NDICE_OK;
}

/* The Faddeev-LeVerrier recurrence for the adjugate of A = total - exploding, as a polynomial in
 * t^(m / period). There the trace of X is the period times X[0], so from B = 1 each step k is
 * B <- AB - period (AB)[0] / k. The last B has a constant AB, and its terms all have one sign. */
static ndice_status find_adjugate(mpz_t *adjugate, mpz_t *product, const nd_poly *exploding,
                                  const mpz_t total, int64_t m, nd_progress *progress)
{
    const int64_t period = nd_cyclic_period(exploding, m);
    const double step_ns =
        inverse_step_ns((double)exploding->length, (double)period, nd_log2(total));
    mpz_set_ui(adjugate[0], 1);
    for (int64_t k = 1; k < period; k++) {
        for (int64_t i = 0; i < period; i++)
            mpz_mul(product[i], adjugate[i], total);
        for (size_t row = 0; row < exploding->length; row++) {
            const int64_t shift = (int64_t)((nd_int128)exploding->outcomes[row] * period / m);
            for (int64_t i = 0; i < period; i++)
                mpz_submul(product[(i + shift) % period], adjugate[i], exploding->counts[row]);
        }
        for (int64_t i = 0; i < period; i++)
            mpz_swap(adjugate[i], product[i]);
        mpz_mul_si(adjugate[0], adjugate[0], k - period);
        mpz_divexact_ui(adjugate[0], adjugate[0], (uint64_t)k);
        ND_TRY(nd_progress_add(progress, step_ns));
    }
    return NDICE_OK;
}

ndice_status nd_cyclic_explosion(nd_poly *out, const nd_poly *stopping, const nd_poly *exploding,
                                 const mpz_t total, int64_t m, nd_progress *progress)
{
    const int64_t period = nd_cyclic_period(exploding, m);
    mpz_t *terms = nd_allocate(2 * (size_t)period, sizeof *terms);
    if (!terms)
        return NDICE_ERROR_MEMORY;
    for (int64_t i = 0; i < 2 * period; i++)
        mpz_init(terms[i]);
    ndice_status status = exploding->length == 1
                              ? geometric_series(terms, exploding, total, m, progress)
                              : find_adjugate(terms, terms + period, exploding, total, m, progress);
    for (int64_t i = 0; status == NDICE_OK && i < period; i++) {
        mpz_abs(terms[i], terms[i]);
        status = nd_poly_append(out, i * (m / period), terms[i]);
    }
    for (int64_t i = 0; i < 2 * period; i++)
        mpz_clear(terms[i]);
    free(terms);
    return status == NDICE_OK ? multiply_by(out, stopping, (nd_cyclic_ring){.m = m}, progress)
                              : status;
}

/* No coefficient of the recurrence passes the sum of the magnitudes in (1 + A)^period. */
nd_cost nd_cyclic_explosion_cost(nd_extent stopping, double exploding_faces, double period)
{
    const double bits = period * (stopping.bits + 2);
    const nd_extent die = {fmin(period * stopping.rows, stopping.span), stopping.span, bits};
    const nd_cost inverse = {period * inverse_step_ns(exploding_faces, period, stopping.bits),
                             nd_table_bytes(2 * period, bits)};
    const nd_cost product =
        nd_multiply_cost((nd_extent){period, stopping.span, bits}, stopping, 2 * die.rows);
    return nd_cost_plus(nd_cost_plus(inverse, product), folding_cost(2 * die.rows, die));
}
