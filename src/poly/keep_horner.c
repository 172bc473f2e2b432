/* The highest k of n like dice. Condition on v, the k-th highest value, and on the number j < k of
 * dice above it. With G the polynomial of a die's excess over v,
 *
 *     f = sum over v of t^(kv) * sum over j < k of C(n, j) F(n - j) G^j,
 *
 * where F(r) is the ways that r dice show v or less, with at most d = n - k of them less. For w the
 * weight of v and L the weight below it, F(d) = (w + L)^d and
 *
 *     F(r) = (w + L) F(r - 1) - C(r - 1, d) L^(d+1) w^(r-1-d).
 *
 * Horner's rule multiplies by G with the sliding window. The lowest k are the highest of the
 * mirrored die.
 */
#include "poly/keep.h"

#include "poly/sliding_window.h"

typedef struct {
    uint64_t n;
    uint64_t k;
    nd_die die;    /* faces from 0, in strides */
    size_t length; /* of the result */
    mpz_t *result;
    mpz_t *cells;
    mpz_t below;   /* L */
    mpz_t through; /* w + L */
    mpz_t ways;    /* F */
    mpz_t excess;  /* the term that F loses next */
    mpz_t choices; /* C(n, j) */
    mpz_t scratch;
} horner;

/* The die's faces above v, less v. */
static bool set_excess(nd_die *out, const nd_die *die, int64_t v)
{
    bool whole = true;
    for (size_t i = 0; whole && i < die->run_count; i++)
        if (die->runs[i].last > v)
            whole = nd_die_add(out, ND_MAX(die->runs[i].first - v, 1), die->runs[i].last - v,
                               die->runs[i].weight);
    return whole;
}

static ndice_status add_threshold(horner *h, const nd_factor *excess, int64_t v, const mpz_t weight,
                                  nd_progress *progress)
{
    const uint64_t d = h->n - h->k;
    const size_t width = (size_t)(nd_die_highest(&h->die) - v);
    mpz_add(h->through, h->below, weight);
    mpz_pow_ui(h->ways, h->through, d);
    mpz_pow_ui(h->excess, h->below, d + 1);
    mpz_bin_uiui(h->choices, h->n, h->k);
    const double limbs = (double)mpz_size(h->ways);
    ND_TRY(nd_progress_add(progress, nd_product_ns(limbs, limbs)));
    size_t length = 1;
    for (uint64_t j = h->k; j-- > 0;) {
        const uint64_t r = h->n - j;
        mpz_mul(h->ways, h->ways, h->through);
        mpz_sub(h->ways, h->ways, h->excess);
        mpz_mul_ui(h->excess, h->excess, r);
        mpz_divexact_ui(h->excess, h->excess, r - d);
        mpz_mul(h->excess, h->excess, weight);
        mpz_mul_ui(h->choices, h->choices, j + 1);
        mpz_divexact_ui(h->choices, h->choices, r);
        if (j + 1 < h->k && width > 0) {
            length = ND_MIN(length + width, h->length - h->k * (uint64_t)v);
            nd_slide_die(h->cells, length, excess, h->scratch);
        }
        mpz_mul(h->cells[0], h->choices, h->ways);
        ND_TRY(nd_progress_add(progress,
                               2 * (double)length * nd_product_ns((double)mpz_size(h->ways), 1)));
    }
    for (size_t i = 0; i < length; i++) {
        mpz_ptr count = h->result[h->k * (uint64_t)v + i];
        mpz_add(count, count, h->cells[i]);
        mpz_set_ui(h->cells[i], 0);
    }
    mpz_set(h->below, h->through);
    return NDICE_OK;
}

static ndice_status add_thresholds(horner *h, nd_progress *progress)
{
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < h->die.run_count; i++) {
        const nd_run *run = &h->die.runs[i];
        for (int64_t v = run->first;
             status == NDICE_OK && v <= run->last && h->k * (uint64_t)v < h->length; v++) {
            nd_factor excess = {.step = 1};
            status = h->k == 1 || set_excess(&excess.die, &h->die, v)
                         ? add_threshold(h, &excess, v, run->weight, progress)
                         : NDICE_ERROR_MEMORY;
            nd_die_release(&excess.die);
        }
    }
    return status;
}

ndice_status nd_keep_horner(nd_poly *out, const nd_pool *pool, nd_progress *progress)
{
    const nd_poly *faces = pool->groups->die;
    const bool lowest = pool->drop_highest > 0;
    const uint64_t stride = ND_MAX(nd_poly_stride(faces), 1);
    const uint64_t width =
        nd_distance(faces->outcomes[0], faces->outcomes[faces->length - 1]) / stride;
    horner h = {.n = pool->dice, .k = nd_pool_kept(pool)};
    const size_t length =
        1 + (lowest || pool->wanted_span == 0 ? h.k * width
                                              : ND_MIN(h.k * width, pool->wanted_span / stride));
    h.length = length;
    h.result = nd_cells_new(length);
    h.cells = nd_cells_new(length);
    bool whole = h.result && h.cells;
    for (size_t i = 0; whole && i < faces->length; i++) {
        const size_t row = lowest ? faces->length - 1 - i : i;
        const uint64_t face = nd_distance(faces->outcomes[0], faces->outcomes[row]) / stride;
        const int64_t from_end = (int64_t)(lowest ? width - face : face);
        whole = nd_die_add(&h.die, from_end, from_end, faces->counts[row]);
    }
    mpz_inits(h.below, h.through, h.ways, h.excess, h.choices, h.scratch, NULL);
    ndice_status status = whole ? add_thresholds(&h, progress) : NDICE_ERROR_MEMORY;
    for (size_t i = 0; status == NDICE_OK && i < length; i++)
        status = nd_poly_append(out, (int64_t)i, h.result[lowest ? length - 1 - i : i]);
    nd_poly_place(out, (int64_t)h.k * faces->outcomes[0], stride);
    mpz_clears(h.below, h.through, h.ways, h.excess, h.choices, h.scratch, NULL);
    nd_cells_free(h.result, length);
    nd_cells_free(h.cells, length);
    nd_die_release(&h.die);
    return status;
}

nd_cost nd_keep_horner_cost(nd_pool_size size)
{
    if (size.groups > 1 || size.counts_matches || (size.drop_highest > 0 && size.drop_lowest > 0))
        return ND_IMPOSSIBLE;
    const double k = size.dice - size.drop_highest - size.drop_lowest;
    const double limbs = nd_limbs_for(0.8 * size.result.bits);
    /* A die whose total is its number of faces is fair, and one run. */
    const bool is_fair = exp2(size.die.bits) < size.die.rows + 0.5 && size.die.rows > size.die.span;
    const double additions = is_fair ? 2 : size.die.rows / 2;
    const bool is_cut = size.is_cut && size.drop_highest == 0;
    const double thresholds = is_cut ? size.die.rows / k + 1 : size.die.rows;
    const double cells = size.die.span * (is_cut ? 2 : k) * (k - 1) / 4;
    const double length = (is_cut ? 1 : k) * size.die.span + 1;
    return (nd_cost){
        thresholds * (cells * additions * nd_product_ns(limbs, nd_limbs_for(size.die.bits)) +
                      k * nd_product_ns(limbs, nd_limbs_for(k * log2(size.dice))) +
                      2 * nd_product_ns(limbs, limbs)) +
            length * ND_ROW_NS,
        2 * nd_table_bytes(length + ND_PRODUCT_PEAK, size.result.bits)};
}
