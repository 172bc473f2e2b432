/* Remembers hulls, costs, tables and sums by vertex. */
#include "push/facts.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dist/operations/keep.h"
#include "dist/sum_table.h"

static const double VERTEX_BYTES = sizeof(nd_facts) + 2 * sizeof(nd_vertex);

static const double SMALL_TABLE_BYTES = 16 << 10;
static const double QUICK_TABLES_BYTES = 16 << 20;

static void hold(nd_push *push, double bytes)
{
    push->bytes += bytes;
    nd_hold_bytes(nd_push_progress(push), bytes);
}

nd_facts *nd_facts_of(nd_push *push, const nd_vertex *vertex)
{
    size_t known = push->fact_count;
    nd_facts **all = (nd_facts **)nd_grow((void *)push->facts, &push->fact_count,
                                          (size_t)vertex->index + 1, sizeof(nd_facts *));
    push->lacked_memory |= !all;
    if (!all)
        return NULL;
    push->facts = all;
    while (known < push->fact_count)
        all[known++] = NULL;
    if (!all[vertex->index]) {
        all[vertex->index] = nd_allocate(1, sizeof(nd_facts));
        push->lacked_memory |= !all[vertex->index];
        hold(push, VERTEX_BYTES);
    }
    return all[vertex->index];
}

static double table_bytes(const ndice_dist *table)
{
    return nd_table_bytes((double)table->rows.length, (double)nd_bit_length(table->total));
}

static void free_table(ndice_dist *table)
{
    if (table)
        nd_dist_clear(table);
    free(table);
}

static void free_survey(nd_survey *survey)
{
    if (survey)
        nd_survey_release(survey);
    free(survey);
}

void nd_push_release(nd_push *push)
{
    for (size_t i = 0; i < push->fact_count; i++) {
        nd_facts *facts = push->facts[i];
        if (!facts)
            continue;
        free_table(facts->table);
        free_survey(facts->survey);
        nd_series_clear(&facts->cumulants);
        nd_sampling_encloser_free(facts->encloser);
        free(facts);
    }
    for (size_t i = 0; i < push->die_count; i++) {
        nd_die_release(push->dice[i]);
        free(push->dice[i]);
    }
    free((void *)push->facts);
    free((void *)push->dice);
    *push = (nd_push){0};
}

nd_facts *nd_costs_of(nd_push *push, const nd_vertex *vertex)
{
    nd_facts *facts = nd_facts_of(push, vertex);
    if (facts && facts->rows == 0) {
        const nd_bound bound = nd_bound_of(vertex, push->evaluator);
        const nd_cost endless = {INFINITY, INFINITY};
        facts->has_operations = bound.has_operations;
        facts->rows = fmax(bound.rows, 1);
        facts->table_cost = bound.too_far ? endless : bound.cost;
        facts->terms_cost = bound.too_far ? endless : bound.terms_cost;
    }
    return facts;
}

static bool reaches(const ndice_dist *table, nd_int128 through)
{
    return table && (!table->is_open || nd_dist_highest(table) > through);
}

/* A table that fell short is at least doubled, so that a walk up its rows does not cost a table
 * for each. */
static nd_need need_for(const ndice_dist *shorter, nd_int128 through)
{
    if (shorter)
        through =
            ND_MAX(through, 2 * (nd_int128)nd_dist_highest(shorter) - nd_dist_lowest(shorter));
    return (nd_need){(int64_t)ND_MAX(ND_MIN(through, INT64_MAX), -ND_FARTHEST), NULL};
}

nd_cost nd_table_cost(nd_push *push, const nd_vertex *vertex, nd_int128 through)
{
    const nd_facts *facts = nd_costs_of(push, vertex);
    if (!facts || facts->has_no_table)
        return ND_IMPOSSIBLE;
    if (reaches(facts->table, through))
        return (nd_cost){0, 0};
    if (!vertex->has_endless)
        return facts->table_cost;
    if (nd_hull_of(push, vertex).falls || !nd_is_finite(through))
        return ND_IMPOSSIBLE;
    return nd_bound_for_need(vertex, need_for(facts->table, through), push->evaluator).cost;
}

bool nd_is_quick(const nd_push *push, nd_cost table)
{
    return table.nanoseconds < ND_QUICK_NS &&
           (table.bytes < SMALL_TABLE_BYTES || push->bytes < QUICK_TABLES_BYTES);
}

