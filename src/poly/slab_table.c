#include "poly/slab_table.h"

#include <string.h>

#include "base/memory.h"
#include "base/workers.h"

enum {
    MAX_STRETCHES = 64
};

/* Storing a limb, with its share of a fresh page. */
static const double STORE_NS_PER_LIMB = 0.45;

/* Threads that promise less spend their gain on contending for fresh pages. */
static const double MIN_SPEED_UP = 1.4;

/* The slab has room for every row at this length. The pages that stay untouched cost no memory. */
static double row_limbs(const nd_sum *sum, uint64_t last)
{
    return nd_limbs_for(nd_sum_bits_up_to(sum, last));
}

/* Stretch i is the k from starts[i] up to starts[i + 1]. Several need a row for every k. */
typedef struct {
    nd_poly *table;
    const nd_sum *sum;
    size_t row_limbs;
    uint64_t starts[MAX_STRETCHES + 1];
    size_t ends[MAX_STRETCHES]; /* the row after each one's last */
} layout;

static ndice_status fill(layout *slab, size_t stretch, nd_stream *stream, nd_progress *progress)
{
    nd_poly *table = slab->table;
    size_t row = slab->starts[stretch];
    mp_limb_t *next = table->slab + row * slab->row_limbs;
    for (uint64_t k = slab->starts[stretch]; k < slab->starts[stretch + 1]; k++) {
        ND_TRY(nd_stream_advance(stream, k, progress));
        const nd_limbs *count = nd_stream_count(stream);
        if (count->size == 0)
            continue;
        memcpy(next, count->limbs, count->size * sizeof *next);
        table->outcomes[row] = (int64_t)k;
        mpz_roinit_n(table->counts[row++], next, (mp_size_t)count->size);
        next += count->size;
        ND_TRY(nd_progress_add(progress, (double)count->size * STORE_NS_PER_LIMB));
    }
    slab->ends[stretch] = row;
    return NDICE_OK;
}

static ndice_status fill_task(size_t stretch, void *data, nd_progress *progress)
{
    layout *slab = data;
    const nd_stream_spec spec = {.first = slab->starts[stretch],
                                 .last = slab->starts[stretch + 1] - 1};
    nd_stream *stream = NULL;
    ND_TRY(nd_stream_new(&stream, slab->sum, spec, progress));
    const ndice_status status = fill(slab, stretch, stream, progress);
    nd_stream_free(stream);
    return status;
}

static nd_cost stretch_cost(const nd_sum *sum, uint64_t first, uint64_t last, double rows)
{
    nd_cost cost = nd_stream_cost(sum, (nd_stream_spec){.first = first, .last = last});
    cost.nanoseconds +=
        rows * (ND_CALL_NS + STORE_NS_PER_LIMB * nd_sum_mean_limbs(sum, first, last));
    return cost;
}

/* Gives each stretch the rows that it can do in the time. True if they reach the last. */
static bool cut(layout *slab, size_t stretches, uint64_t last, double nanoseconds)
{
    for (size_t i = 0; i < stretches; i++) {
        const uint64_t first = slab->starts[i];
        uint64_t end = first;
        for (uint64_t step = last / 2 + 1; step > last / 256; step /= 2) {
            const uint64_t trial = ND_MIN(end + step, last + 1);
            if (trial > first &&
                stretch_cost(slab->sum, first, trial - 1, (double)(trial - first)).nanoseconds <=
                    nanoseconds)
                end = trial;
        }
        slab->starts[i + 1] = end;
    }
    return slab->starts[stretches] + last / 64 >= last;
}

/* Returns the number of stretches, cut so that the slowest ends as soon as may be. */
static size_t divide(layout *slab, uint64_t last, double rows, const nd_progress *progress)
{
    const nd_cost alone = stretch_cost(slab->sum, 0, last, rows);
    size_t stretches = ND_MIN(progress->threads, MAX_STRETCHES);
    /* Each thread has its own stream, and these must stay a small part of the slab's memory. */
    if (rows <= (double)last || stretches < 2 ||
        8 * (double)stretches * alone.bytes > rows * 8 * (double)slab->row_limbs)
        stretches = 1;
    double enough = alone.nanoseconds;
    for (int halvings = 1; stretches > 1 && halvings <= 7; halvings++)
        if (cut(slab, stretches, last, enough - ldexp(alone.nanoseconds, -halvings)))
            enough -= ldexp(alone.nanoseconds, -halvings);
    if (MIN_SPEED_UP * enough > alone.nanoseconds)
        stretches = 1;
    if (stretches > 1)
        cut(slab, stretches, last, enough);
    while (stretches > 1 && (slab->starts[stretches - 1] > last ||
                             slab->starts[stretches - 1] == slab->starts[stretches - 2]))
        stretches--;
    slab->starts[stretches] = last + 1;
    return stretches;
}

ndice_status nd_slab_table(nd_poly *out, const nd_sum *sum, uint64_t last, double rows,
                           nd_progress *progress)
{
    layout slab = {.table = out, .sum = sum, .row_limbs = (size_t)row_limbs(sum, last)};
    /* With room for a mirrored half, so that the rows are never moved. */
    ND_TRY(nd_poly_reserve(out, (size_t)rows * (last == sum->degree / 2 ? 2 : 1)));
    out->slab = nd_allocate_limbs((size_t)rows * slab.row_limbs);
    if (!out->slab)
        return NDICE_ERROR_MEMORY;
    const size_t stretches = divide(&slab, last, rows, progress);
    ND_TRY(nd_for_each(stretches, fill_task, &slab, progress));
    /* Close the gaps that outcomes of count 0 left between the stretches. */
    for (size_t i = 0; i < stretches; i++) {
        const size_t length = slab.ends[i] - slab.starts[i];
        memmove(out->outcomes + out->length, out->outcomes + slab.starts[i],
                length * sizeof(int64_t));
        memmove(out->counts + out->length, out->counts + slab.starts[i], length * sizeof(mpz_t));
        out->length += length;
    }
    return NDICE_OK;
}

nd_cost nd_slab_table_cost(const nd_sum *sum, uint64_t last, double rows)
{
    nd_cost cost = stretch_cost(sum, 0, last, rows);
    cost.bytes += rows * (9 * row_limbs(sum, last) + 2 * ND_ROW_BYTES);
    return cost;
}
