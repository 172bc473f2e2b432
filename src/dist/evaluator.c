/* Hands each vertex to its operation, unless its table is remembered. */
#include "dist/evaluator.h"

#include <stdlib.h>

#include "dist/operation.h"
#include "dist/pools/replay.h"
#include "dist/survival.h"
#include "poly/check.h"

void nd_evaluator_release(nd_evaluator *evaluator)
{
    (void)nd_memo_release(&evaluator->memo);
    nd_tuples_release(&evaluator->tuples);
    (void)nd_walks_release(evaluator->walks);
    nd_loops_release(&evaluator->loops);
    nd_graph_release(&evaluator->graph);
}

nd_binding nd_bind(nd_evaluator *evaluator, nd_binding binding)
{
    const size_t slot = binding.slot;
    nd_bindings *bindings = &evaluator->bindings;
    const nd_binding former = {slot, bindings->values[slot], nd_names_have(&bindings->open, slot),
                               nd_names_have(&evaluator->varying, slot)};
    bindings->values[slot] = binding.value;
    nd_names_set(&bindings->open, slot, binding.is_open);
    nd_names_set(&evaluator->varying, slot, binding.is_varying);
    return former;
}

static ndice_status value_from_table(int64_t *value, const nd_vertex *vertex,
                                     nd_evaluator *evaluator)
{
    const ndice_dist *table = NULL;
    ND_TRY(nd_evaluate(&table, vertex, evaluator));
    const bool is_open = table->is_open;
    *value = nd_dist_lowest(table);
    nd_give_back(table, evaluator);
    return is_open ? ND_FAIL_ENDLESS(evaluator, vertex, "dice that depend on an endless roll")
                   : NDICE_OK;
}

ndice_status nd_fixed_value(int64_t *value, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const nd_operation *operation = nd_operation_of(vertex);
    if (!operation->value || !nd_is_known(vertex, evaluator))
        return value_from_table(value, vertex, evaluator);
    ND_TRY(nd_count_work(ND_VALUE_NS, evaluator));
    return operation->value(value, vertex, evaluator);
}

/* Each operation finds its total apart from its counts, so they must agree. */
static ndice_status check_total(const ndice_dist *dist, ndice_ctx *ctx)
{
    uint64_t residue = 0;
    for (size_t row = 0; row < dist->rows.length; row++)
        residue = nd_residue_add(residue, nd_residue(dist->rows.counts[row]));
    return nd_check_residues(residue, nd_residue(dist->total), ctx);
}

static ndice_status work_out(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    const nd_operation *operation = nd_operation_of(vertex);
    ndice_ctx *ctx = evaluator->progress->ctx;
    ND_TRY(nd_count_work(ND_VISIT_NS, evaluator));
    if (operation->value && nd_is_known(vertex, evaluator)) {
        int64_t value = 0;
        ND_TRY(operation->value(&value, vertex, evaluator));
        return nd_dist_set_constant(out, value);
    }
    const nd_names varying = evaluator->varying;
    evaluator->varying = vertex->free_names;
    const ndice_status status = operation->evaluate(out, vertex, evaluator);
    evaluator->varying = varying;
    ND_TRY(status);
    nd_measure(vertex, out, evaluator);
    return nd_settings(ctx)->check ? check_total(out, ctx) : NDICE_OK;
}

/* It is asked for again if it stands twice in the text, or if a name that it ignores changes. */
static bool is_worth_remembering(const nd_vertex *vertex, const nd_evaluator *evaluator)
{
    return vertex->has_dice &&
           (vertex->is_shared || !nd_names_include(&vertex->free_names, &evaluator->varying));
}

/* A later attempt or question may ask for any part, so one that took long for its size is kept. */
static bool is_dear(const nd_vertex *vertex, double nanoseconds, double bytes,
                    const nd_evaluator *evaluator)
{
    return nd_may_be_dear(vertex, &evaluator->graph) && nanoseconds >= ND_DEAR_NS_PER_BYTE * bytes;
}

static ndice_status work_out_with_survival(nd_shared_table *out, const nd_vertex *vertex,
                                           nd_evaluator *evaluator)
{
    out->has_survival = true;
    mpq_init(out->survival);
    mpq_set_ui(out->survival, 1, 1);
    mpq_ptr outer = evaluator->survival;
    evaluator->survival = out->survival;
    const ndice_status status = work_out(&out->dist, vertex, evaluator);
    evaluator->survival = outer;
    if (!evaluator->is_thrown_out) {
        out->bytes = 2 * ceil(nd_integer_bytes(nd_log2(mpq_denref(out->survival))));
        return status;
    }
    evaluator->is_thrown_out = false;
    mpq_set_ui(out->survival, 0, 1);
    nd_dist_clear(&out->dist);
    nd_dist_init(&out->dist);
    return NDICE_OK;
}

