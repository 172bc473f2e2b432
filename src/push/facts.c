/* Remembers hulls, costs, tables and sums by vertex. */
#include "push/facts.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dist/operations/keep.h"
#include "dist/sum_table.h"

static const double VERTEX_BYTES = sizeof(nd_facts) + 2 * sizeof(nd_vertex);

static const double SMALL_TABLE_BYTES = 16 << 10;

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

double nd_index_count(nd_push *push, const nd_vertex *indexed)
{
    return (double)(nd_hull_of(push, indexed->operands[1]).high -
                    nd_hull_of(push, indexed->operands[0]).low + 1);
}

static double vertices_with_name(const nd_vertex *vertex, size_t slot)
{
    if (!nd_names_have(&vertex->free_names, slot))
        return 0;
    double count = 1;
    for (size_t i = 0; i < vertex->operand_count; i++)
        count += vertices_with_name(vertex->operands[i], slot);
    return count;
}

ndice_status nd_admit_expansion(nd_push *push, const nd_vertex *vertex)
{
    nd_facts *facts = nd_facts_of(push, vertex);
    if (!facts || facts->is_expanded || !nd_is_indexed(vertex))
        return facts ? NDICE_OK : NDICE_ERROR_MEMORY;
    const double vertices =
        nd_index_count(push, vertex) * vertices_with_name(vertex->operands[2], vertex->slot);
    ND_TRY(nd_admit_step(nd_push_progress(push), (nd_cost){0, fmax(vertices, 0) * VERTEX_BYTES}));
    facts->is_expanded = true;
    return NDICE_OK;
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
        nd_poly_release(&facts->running);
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
        facts->table_bytes = nd_table_bytes(bound.rows, bound.bits);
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
    return (nd_need){.exact_through = (int64_t)ND_MAX(ND_MIN(through, INT64_MAX), -ND_FARTHEST)};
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

/* A boundless loop may still have a table as far as some outcome. */
void nd_note_no_table(nd_push *push, const nd_vertex *vertex)
{
    nd_facts *facts = push->evaluator->loops.boundless ? NULL : nd_facts_of(push, vertex);
    if (facts)
        facts->has_no_table = true;
}

bool nd_is_quick(const nd_push *push, nd_cost table)
{
    return table.nanoseconds < ND_QUICK_NS &&
           (table.bytes < SMALL_TABLE_BYTES || push->bytes < ND_SPARE_TABLES_BYTES);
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

/* The table is not kept, so that one which a caller holds stays as it is. */
bool nd_is_gap(nd_push *push, const nd_vertex *vertex, int64_t outcome)
{
    const nd_need need = {.exact_through = outcome};
    if (!vertex->has_endless || nd_hull_of(push, vertex).falls ||
        !nd_is_quick(push, nd_bound_for_need(vertex, need, push->evaluator).cost))
        return false;
    ndice_dist table;
    nd_dist_init(&table);
    const ndice_status status = nd_find_table(&table, vertex, need, push->evaluator);
    push->lacked_memory |= status == NDICE_ERROR_MEMORY;
    bool is_gap = status == NDICE_OK && reaches(&table, outcome);
    for (size_t row = 0; is_gap && row < table.rows.length; row++)
        is_gap = table.rows.outcomes[row] != outcome;
    nd_dist_clear(&table);
    return is_gap;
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

const nd_vertex *nd_keep_die(nd_push *push, nd_die *faces, uint32_t offset)
{
    hold(push,
         nd_table_bytes((double)faces->run_count, (double)nd_bit_length(faces->runs->weight)));
    nd_die **dice = (nd_die **)nd_grow((void *)push->dice, &push->die_capacity, push->die_count + 1,
                                       sizeof(nd_die *));
    if (!dice)
        return NULL;
    push->dice = dice;
    nd_die *die = malloc(sizeof *die);
    if (!die)
        return NULL;
    dice[push->die_count++] = die;
    *die = *faces;
    *faces = (nd_die){0};
    return nd_graph_add(&push->evaluator->graph, &(nd_vertex){ND_DIE, offset, .die = {0, die}});
}

const nd_vertex *nd_add_die(nd_push *push, const nd_poly *table, size_t rows, uint32_t offset)
{
    nd_poly first_rows = *table;
    first_rows.length = rows;
    nd_die faces = {0};
    const nd_vertex *die = nd_die_from_poly(&faces, &first_rows) == NDICE_OK
                               ? nd_keep_die(push, &faces, offset)
                               : NULL;
    nd_die_release(&faces);
    return die;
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

size_t nd_run_reaching(const nd_die *die, nd_int128 face)
{
    size_t low = 0;
    for (size_t high = die->run_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (die->runs[middle].last < face)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ndice_status add_up_runs(nd_poly *running, nd_push *push, const nd_die *die)
{
    mpz_t sum;
    mpz_t copy;
    mpz_inits(sum, copy, NULL);
    nd_die_total(sum, die);
    const double bytes = nd_table_bytes((double)die->run_count, (double)nd_bit_length(sum));
    ndice_status status = nd_admit_step(nd_push_progress(push), (nd_cost){0, bytes});
    mpz_set_ui(sum, 0);
    for (size_t i = 0; status == NDICE_OK && i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        mpz_addmul_ui(sum, run->weight, nd_distance(run->first, run->last) + 1);
        mpz_set(copy, sum);
        status = nd_poly_append(running, run->last, copy);
    }
    mpz_clears(sum, copy, NULL);
    if (status == NDICE_OK)
        hold(push, bytes);
    else
        nd_poly_release(running);
    return status;
}

ndice_status nd_weight_below(mpz_t weight, nd_push *push, const nd_vertex *die, nd_int128 outcome)
{
    nd_faces_view view;
    const nd_die *faces = nd_faces_of(&view, die);
    const size_t i = nd_run_reaching(faces, outcome);
    mpz_set_ui(weight, 0);
    if (i > 0) {
        nd_facts *facts = nd_facts_of(push, die);
        ND_TRY(facts ? NDICE_OK : NDICE_ERROR_MEMORY);
        if (facts->running.length == 0)
            ND_TRY(add_up_runs(&facts->running, push, faces));
        mpz_set(weight, facts->running.counts[i - 1]);
    }
    if (i < faces->run_count && outcome > faces->runs[i].first)
        mpz_addmul_ui(weight, faces->runs[i].weight, (uint64_t)(outcome - faces->runs[i].first));
    return NDICE_OK;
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
