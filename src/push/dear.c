/* Chooses between a table and events, and rounds the chances that would be too long. */
#include "push/dear.h"

#include "push/outline.h"
#include "push/pieces.h"

enum {
    TRIAL_BITS = 96, /* at which rounded events are priced */
    /* For the constant in a cumulant's error, and for the number of parts that a text can have. */
    SPARE_BITS = 8 + 24
};

/* Exact chances that take longer than this are so long that their moments are dearer still. */
static const double DEAR_EVENTS_NS = 2e8;

ndice_status nd_choose_moment_route(nd_moment_route *route, nd_push *push, const nd_vertex *roll)
{
    nd_progress *progress = nd_push_progress(push);
    *route = ND_BY_TABLE;
    const nd_cost table =
        roll->has_endless ? (nd_cost){0, 0} : nd_table_cost(push, roll, ND_INFINITE);
    if (table.nanoseconds < ND_QUICK_NS && !push->prefers_rules)
        return NDICE_OK;
    const bool fits = nd_step_fits(progress, table);
    nd_push_tally exact = {.budget = fits && !push->prefers_rules ? table : (nd_cost){INFINITY, 0}};
    ndice_status status = nd_cost_pieces(&exact, push, roll, ND_UNROUNDED);
    if (status == NDICE_OK && nd_step_fits(progress, exact.cost))
        *route = ND_BY_EXACT_EVENTS;
    if (status == NDICE_OK && !fits &&
        (*route == ND_BY_TABLE || exact.cost.nanoseconds > DEAR_EVENTS_NS)) {
        nd_push_tally rounded = {.budget = {exact.cost.nanoseconds / 4, exact.cost.bytes / 4}};
        status = nd_cost_pieces(&rounded, push, roll, TRIAL_BITS);
        if (status == NDICE_OK)
            *route = ND_BY_ROUNDED_EVENTS;
    }
    return status == NDICE_ERROR_LIMIT || status == NDICE_ERROR_NO_METHOD ? NDICE_OK : status;
}

typedef struct {
    size_t bits; /* each die may differ from its part with a chance of 2^-bits */
    ndice_status status;
} rounding;

static const nd_vertex *round_operand(nd_push *push, const nd_vertex *parent, size_t operand,
                                      void *data);

/* It goes down only to operands that are rolled at most once. An arm may be one that is never
 * reached, and has errors. */
static const nd_vertex *round_roll(nd_push *push, const nd_vertex *roll, rounding *self)
{
    const nd_facts *facts = nd_is_closed(roll) && roll->has_dice ? nd_costs_of(push, roll) : NULL;
    if (self->status != NDICE_OK || !facts || !facts->has_operations ||
        nd_step_fits(nd_push_progress(push), facts->table_cost))
        return roll;
    const nd_kind kind = roll->kind;
    if (kind == ND_SUM || kind == ND_MULTIPLE || kind == ND_PRODUCT || kind == ND_IF ||
        kind == ND_LET)
        return nd_rewrite(push, roll, round_operand, self);
    const nd_hull hull = nd_hull_of(push, roll);
    nd_moment_route route = ND_BY_TABLE;
    if (!hull.may_fail && hull.high - hull.low < (nd_int128)ND_FEW_OUTCOMES * hull.stride)
        self->status = nd_choose_moment_route(&route, push, roll);
    const nd_vertex *die = roll;
    if (route == ND_BY_ROUNDED_EVENTS)
        self->status = nd_rounded_die(&die, push, roll, self->bits);
    return die;
}

static const nd_vertex *round_operand(nd_push *push, const nd_vertex *parent, size_t operand,
                                      void *data)
{
    return round_roll(push, parent->operands[operand], data);
}

/* To move a chance of e among outcomes that span B moves each cumulant by less than 2^8 B^4 e. */
ndice_status nd_round_dear_parts(const nd_vertex **out, nd_push *push, const nd_vertex *roll,
                                 size_t bits)
{
    const nd_hull hull = nd_hull_of(push, roll);
    const size_t span_bits = (size_t)ceil(log2((double)(hull.high - hull.low + 1)));
    rounding self = {bits + SPARE_BITS + 4 * span_bits, NDICE_OK};
    *out = roll->has_endless ? roll : round_roll(push, roll, &self);
    return self.status == NDICE_OK && !*out ? NDICE_ERROR_MEMORY : self.status;
}
