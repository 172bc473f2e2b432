/* Several independent results. An outcome is the id of a tuple in the evaluator, so a table of
 * them passes through a mixture like any other. */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/operation.h"

enum {
    SMALL_WIDTH = 8 /* that needs no allocation */
};

static nd_cost step_cost(double rows, double bits, size_t width)
{
    nd_cost cost = nd_sweep_cost(rows, bits);
    cost.nanoseconds = cost.nanoseconds * (double)(width - 1) + rows * ND_TALLY_NS;
    cost.bytes += rows * ND_TALLY_ROW_BYTES + nd_tuples_bytes(rows, width);
    return cost;
}

static nd_bound tuple_bound(const nd_vertex *vertex, nd_estimator *estimator)
{
    nd_bound result = {.range = nd_range_between(0, ND_MOST_TUPLE_ID), .rows = 1};
    double tuples = 1;
    for (size_t i = 0; i < vertex->operand_count; i++) {
        const nd_bound part = nd_bound_table(vertex->operands[i], estimator);
        result.rows = fmin(result.rows * part.rows, (double)ND_MOST_TUPLE_ID);
        result.bits += part.bits;
        tuples *= part.is_partial || part.too_far ? INFINITY : nd_range_span(part.range) + 1;
        nd_bound_include(&result, &part);
    }
    estimator->tuples += tuples;
    const nd_cost step = step_cost(result.rows, result.bits, vertex->operand_count);
    return nd_bound_finish(result, vertex->has_dice ? step : (nd_cost){0, 0}, estimator);
}

ndice_status nd_tuple_id(int64_t *id, const int64_t *values, size_t width, nd_evaluator *evaluator)
{
    const size_t count = evaluator->tuples.count;
    ND_TRY(nd_tuples_intern(id, &evaluator->tuples, values, width));
    if (evaluator->tuples.count > count)
        evaluator->bytes += nd_tuples_bytes(1, width);
    return NDICE_OK;
}

static ndice_status tuple_value(int64_t *id, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const size_t width = vertex->operand_count;
    int64_t small[SMALL_WIDTH] = {0};
    int64_t *values = width <= SMALL_WIDTH ? small : nd_allocate(width, sizeof *values);
    ndice_status status = values ? NDICE_OK : NDICE_ERROR_MEMORY;
    for (size_t i = 0; status == NDICE_OK && i < width; i++)
        status = nd_fixed_value(&values[i], vertex->operands[i], evaluator);
    if (status == NDICE_OK)
        status = nd_tuple_id(id, values, width, evaluator);
    if (values != small)
        free(values);
    return status;
}

typedef struct {
    const ndice_dist *table;
    size_t row;
} column;

/* Moves on to the next choice of rows, like an odometer. False after the last. */
static bool advance(column *columns, size_t width)
{
    for (size_t i = width; i-- > 0; columns[i].row = 0)
        if (++columns[i].row < columns[i].table->rows.length)
            return true;
    return false;
}

static ndice_status combine(ndice_dist *out, column *columns, int64_t *values, size_t width,
                            nd_evaluator *evaluator)
{
    double rows = 1;
    double bits = 0;
    for (size_t i = 0; i < width; i++) {
        rows = fmin(rows * (double)columns[i].table->rows.length, (double)ND_MOST_TUPLE_ID);
        bits += nd_log2(columns[i].table->total);
    }
    const nd_cost cost = step_cost(rows, bits, width);
    ND_TRY(nd_admit_integer(bits, evaluator->progress->ctx));
    ND_TRY(nd_admit_work(cost, evaluator));
    for (size_t i = 0; i < width; i++)
        mpz_mul(out->total, out->total, columns[i].table->total);
    nd_tally tally = {0};
    ndice_status status = NDICE_OK;
    do {
        for (size_t i = 0; i < width; i++)
            values[i] = columns[i].table->rows.outcomes[columns[i].row];
        int64_t id = 0;
        status = nd_tuple_id(&id, values, width, evaluator);
        mpz_ptr count = nd_tally_at(&tally, id);
        if (status != NDICE_OK || !count)
            break;
        mpz_set_ui(count, 1);
        for (size_t i = 0; i < width; i++)
            mpz_mul(count, count, columns[i].table->rows.counts[columns[i].row]);
        status = nd_progress_add(evaluator->progress, cost.nanoseconds / rows);
    } while (status == NDICE_OK && advance(columns, width));
    return nd_dist_from_tally(out, &tally, INT64_MAX, status);
}

static ndice_status evaluate_tuple(ndice_dist *out, const nd_vertex *vertex,
                                   nd_evaluator *evaluator)
{
    const size_t width = vertex->operand_count;
    column *columns = nd_allocate(width, sizeof *columns);
    int64_t *values = nd_allocate(width, sizeof *values);
    ndice_status status = columns && values ? NDICE_OK : NDICE_ERROR_MEMORY;
    for (size_t i = 0; status == NDICE_OK && i < width; i++)
        status = nd_evaluate_closed(&columns[i].table, vertex->operands[i],
                                    "an endless roll among several results", evaluator);
    if (status == NDICE_OK)
        status = combine(out, columns, values, width, evaluator);
    for (size_t i = 0; columns && i < width; i++)
        nd_give_back(columns[i].table, evaluator);
    free(columns);
    free(values);
    return status;
}

const nd_operation nd_tuple = {
    .bound = tuple_bound, .evaluate = evaluate_tuple, .value = tuple_value};
