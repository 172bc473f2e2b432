/* Orders the table of several results, and refuses the questions that need one. */
#include "plan/joint.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "plan/row.h"
#include "poly/tuning.h"

typedef struct {
    const int64_t *results;
    size_t width;
    mpz_t count; /* moved out of the table, and back */
} joint_row;

static int compare_rows(const void *left, const void *right)
{
    const joint_row *a = left;
    const joint_row *b = right;
    for (size_t i = 0; i < a->width; i++)
        if (a->results[i] != b->results[i])
            return a->results[i] < b->results[i] ? -1 : 1;
    return 0;
}

static void sort_rows(nd_table *table, joint_row *sorted, const nd_evaluation *evaluation)
{
    nd_poly *rows = &table->dist.rows;
    const size_t width = evaluation->width;
    bool is_sorted = true;
    for (size_t i = 0; i < rows->length; i++) {
        sorted[i] = (joint_row){
            nd_tuple_values(&evaluation->evaluator.tuples, rows->outcomes[i]),
            width,
            {*rows->counts[i]},
        };
        is_sorted = is_sorted && (i == 0 || compare_rows(&sorted[i - 1], &sorted[i]) < 0);
    }
    if (!is_sorted)
        qsort(sorted, rows->length, sizeof *sorted, compare_rows);
    for (size_t i = 0; i < rows->length; i++) {
        rows->outcomes[i] = (int64_t)i;
        *rows->counts[i] = *sorted[i].count;
        memcpy(table->results + i * width, sorted[i].results, width * sizeof *table->results);
    }
}

ndice_status nd_table_order_results(nd_table *table, const nd_evaluation *evaluation,
                                    nd_progress *progress)
{
    const size_t length = table->dist.rows.length;
    const nd_cost cost = nd_ordering_cost((double)length, evaluation->width);
    ND_TRY(nd_admit_step(progress, nd_cost_plus(cost, (nd_cost){0, nd_dist_bytes(&table->dist)})));
    table->result_count = length * evaluation->width;
    table->results = nd_allocate(table->result_count, sizeof *table->results);
    joint_row *sorted = table->results ? nd_allocate(length, sizeof *sorted) : NULL;
    if (!sorted)
        return NDICE_ERROR_MEMORY;
    sort_rows(table, sorted, evaluation);
    free(sorted);
    return nd_progress_add(progress, cost.nanoseconds);
}

/* qsort may take a copy of its rows. */
nd_cost nd_ordering_cost(double rows, size_t width)
{
    return (nd_cost){rows * log2(rows + 1) * ND_TALLY_NS / 2,
                     rows * (double)(2 * sizeof(joint_row) + width * sizeof(int64_t))};
}

ndice_status nd_require_one_outcome(const ndice_roll *roll, const char *use, ndice_ctx *ctx)
{
    const size_t width = ndice_roll_width(roll);
    return width == 1
               ? NDICE_OK
               : ND_FAIL(ctx, NDICE_ERROR_INPUT, "this roll has %zu results, and %s", width, use);
}

ndice_status nd_check_joint_query(const ndice_roll *roll, const ndice_query *query, ndice_ctx *ctx)
{
    if (query->is_event)
        return nd_require_one_outcome(roll,
                                      "an event is about one number; write it as a condition, as "
                                      "in let(a=d6, b=d6, a==6 and b>=3)",
                                      ctx);
    if (query->range.at_least > INT64_MIN || query->range.at_most < INT64_MAX)
        return nd_require_one_outcome(roll, "a window of rows is a range of one number", ctx);
    if (query->quantity != NDICE_QUANTITY_PMF)
        return nd_require_one_outcome(
            roll, "a cumulative quantity needs one number to compare; only pmf does not", ctx);
    return NDICE_OK;
}

size_t ndice_roll_width(const ndice_roll *roll)
{
    return roll->evaluation.width;
}

const int64_t *ndice_row_outcomes(const ndice_row *row, size_t *width)
{
    *width = ndice_roll_width(row->job->roll);
    return *width == 1 ? &row->entry.outcome
                       : row->job->kept->results + (size_t)row->entry.outcome * *width;
}
