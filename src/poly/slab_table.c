#include "poly/slab_table.h"

#include <string.h>

#include "base/memory.h"

/* Room for every row at the longest. The pages that stay untouched cost no memory. */
static double slab_limbs(const nd_sum *sum, uint64_t last, double rows)
{
    return rows * nd_limbs_for(nd_sum_bits_up_to(sum, last));
}

static ndice_status fill(nd_poly *out, nd_stream *stream, uint64_t last, nd_progress *progress)
{
    mp_limb_t *next = out->slab;
    for (uint64_t k = 0; k <= last; k++) {
        ND_TRY(nd_stream_advance(stream, k, progress));
        const nd_limbs *count = nd_stream_count(stream);
        if (count->size == 0)
            continue;
        memcpy(next, count->limbs, count->size * sizeof *next);
        out->outcomes[out->length] = (int64_t)k;
        mpz_roinit_n(out->counts[out->length++], next, (mp_size_t)count->size);
        next += count->size;
    }
    return NDICE_OK;
}

ndice_status nd_slab_table(nd_poly *out, const nd_sum *sum, uint64_t last, double rows,
                           nd_progress *progress)
{
    ND_TRY(nd_poly_reserve(out, (size_t)rows));
    out->slab = nd_allocate_limbs((size_t)slab_limbs(sum, last, rows));
    if (!out->slab)
        return NDICE_ERROR_MEMORY;
    nd_stream *stream = NULL;
    ND_TRY(nd_stream_new(&stream, sum, (nd_stream_spec){.last = last}));
    const ndice_status status = fill(out, stream, last, progress);
    nd_stream_free(stream);
    return status;
}

nd_cost nd_slab_table_cost(const nd_sum *sum, uint64_t last, double rows)
{
    return nd_cost_plus(
        nd_stream_cost(sum, (nd_stream_spec){.last = last}),
        (nd_cost){rows * ND_CALL_NS, 8 * slab_limbs(sum, last, rows) + rows * ND_ROW_BYTES});
}