static ndice_status borrow(const ndice_dist **table, const nd_vertex *vertex,
                           nd_evaluator *evaluator)
{
    *table = NULL;
    nd_memo *memo = &evaluator->memo;
    const int64_t reach = nd_reach(evaluator);
    nd_shared_table *shared = nd_memo_find(memo, vertex, &evaluator->bindings, reach);
    if (shared) {
        ND_TRY(nd_count_work(ND_VALUE_NS, evaluator));
        shared->holders++;
        *table = &shared->dist;
        return NDICE_OK;
    }
    shared = malloc(sizeof *shared);
    if (!shared)
        return NDICE_ERROR_MEMORY;
    *shared = (nd_shared_table){.holders = 1};
    nd_dist_init(&shared->dist);
    const double started_at = nd_work_done(evaluator->progress);
    ndice_status status = vertex->has_given ? work_out_with_survival(shared, vertex, evaluator)
                                            : work_out(&shared->dist, vertex, evaluator);
    shared->bytes += status == NDICE_OK ? nd_dist_bytes(&shared->dist) + ND_MEMO_ENTRY_BYTES : 0;
    evaluator->bytes += shared->bytes;
    const double spent = nd_work_done(evaluator->progress) - started_at;
    if (status == NDICE_OK && (is_worth_remembering(vertex, evaluator) ||
                               is_dear(vertex, spent, shared->bytes, evaluator)))
        status =
            nd_memo_store(memo, vertex, &evaluator->bindings, reach, shared, &evaluator->bytes);
    if (status == NDICE_OK)
        *table = &shared->dist;
    else
        evaluator->bytes -= nd_shared_table_drop(shared);
    return status;
}

/* A table on loan is the first member of a shared one. */
static nd_shared_table *owner_of(const ndice_dist *table)
{
    const union {
        const ndice_dist *loan;
        nd_shared_table *owner;
    } same = {table};
    return same.owner;
}

void nd_give_back(const ndice_dist *table, nd_evaluator *evaluator)
{
    if (table)
        evaluator->bytes -= nd_shared_table_drop(owner_of(table));
}

ndice_status nd_evaluate_branch(const ndice_dist **table, mpq_srcptr *survival,
                                const nd_vertex *vertex, nd_evaluator *evaluator)
{
    ND_TRY(borrow(table, vertex, evaluator));
    *survival = vertex->has_given ? owner_of(*table)->survival : NULL;
    return NDICE_OK;
}

ndice_status nd_evaluate_rolls(const ndice_dist **table, const nd_vertex *vertex, uint64_t rolls,
                               nd_evaluator *evaluator)
{
    mpq_srcptr survival = NULL;
    ND_TRY(nd_evaluate_branch(table, &survival, vertex, evaluator));
    if (!survival)
        return NDICE_OK;
    const ndice_status status =
        mpq_sgn(survival) == 0
            ? nd_throw_out(evaluator)
            : nd_multiply_survival(evaluator->survival, survival, rolls, evaluator);
    if (status != NDICE_OK) {
        nd_give_back(*table, evaluator);
        *table = NULL;
    }
    return status;
}

ndice_status nd_evaluate(const ndice_dist **table, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    return nd_evaluate_rolls(table, vertex, 1, evaluator);
}

ndice_status nd_evaluate_own(ndice_dist *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    return nd_evaluate_die(out, vertex, 1, evaluator);
}

ndice_status nd_evaluate_die(ndice_dist *out, const nd_vertex *vertex, uint64_t rolls,
                             nd_evaluator *evaluator)
{
    const ndice_dist *table = NULL;
    ND_TRY(nd_evaluate_rolls(&table, vertex, rolls, evaluator));
    nd_shared_table *shared = owner_of(table);
    ndice_status status = NDICE_OK;
    if (shared->holders > 1)
        status = nd_admit_work((nd_cost){0, nd_dist_copy_bytes(table)}, evaluator);
    if (status == NDICE_OK && shared->holders > 1)
        status = nd_dist_copy(out, table, 0, (nd_multiplier){.magnitude = 1});
    else if (status == NDICE_OK)
        nd_dist_swap(out, &shared->dist);
    nd_give_back(table, evaluator);
    return status;
}
