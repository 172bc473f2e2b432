/* Adds the branches over a common denominator, which grows as it must. */
#include "dist/mixture.h"

#include "dist/admission.h"
#include "dist/survival.h"
#include "poly/tuning.h"

void nd_mixture_init(nd_mixture *mixture, nd_evaluator *evaluator)
{
    *mixture = (nd_mixture){.evaluator = evaluator, .unknown_from = INT64_MAX};
    mpz_init_set_ui(mixture->denominator, 1);
    mpz_inits(mixture->factor, mixture->lost, NULL);
}

static double tally_bytes(double rows, double bits)
{
    return nd_table_bytes(rows + ND_PRODUCT_PEAK, bits) + rows * ND_TALLY_ROW_BYTES;
}

static double row_ns(double limbs, double other_limbs)
{
    return ND_TALLY_NS + nd_product_ns(limbs, other_limbs);
}

/* A little ahead of need, since a large step is admitted by asking the system. */
static ndice_status reserve(nd_mixture *mix, double rows, double bits)
{
    if (tally_bytes(rows, bits) <= mix->bytes)
        return NDICE_OK;
    const double more = ceil(tally_bytes(rows + rows / 64, bits)) - mix->bytes;
    ND_TRY(nd_admit_work((nd_cost){0, more}, mix->evaluator));
    mix->bytes += more;
    mix->evaluator->bytes += more;
    return NDICE_OK;
}

/* Adds each count times weight / total. The remainder is found in the end, by subtraction. */
static ndice_status add_table(nd_mixture *mix, const ndice_dist *branch, const mpz_t weight,
                              const mpz_t total)
{
    nd_evaluator *evaluator = mix->evaluator;
    const nd_poly *rows = &mix->tally.rows;
    mpz_gcd(mix->factor, mix->denominator, total);
    mpz_divexact(mix->factor, total, mix->factor);
    mpz_mul(mix->lost, mix->lost, mix->factor);
    mpz_mul(mix->denominator, mix->denominator, mix->factor);
    mix->weight_bits = fmax(mix->weight_bits, (double)nd_bit_length(weight));
    const double bits = (double)nd_bit_length(mix->denominator) + mix->weight_bits;
    const double limbs = nd_limbs_for(bits);
    ND_TRY(nd_admit_integer(bits, evaluator->progress->ctx));
    mix->unknown_from = ND_MIN(mix->unknown_from, nd_dist_unknown_from(branch));
    const size_t exact_rows = nd_poly_find(&branch->rows, mix->unknown_from);
    const size_t most_rows = rows->length + exact_rows;
    ND_TRY(reserve(mix, (double)most_rows, bits));

    const double rescale_ns = nd_product_ns(limbs, (double)mpz_size(mix->factor));
    for (size_t row = 0; mpz_cmp_ui(mix->factor, 1) != 0 && row < rows->length; row++) {
        mpz_mul(rows->counts[row], rows->counts[row], mix->factor);
        ND_TRY(nd_count_work(rescale_ns, evaluator));
    }
    mpz_divexact(mix->factor, mix->denominator, total);
    mpz_mul(mix->factor, mix->factor, weight);
    const double add_ns = row_ns((double)mpz_size(branch->total), (double)mpz_size(mix->factor));
    for (size_t row = 0; row < exact_rows; row++) {
        nd_tally_add_product(&mix->tally, branch->rows.outcomes[row], branch->rows.counts[row],
                             mix->factor);
        ND_TRY(nd_progress_add(evaluator->progress, add_ns));
    }
    return nd_count_work(0, evaluator);
}

static ndice_status add_survivors(nd_mixture *mix, const ndice_dist *branch, const mpz_t weight,
                                  const mpq_t survival)
{
    mpz_t share;
    mpz_t total;
    mpz_inits(share, total, NULL);
    mpz_mul(share, weight, mpq_numref(survival));
    mpz_mul(total, branch->total, mpq_denref(survival));
    const ndice_status status = add_table(mix, branch, share, total);
    mpz_sub(share, mpq_denref(survival), mpq_numref(survival));
    mpz_mul(share, share, weight);
    mpz_divexact(total, mix->denominator, mpq_denref(survival));
    mpz_addmul(mix->lost, share, total);
    mpz_clears(share, total, NULL);
    return status;
}

ndice_status nd_mixture_add(nd_mixture *mixture, const nd_vertex *branch, const mpz_t weight)
{
    if (mpz_sgn(weight) == 0)
        return NDICE_OK;
    const ndice_dist *table = NULL;
    mpq_srcptr survival = NULL;
    ND_TRY(nd_evaluate_branch(&table, &survival, branch, mixture->evaluator));
    const ndice_status status = survival ? add_survivors(mixture, table, weight, survival)
                                         : add_table(mixture, table, weight, table->total);
    nd_give_back(table, mixture->evaluator);
    return status;
}

static ndice_status keep_survivors(mpz_t total, const mpz_t lost, nd_evaluator *evaluator)
{
    if (mpz_cmp(lost, total) == 0)
        return nd_throw_out(evaluator);
    mpq_t survival;
    mpq_init(survival);
    mpq_set_den(survival, total);
    mpz_sub(total, total, lost);
    mpq_set_num(survival, total);
    mpq_canonicalize(survival);
    const ndice_status status = nd_multiply_survival(evaluator->survival, survival, 1, evaluator);
    mpq_clear(survival);
    return status;
}

ndice_status nd_mixture_finish(ndice_dist *out, nd_mixture *mixture, const mpz_t total,
                               ndice_status status)
{
    mpz_mul(out->total, mixture->denominator, total);
    if (status == NDICE_OK && mpz_sgn(mixture->lost) != 0)
        status = keep_survivors(out->total, mixture->lost, mixture->evaluator);
    mpz_clears(mixture->denominator, mixture->factor, mixture->lost, NULL);
    mixture->evaluator->bytes -= mixture->bytes;
    if (status != NDICE_OK) {
        nd_tally_release(&mixture->tally);
        return status;
    }
    ND_TRY(nd_tally_finish(&out->rows, &mixture->tally));
    ND_TRY(nd_dist_fold(out, mixture->unknown_from));
    return nd_dist_normalise(out, mixture->evaluator->progress);
}

nd_bound nd_bound_mixture(const nd_bound *selector, const nd_bound *branch, double branches,
                          const nd_estimator *estimator)
{
    nd_bound result = {.range = branch->range,
                       .is_partial = branch->is_partial,
                       .is_unbounded = branch->is_unbounded,
                       .rows = branches * branch->rows,
                       .bits = selector->bits + branch->bits};
    const double limbs = nd_limbs_for(result.bits / 2);
    const double adding = result.rows * row_ns(limbs, limbs / 2) + branches * ND_VISIT_NS;
    nd_bound_cap_rows(&result);
    nd_bound_include(&result, selector);
    result.held_bytes += tally_bytes(result.rows, result.bits);
    nd_bound_include(&result, branch);
    result.tail = branch->tail;
    return nd_bound_finish(result, (nd_cost){adding + result.rows * ND_ROW_NS, 0}, estimator);
}
