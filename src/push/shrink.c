/* Small tables of huge rolls, from one event for each row; and the totals that go with events. */
#include "dist/operations/hypergeom.h"
#include "push/draw.h"
#include "push/loop.h"
#include "push/pieces.h"

enum {
    MAX_ROWS = 2048
};

/* The most work that one part's rows may take, since even an estimate does it. */
static const double MAX_SHRINKING_NS = 50 * ND_QUICK_NS;

/* Appends each row's chance to the table, over a common total that it leaves in `total`. */
static ndice_status find_rows(ndice_dist *table, nd_chance *chance, nd_push *push,
                              const nd_vertex *roll)
{
    const nd_hull hull = nd_hull_of(push, roll);
    for (nd_int128 x = hull.low; x <= hull.high; x += ND_MAX(hull.stride, 1)) {
        ND_TRY(nd_event_chance(chance, push, roll, (nd_window){x, x}));
        if (!table)
            continue;
        mpz_t factor;
        mpz_init(factor);
        mpz_gcd(factor, table->total, chance->total);
        mpz_divexact(factor, chance->total, factor);
        for (size_t row = 0; mpz_cmp_ui(factor, 1) != 0 && row < table->rows.length; row++)
            mpz_mul(table->rows.counts[row], table->rows.counts[row], factor);
        mpz_mul(table->total, table->total, factor);
        mpz_divexact(factor, table->total, chance->total);
        mpz_mul(chance->ways, chance->ways, factor);
        mpz_clear(factor);
        ND_TRY(nd_poly_append(&table->rows, (int64_t)x, chance->ways));
    }
    return NDICE_OK;
}

static ndice_status cost_rows(nd_chance *out, nd_push *push, const nd_vertex *roll, nd_window event)
{
    (void)event;
    return find_rows(NULL, out, push, roll);
}

/* The roll itself if its rows are dear, or are many and do not come in level runs. */
static const nd_vertex *as_die(nd_push *push, const nd_vertex *roll, double table_ns)
{
    const nd_hull hull = nd_hull_of(push, roll);
    const bool has_many = hull.high - hull.low >= (nd_int128)MAX_ROWS * ND_MAX(hull.stride, 1);
    if (has_many && (roll->has_endless || hull.may_fail))
        return roll;
    nd_push_tally *outer = push->tally;
    const size_t steps = push->steps;
    push->tally = NULL;
    nd_push_tally tally = {.budget = {fmin(MAX_SHRINKING_NS, table_ns), 0}};
    const nd_vertex *die = roll;
    if (has_many) {
        die = nd_die_by_pieces(push, roll, tally.budget.nanoseconds);
    } else if (nd_check_roll(push, roll) == NDICE_OK &&
               nd_cost_rule(&tally, cost_rows, ND_UNROUNDED, push, roll, ND_EVERYWHERE) ==
                   NDICE_OK) {
        ndice_dist table;
        nd_dist_init(&table);
        nd_chance chance;
        nd_chance_init(&chance, ND_UNROUNDED);
        if (find_rows(&table, &chance, push, roll) == NDICE_OK &&
            nd_dist_normalise(&table, nd_push_progress(push)) == NDICE_OK) {
            die = nd_add_die(push, &table.rows, table.rows.length, roll->offset);
        }
        nd_chance_clear(&chance);
        nd_dist_clear(&table);
    }
    push->tally = outer;
    push->steps = steps;
    return die;
}

static const nd_vertex *shrink_operand(nd_push *push, const nd_vertex *parent, size_t operand,
                                       void *data)
{
    (void)data;
    return nd_shrink(push, parent->operands[operand]);
}

const nd_vertex *nd_shrink(nd_push *push, const nd_vertex *roll)
{
    if (!roll || !roll->has_dice || roll->kind == ND_DIE || roll->kind == ND_HAND ||
        nd_is_loop(roll))
        return roll;
    const nd_vertex *plain =
        roll->kind == ND_DEFERRED ? nd_expand(push, roll) : nd_close_steps(push, roll);
    roll = plain ? plain : roll;
    nd_facts *facts = nd_is_closed(roll) ? nd_costs_of(push, roll) : nd_facts_of(push, roll);
    if (!facts || facts->shrunk)
        return facts ? facts->shrunk : NULL;
    /* Meanwhile, the events of its own rows find it as it is. */
    facts->shrunk = roll;
    const bool is_closed = nd_is_closed(roll);
    if (is_closed && !roll->has_endless &&
        (!facts->has_operations || facts->table_cost.nanoseconds < ND_QUICK_NS))
        return roll;
    const double table_ns = roll->has_endless ? INFINITY : facts->table_cost.nanoseconds;
    const nd_vertex *shrunk =
        is_closed && !nd_is_part_of_sum(roll) ? as_die(push, roll, table_ns) : roll;
    facts->shrunk = shrunk == roll ? nd_rewrite(push, roll, shrink_operand, NULL) : shrunk;
    nd_facts *result = facts->shrunk ? nd_facts_of(push, facts->shrunk) : NULL;
    if (result)
        result->shrunk = facts->shrunk;
    return facts->shrunk;
}