ndice_status nd_table_of(const ndice_dist **table, nd_push *push, const nd_vertex *vertex,
                         nd_int128 through)
{
    nd_facts *facts = nd_facts_of(push, vertex);
    if (!facts)
        return NDICE_ERROR_MEMORY;
    if (!reaches(facts->table, through)) {
        ndice_dist *found = malloc(sizeof *found);
        if (!found)
            return NDICE_ERROR_MEMORY;
        nd_dist_init(found);
        const nd_need need = vertex->has_endless ? need_for(facts->table, through) : ND_NEED_ALL;
        const ndice_status status = nd_find_table(found, vertex, need, push->evaluator);
        facts->has_no_table = status == NDICE_ERROR_NO_METHOD;
        if (status == NDICE_OK && facts->table)
            hold(push, -table_bytes(facts->table));
        free_table(status == NDICE_OK ? facts->table : found);
        ND_TRY(status);
        facts->table = found;
        hold(push, table_bytes(found));
    }
    *table = facts->table;
    return NDICE_OK;
}

const ndice_dist *nd_quick_table(nd_push *push, const nd_vertex *vertex)
{
    const ndice_dist *table = NULL;
    if (vertex->has_endless || !nd_is_closed(vertex) ||
        !nd_is_quick(push, nd_table_cost(push, vertex, ND_INFINITE)))
        return NULL;
    push->lacked_memory |= nd_table_of(&table, push, vertex, ND_INFINITE) == NDICE_ERROR_MEMORY;
    return table;
}

ndice_status nd_survey_of(const nd_survey **survey, nd_push *push, const nd_vertex *vertex)
{
    nd_facts *facts = nd_facts_of(push, vertex);
    if (!facts)
        return NDICE_ERROR_MEMORY;
    if (!facts->survey) {
        nd_survey *found = nd_allocate(1, sizeof *found);
        ndice_status status =
            found ? nd_find_sum(&found->sum, vertex, push->evaluator) : NDICE_ERROR_MEMORY;
        if (status == NDICE_OK) {
            nd_sum scale = {0};
            nd_sum_take_scale(&scale, &found->sum);
            nd_sum_release(&scale);
            status = nd_survey_complete(found);
        }
        if (status != NDICE_OK) {
            free_survey(found);
            return status;
        }
        facts->survey = found;
    }
    *survey = facts->survey;
    return NDICE_OK;
}

const nd_vertex *nd_add_die(nd_push *push, const nd_poly *table, size_t rows, uint32_t offset)
{
    const double bytes = nd_table_bytes((double)rows, (double)nd_bit_length(table->counts[0]));
    hold(push, bytes);
    nd_die **dice = (nd_die **)nd_grow((void *)push->dice, &push->die_capacity, push->die_count + 1,
                                       sizeof(nd_die *));
    if (!dice)
        return NULL;
    push->dice = dice;
    nd_die *die = nd_allocate(1, sizeof *die);
    if (!die)
        return NULL;
    dice[push->die_count++] = die;
    nd_poly first_rows = *table;
    first_rows.length = rows;
    if (nd_die_from_poly(die, &first_rows) != NDICE_OK)
        return NULL;
    return nd_graph_add(&push->evaluator->graph, &(nd_vertex){ND_DIE, offset, .die = {0, die}});
}

const nd_die *nd_faces_of(nd_faces_view *view, const nd_vertex *die)
{
    static const mp_limb_t one = 1;
    if (die->die.faces)
        return die->die.faces;
    view->run = (nd_run){.first = 1, .last = die->die.sides};
    mpz_roinit_n(view->run.weight, &one, 1);
    view->die = (nd_die){.runs = &view->run, .run_count = 1};
    return &view->die;
}

bool nd_dropped(uint64_t dropped[2], const nd_keep *steps, uint64_t dice)
{
    const nd_ranks ranks = nd_rank_pool(dice, steps);
    dropped[0] = ranks.drop_lowest;
    dropped[1] = ranks.drop_highest;
    return !ranks.too_many;
}

nd_window nd_rolls_again_on(nd_push *push, const nd_vertex *modifier)
{
    if (modifier->kind != ND_REROLL && modifier->explosion.on_highest)
        return nd_window_where(ND_AT_LEAST, nd_hull_of(push, modifier->operands[0]).high);
    const nd_condition condition =
        modifier->kind == ND_REROLL ? modifier->reroll.condition : modifier->explosion.condition;
    return nd_window_where(condition.relation, condition.value);
}
