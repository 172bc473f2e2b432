#include "poly/sliding_window.h"

#include <stdlib.h>

#include "base/memory.h"

mpz_t *nd_cells_new(size_t length)
{
    mpz_t *cells = nd_allocate(length, sizeof *cells);
    for (size_t k = 0; cells && k < length; k++)
        mpz_init(cells[k]);
    return cells;
}

void nd_cells_free(mpz_t *cells, size_t length)
{
    for (size_t k = 0; cells && k < length; k++)
        mpz_clear(cells[k]);
    free(cells);
}

static bool is_plain(const nd_die *die)
{
    return die->run_count == 1 && mpz_cmp_ui(die->runs->weight, 1) == 0;
}

double nd_slide_additions(const nd_die *die)
{
    if (is_plain(die))
        return fmin((double)nd_die_face_count(die) - 1, 2);
    return fmin((double)nd_die_face_count(die), 2 * (double)die->run_count + 1);
}

/* Cell k of the product with the die, or if `differenced` with (1 - t^step) times the die. */
static void gather(mpz_t out, mpz_t *cells, size_t k, const nd_factor *factor, bool differenced)
{
    const uint64_t step = factor->step;
    mpz_set_ui(out, 0);
    for (size_t i = 0; i < factor->die.run_count; i++) {
        const nd_run *run = &factor->die.runs[i];
        const uint64_t start = step * (uint64_t)run->first;
        const uint64_t end = step * ((uint64_t)run->last + 1);
        for (uint64_t lag = start; lag <= k && lag < (differenced ? start + 1 : end); lag += step)
            mpz_addmul(out, cells[k - lag], run->weight);
        if (differenced && end <= k)
            mpz_submul(out, cells[k - end], run->weight);
    }
}

void nd_slide_die(mpz_t *cells, size_t length, const nd_factor *factor, mpz_t scratch)
{
    const nd_die *die = &factor->die;
    const uint64_t step = factor->step;
    const uint64_t faces = nd_die_face_count(die);
    bool differenced = faces > 2;
    if (is_plain(die)) {
        const uint64_t lag = differenced ? step * faces : step;
        for (size_t k = length; faces > 1 && k-- > lag;)
            (differenced ? mpz_sub : mpz_add)(cells[k], cells[k], cells[k - lag]);
        const uint64_t shift = step * (uint64_t)die->runs->first;
        for (size_t k = length; shift > 0 && k-- > shift;)
            mpz_swap(cells[k], cells[k - shift]);
        for (size_t k = 0; k < ND_MIN(shift, length); k++)
            mpz_set_ui(cells[k], 0);
    } else {
        differenced = faces > 2 * die->run_count + 1;
        for (size_t k = length; k-- > 0;) {
            gather(scratch, cells, k, factor, differenced);
            mpz_set(cells[k], scratch);
        }
    }
    for (size_t k = step; differenced && k < length; k++)
        mpz_add(cells[k], cells[k], cells[k - step]);
}

/* The cells hold the table so far up to `known`. Beyond that it is a mirror image, or 0. */
typedef struct {
    mpz_t *cells;
    uint64_t degree;
    uint64_t known;
} partial_table;

static void extend_to(partial_table *table, uint64_t last)
{
    for (uint64_t k = table->known + 1; k <= ND_MIN(last, table->degree); k++)
        mpz_set(table->cells[k], table->cells[table->degree - k]);
    table->known = last;
}

static double cell_ns(const nd_factor *factor, double bits)
{
    double weight_limbs = 0;
    for (size_t i = 0; i < factor->die.run_count; i++)
        weight_limbs +=
            (double)mpz_size(factor->die.runs[i].weight) / (double)factor->die.run_count;
    /* A weighted cell is gathered and copied back, at twice the cost for each term. */
    return (is_plain(&factor->die) ? 1 : 2) * nd_slide_additions(&factor->die) *
           nd_product_ns(nd_limbs_for(bits), weight_limbs);
}

static ndice_status add_dice(partial_table *table, const nd_sum *sum, uint64_t last, mpz_t scratch,
                             nd_progress *progress)
{
    bool symmetric = true;
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        symmetric = symmetric && nd_die_is_symmetric(&factor->die);
        for (uint64_t copy = 0; copy < factor->copies; copy++) {
            const uint64_t degree = table->degree + nd_factor_width(factor);
            extend_to(table, ND_MIN(symmetric ? degree / 2 : degree, last));
            nd_slide_die(table->cells, table->known + 1, factor, scratch);
            table->degree = degree;
            const double bits = (double)nd_bit_length(table->cells[table->known / 2]);
            ND_TRY(nd_progress_add(progress, (double)table->known * cell_ns(factor, bits)));
        }
    }
    extend_to(table, last);
    return NDICE_OK;
}

ndice_status nd_sliding_window(nd_poly *out, const nd_sum *sum, uint64_t last,
                               nd_progress *progress)
{
    partial_table table = {.cells = nd_cells_new(last + 1)};
    if (!table.cells)
        return NDICE_ERROR_MEMORY;
    mpz_t scratch;
    mpz_init(scratch);
    nd_sum_scale(table.cells[0], sum);
    ndice_status status = add_dice(&table, sum, last, scratch, progress);
    for (uint64_t k = 0; status == NDICE_OK && k <= last; k++)
        status = nd_poly_append(out, (int64_t)k, table.cells[k]);
    mpz_clear(scratch);
    nd_cells_free(table.cells, last + 1);
    return status;
}

nd_cost nd_sliding_window_cost(const nd_sum *sum, uint64_t last)
{
    const double most_bits = nd_sum_bits_up_to(sum, last);
    const double share = nd_sum_is_symmetric(sum) ? 0.5 : 1;
    const double cells = (double)last + 1;
    double nanoseconds = cells * ND_ROW_NS;
    double degree = 0;
    double bits = 0;
    for (size_t i = 0; i < sum->factors.count; i++) {
        /* Cells and bits both grow along a factor, so its mean die is the one at about 0.58. */
        const nd_sum part = nd_sum_part(sum, i, 1);
        const double mean_cells = fmin(share * (degree + 0.58 * (double)part.degree), cells);
        const double mean_bits = fmin(bits + 0.58 * part.bits, most_bits);
        nanoseconds += (double)part.factors.items->copies * mean_cells *
                       cell_ns(part.factors.items, mean_bits);
        degree += (double)part.degree;
        bits += part.bits;
    }
    return (nd_cost){nanoseconds, nd_table_bytes(cells, most_bits) + cells * 2 * ND_ROW_BYTES};
}
