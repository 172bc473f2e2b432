/* Writing all the rows, on any number of threads.
 *
 * A thread takes a block of rows from the cursor, renders it, and hands the text to the sink. Gates
 * keep the first and last steps in order, so the threads overlap in rendering, and each renders the
 * counts that are still in its own cache.
 */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/workers.h"
#include "plan/rows.h"

enum {
    /* With its counts, a block stays in a second-level cache. */
    BLOCK_BYTES = 256 << 10,
    /* With threads, each block also moves the stream's counts to another core. */
    SHARED_BLOCK_BYTES = 1 << 20
};

/* A block is also cut short at this much work, so that slow rows appear and are shared out. */
static const double BLOCK_NS = 1e7;

typedef struct {
    ndice_rows *rows;
    ndice_render_fn render;
    ndice_sink_fn sink;
    void *data;
    size_t block_rows;
    atomic_uint_fast64_t next_ticket;
    atomic_bool failed;
    nd_gate reading;
    nd_gate writing;
} writer;

typedef struct {
    nd_entry *entries;
    size_t count;
    mp_limb_t *limbs; /* the entries' counts, copied */
    size_t limb_capacity;
    ndice_buffer text;
} block;

static ndice_status render_entry(const writer *shared, block *own, ndice_row *row, nd_entry entry)
{
    ND_TRY(nd_row_load(row, entry));
    return shared->render(&own->text, row, shared->data);
}

static ndice_status deliver(const writer *shared, block *own, ndice_ctx *ctx)
{
    const bool taken =
        own->text.length == 0 || shared->sink(own->text.text, own->text.length, shared->data);
    ndice_buffer_clear(&own->text);
    return taken ? NDICE_OK : ND_FAIL(ctx, NDICE_ERROR_CANCELLED, "the sink stopped");
}

/* One thread renders each count where the cursor holds it. */
static ndice_status write_alone(const writer *shared, block *own)
{
    ndice_rows *rows = shared->rows;
    for (bool found = true; found;) {
        for (size_t i = 0; found && i < shared->block_rows; i++) {
            nd_entry entry;
            ND_TRY(nd_cursor_next(&entry, &found, &rows->cursor, rows->progress));
            if (found)
                ND_TRY(render_entry(shared, own, &rows->row, entry));
        }
        ND_TRY(deliver(shared, own, rows->progress->ctx));
    }
    return NDICE_OK;
}

/* The copies lie one after another, each padded. They get their addresses once all are there. */
static ndice_status read_block(const writer *shared, block *own, nd_progress *progress)
{
    size_t used = 0;
    for (own->count = 0; own->count < shared->block_rows; own->count++) {
        nd_entry *entry = &own->entries[own->count];
        bool found = false;
        ND_TRY(nd_cursor_next(entry, &found, &shared->rows->cursor, progress));
        if (!found)
            break;
        if (!entry->has_count)
            continue;
        const size_t size = entry->count.size;
        const size_t padded = nd_limbs_padded(size);
        mp_limb_t *limbs = nd_grow(own->limbs, &own->limb_capacity, used + padded, sizeof *limbs);
        if (!limbs)
            return NDICE_ERROR_MEMORY;
        own->limbs = limbs;
        memcpy(limbs + used, entry->count.limbs, size * sizeof *limbs);
        memset(limbs + used + size, 0, (padded - size) * sizeof *limbs);
        used += padded;
    }
    return NDICE_OK;
}

static ndice_status render_block(const writer *shared, block *own, ndice_row *row)
{
    size_t used = 0;
    for (size_t i = 0; i < own->count; i++) {
        nd_entry entry = own->entries[i];
        if (entry.has_count) {
            entry.count.limbs = own->limbs + used;
            used += nd_limbs_padded(entry.count.size);
        }
        ND_TRY(render_entry(shared, own, row, entry));
    }
    return NDICE_OK;
}

/* A ticket goes through both gates whatever happens, or those behind it would wait for ever. The
 * blocks before a failure are still written, as they would be by one thread. */
static ndice_status write_blocks(writer *shared, block *own, ndice_row *row, nd_progress *progress)
{
    ndice_status status = NDICE_OK;
    do {
        const uint64_t ticket = shared->next_ticket++;
        nd_gate_enter(&shared->reading, ticket);
        own->count = 0;
        if (!shared->failed)
            status = read_block(shared, own, progress);
        if (status != NDICE_OK) {
            nd_cursor_stop(&shared->rows->cursor);
            shared->rows->cursor.has_remainder_row = false;
        }
        nd_gate_leave(&shared->reading);
        if (status == NDICE_OK)
            status = render_block(shared, own, row);
        nd_gate_enter(&shared->writing, ticket);
        if (status == NDICE_OK && !shared->failed)
            status = deliver(shared, own, progress->ctx);
        if (status != NDICE_OK)
            shared->failed = true;
        nd_gate_leave(&shared->writing);
    } while (status == NDICE_OK && own->count == shared->block_rows);
    return status;
}

static ndice_status write_task(size_t index, void *data, nd_progress *progress)
{
    (void)index;
    writer *shared = data;
    block own = {.entries = nd_allocate(shared->block_rows, sizeof(nd_entry))};
    if (!own.entries)
        return NDICE_ERROR_MEMORY;
    ndice_row row;
    nd_row_init(&row, &shared->rows->job, progress);
    row.copies = shared->rows->job.threads;
    const ndice_status status = write_blocks(shared, &own, &row, progress);
    nd_row_clear(&row);
    free(own.entries);
    free(own.limbs);
    nd_buffer_release(&own.text);
    return status;
}

static size_t rows_in_block(const nd_job *job)
{
    const ndice_estimate *estimate = &job->estimate;
    const double row_bytes = fmax(estimate->output_bytes / fmax(estimate->rows, 1),
                                  job->works_row_by_row ? 64 : 64 + estimate->integer_bits / 8);
    const double row_ns =
        job->works_row_by_row ? estimate->cost.nanoseconds / fmax(estimate->rows, 1) : job->row_ns;
    const double bytes = job->threads > 1 ? SHARED_BLOCK_BYTES : BLOCK_BYTES;
    return (size_t)fmax(fmin(bytes / row_bytes, BLOCK_NS / (row_ns + 1)), 1);
}

/* A stream's steps take turns, so threads beyond those that keep up with it would only wait. */
static size_t useful_threads(const nd_job *job)
{
    const ndice_estimate *estimate = &job->estimate;
    const double rendering = estimate->rows * job->row_ns;
    const double stepping = fmax(estimate->cost.nanoseconds - rendering, 1);
    const double useful = job->route == ND_ROUTE_STREAM ? 2 + rendering / stepping : estimate->rows;
    return (size_t)fmin(job->threads, useful);
}

ndice_status ndice_rows_write(ndice_rows *rows, ndice_render_fn render, ndice_sink_fn sink,
                              void *data)
{
    ND_TRY(rows->failure);
    writer shared = {rows,
                     render,
                     sink,
                     data,
                     rows_in_block(&rows->job),
                     0,
                     false,
                     ND_GATE_INITIALIZER,
                     ND_GATE_INITIALIZER};
    const size_t threads = useful_threads(&rows->job);
    block own = {0};
    const ndice_status status = threads > 1
                                    ? nd_for_each(threads, write_task, &shared, rows->progress)
                                    : write_alone(&shared, &own);
    nd_buffer_release(&own.text);
    nd_gate_destroy(&shared.reading);
    nd_gate_destroy(&shared.writing);
    rows->failure = nd_explain(status, rows->progress->ctx);
    return rows->failure;
}