/* The total of the smallest whole weights that give the roll's chances. That of a sum is the
 * product of those of its dice, by Gauss's lemma. */
static ndice_status least_total(mpz_t total, nd_push *push, const nd_vertex *roll)
{
    const nd_survey *survey = NULL;
    roll = nd_shrink(push, roll);
    ND_TRY(roll ? nd_survey_of(&survey, push, roll) : NDICE_ERROR_MEMORY);
    ND_TRY(nd_admit_integer(survey->sum.bits, nd_push_progress(push)->ctx));
    ND_TRY(nd_admit_step(nd_push_progress(push),
                         (nd_cost){0, ND_PRODUCT_PEAK * nd_integer_bytes(survey->sum.bits)}));
    nd_sum_total(total, &survey->sum);
    return NDICE_OK;
}

/* total *= one^copies. `one` is spoilt. */
static ndice_status multiply_total(mpz_t total, mpz_t one, uint64_t copies, nd_progress *progress)
{
    const double bits = (double)nd_bit_length(total) + (double)copies * nd_log2(one);
    const double limbs = nd_limbs_for(bits);
    const nd_cost cost = {nd_product_ns(limbs, copies > 1 ? limbs : (double)mpz_size(one)),
                          ND_PRODUCT_PEAK * nd_integer_bytes(bits)};
    ND_TRY(nd_admit_integer(bits, progress->ctx));
    ND_TRY(nd_admit_step(progress, cost));
    mpz_pow_ui(one, one, copies);
    mpz_mul(total, total, one);
    return nd_progress_add(progress, cost.nanoseconds);
}

static ndice_status urn_total(mpz_t total, nd_push *push, const nd_vertex *roll)
{
    nd_progress *progress = nd_push_progress(push);
    nd_urn urn = {0};
    ND_TRY(nd_urn_of(&urn, roll, push->evaluator));
    ND_TRY(nd_admit_integer(nd_urn_bits(&urn), progress->ctx));
    ND_TRY(nd_admit_step(progress, nd_urn_term_cost(&urn)));
    nd_urn_total(total, &urn);
    return nd_progress_add(progress, nd_urn_term_cost(&urn).nanoseconds);
}

static ndice_status total_of_operands(mpz_t total, mpz_t one, nd_push *push, const nd_vertex *roll)
{
    const bool has_counts = roll->kind == ND_COPIES || roll->kind == ND_KEEP;
    for (size_t i = 0; i < roll->operand_count; i += has_counts ? 2 : 1) {
        const nd_int128 copies = has_counts ? nd_hull_of(push, roll->operands[i + 1]).low : 1;
        const bool drops_scale = roll->kind == ND_COPIES && roll->drops_scale;
        ND_TRY((drops_scale ? least_total : nd_push_total)(one, push, roll->operands[i]));
        ND_TRY(multiply_total(total, one, (uint64_t)copies, nd_push_progress(push)));
    }
    return NDICE_OK;
}

static void total_of_faces(mpz_t total, nd_push *push, const nd_vertex *die)
{
    mpz_t weight;
    mpz_init(weight);
    mpz_set_ui(total, 0);
    const nd_vertex *const *ends = die->operands;
    for (const nd_node *run = die->runs; run; run = run->next, ends += 3) {
        mpz_mul_si(weight, run->weight, (int64_t)nd_hull_of(push, ends[2]).low);
        mpz_addmul_ui(
            total, weight,
            (uint64_t)(nd_hull_of(push, ends[1]).low - nd_hull_of(push, ends[0]).low + 1));
    }
    mpz_clear(weight);
}

ndice_status nd_push_total(mpz_t total, nd_push *push, const nd_vertex *roll)
{
    mpz_set_ui(total, 1);
    if (!roll || !roll->has_dice)
        return roll ? NDICE_OK : NDICE_ERROR_MEMORY;
    nd_faces_view view;
    const nd_kind kind = roll->kind;
    if (kind == ND_DIE) {
        nd_die_total(total, nd_faces_of(&view, roll));
    } else if (kind == ND_HYPERGEOM) {
        return urn_total(total, push, roll);
    } else if (kind == ND_DRAW) {
        return nd_total_of_draw(total, push, roll);
    } else if (kind == ND_POOL_LET) {
        const ndice_dist *table = NULL;
        ND_TRY(nd_table_of(&table, push, roll, ND_INFINITE));
        mpz_set(total, table->total);
    } else if (kind == ND_SIDES) {
        mpz_set_si(total, (int64_t)nd_hull_of(push, roll).high);
    } else if (kind == ND_FACES) {
        total_of_faces(total, push, roll);
    } else if (nd_is_indexed(roll) || kind == ND_DEFERRED) {
        return nd_push_total(total, push, nd_expand(push, roll));
    } else if (kind == ND_IF || kind == ND_LET || kind == ND_REROLL || kind == ND_CAPPED ||
               nd_is_loop(roll)) {
        return least_total(total, push, roll);
    } else {
        mpz_t one;
        mpz_init(one);
        const ndice_status status = total_of_operands(total, one, push, roll);
        mpz_clear(one);
        return status;
    }
    return NDICE_OK;
}
