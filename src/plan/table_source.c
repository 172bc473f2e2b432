/* Answers from the roll's finished table: that of anything but a sum, or that of a sum which has
 * been asked enough to repay building it. */
#include "plan/cyclic_residues.h"
#include "plan/source.h"
#include "plan/text_cost.h"

/* A sum's recurrence prints longer counts than this faster than they can be converted. */
static const double MAX_CONVERTED_BITS = 256;

bool nd_sum_may_read_table(const ndice_roll *roll, const ndice_query *query, const ndice_ctx *ctx)
{
    /* Shards must be cut alike whatever was asked before. */
    return ctx->method == NDICE_METHOD_AUTO && query->shard_count == 1 &&
           (query->is_event || roll->survey.sum.bits < MAX_CONVERTED_BITS ||
            !nd_query_shows_any(query, ND_PRINTS_COUNT));
}

static bool suits(const nd_job *job, ndice_ctx *ctx)
{
    const ndice_roll *roll = job->roll;
    return !roll->evaluation.is_sum ||
           (roll->table && nd_sum_may_read_table(roll, &job->query, ctx));
}

static bool is_ready(const nd_job *job, nd_need need)
{
    const ndice_roll *roll = job->roll;
    int64_t unknown_from = 0;
    return roll->table &&
           nd_evaluation_cut(&unknown_from, &roll->evaluation, &roll->table->dist, need);
}

static ndice_status prepare(nd_job *job, nd_need need, nd_progress *progress)
{
    ndice_roll *roll = job->roll;
    const bool is_asked_again = is_ready(job, need);
    if (!is_asked_again)
        ND_TRY(nd_evaluation_admit(&roll->evaluation, progress->ctx));
    ND_TRY(nd_roll_follow(&job->unknown_from, roll, need, progress));
    const ndice_dist *dist = &roll->table->dist;
    job->kept = roll->table;
    job->ends = (nd_event){nd_dist_lowest(dist), nd_dist_highest(dist)};
    job->total_bits = nd_log2(dist->total);
    if (job->query.columns == 0 || nd_query_shows_any(&job->query, ND_IS_REDUCED))
        ND_TRY(nd_table_find_primes(job->kept, progress));
    return is_asked_again && job->query.is_event ? nd_table_mark(job->kept, progress) : NDICE_OK;
}

/* A shard has an equal share of the rows. */
static nd_row_span rows_of_shard(const nd_job *job)
{
    const ndice_query *query = &job->query;
    const nd_row_span all =
        nd_table_span(job->kept, (nd_event){query->range.at_least, nd_job_last_outcome(job)});
    const nd_uint128 rows = all.end - all.first;
    return (nd_row_span){all.first + (size_t)(rows * (query->shard - 1) / query->shard_count),
                         all.first + (size_t)(rows * query->shard / query->shard_count)};
}

static ndice_status route(nd_job *job, ndice_ctx *ctx)
{
    const ndice_query *query = &job->query;
    if (ctx->method == NDICE_METHOD_ENCLOSE && !nd_query_allows_bounds(query, ctx))
        return nd_refuse_method(ctx);
    double rows = 1;
    if (!query->is_event) {
        const int64_t *outcomes = job->kept->dist.rows.outcomes;
        const nd_row_span span = rows_of_shard(job);
        job->rows = span.first < span.end ? (nd_event){outcomes[span.first], outcomes[span.end - 1]}
                                          : (nd_event){0, -1};
        rows = (double)(span.end - span.first + (nd_job_has_remainder(job) ? 1 : 0));
    }
    const nd_text_size size = {job->total_bits, job->total_bits, ND_BINARY};
    nd_cost cost = nd_text_cost(query, size, rows);
    /* The row's total, primes and count, and the reader's two sums. */
    cost.bytes += 5 * nd_integer_bytes(job->total_bits);
    job->row_ns = nd_row_text_cost(query, size).nanoseconds;
    job->thread_bytes = cost.bytes;
    job->plans_total = true;
    job->estimate = (ndice_estimate){.method = NDICE_METHOD_CONVOLVE,
                                     .cost = cost,
                                     .integer_bits = job->total_bits,
                                     .rows = rows,
                                     .output_bytes = rows * nd_row_text_bytes(query, size)};
    return NDICE_OK;
}

static ndice_status open_reader(nd_cursor *cursor, nd_progress *progress)
{
    (void)progress;
    cursor->state = nd_table_reader_new(nd_table_share(cursor->job->kept));
    return cursor->state ? NDICE_OK : NDICE_ERROR_MEMORY;
}

static void close_reader(nd_cursor *cursor)
{
    nd_table_reader_free(cursor->state);
}

static ndice_status peek(int64_t *outcome, nd_cursor *cursor, nd_progress *progress)
{
    (void)progress;
    *outcome = nd_table_next(cursor->state, cursor->left);
    return NDICE_OK;
}

static ndice_status read_count(nd_entry *entry, nd_cursor *cursor, nd_progress *progress)
{
    mpz_srcptr count = NULL;
    ND_TRY(nd_table_count(&count, cursor->state, nd_entry_event(entry, cursor->job), progress));
    entry->count = nd_limbs_of(count);
    entry->has_count = true;
    return NDICE_OK;
}

static ndice_status classify(ndice_row *row)
{
    mpz_t count;
    const bool is_certain =
        mpz_cmp(nd_limbs_view(count, &row->entry.count), row->job->kept->dist.total) == 0;
    row->certainty = is_certain ? ND_CERTAIN_EVENT : ND_UNCERTAIN;
    return NDICE_OK;
}

static ndice_status total(ndice_row *row)
{
    const ndice_dist *dist = &row->job->kept->dist;
    mpz_set(row->total, dist->total);
    mpz_set(row->primes, mpz_cmp_ui(dist->primes, 1) == 0 ? dist->total : dist->primes);
    return NDICE_OK;
}

const nd_source nd_table_source = {.suits = suits,
                                   .is_ready = is_ready,
                                   .prepare = prepare,
                                   .route = route,
                                   .open = open_reader,
                                   .close = close_reader,
                                   .peek = peek,
                                   .read = read_count,
                                   .classify = classify,
                                   .total = total};

static bool suits_cyclic(const nd_job *job, ndice_ctx *ctx)
{
    return job->query.modulus != 0 && nd_has_cyclic_residues(job->roll, ctx);
}

static ndice_status prepare_cyclic(nd_job *job, nd_need need, nd_progress *progress)
{
    (void)need;
    ND_TRY(nd_need_cyclic_residues(job->roll, job->query.modulus, progress));
    job->kept = job->roll->residues;
    const ndice_dist *dist = &job->kept->dist;
    job->ends = (nd_event){nd_dist_lowest(dist), nd_dist_highest(dist)};
    job->total_bits = nd_log2(dist->total);
    return NDICE_OK;
}

const nd_source nd_cyclic_source = {.suits = suits_cyclic,
                                    .prepare = prepare_cyclic,
                                    .route = route,
                                    .open = open_reader,
                                    .close = close_reader,
                                    .peek = peek,
                                    .read = read_count,
                                    .classify = classify,
                                    .total = total};
