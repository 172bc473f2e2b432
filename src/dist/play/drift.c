/* Proves that a chain has too many states, as a random walk does, without visiting them.
 *
 * Some rolls take a state s to s + d. They are played again from all the states s + t d at once,
 * for t from 0 to n, with each number linear in t. If the test holds throughout and they lead to
 * s + (t + 1) d, then there are more than n states.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/operation.h"
#include "dist/play/chain.h"

enum {
    MOST_STEPS = 6,
    STATES_TRIED = 16
};

static const double VERTEX_NS = 20;
static const double LEAST_SEARCH_NS = 5e5;
static const double SEARCH_SHARE = 0.125; /* of the work of exploring */

/* A number at t = 0 and at t = n. */
typedef struct {
    int64_t first;
    int64_t last;
} line;

typedef struct {
    nd_evaluator *evaluator;
    const nd_vertex *loop;
    int64_t n;
    uint64_t choices; /* picks the outcomes of the dice */
    nd_names moving;  /* the names that have lines */
    nd_names visible; /* those, and the names around the loop */
    line lines[ND_SLOTS];
    line state[ND_SLOTS];
    line move[ND_SLOTS];
    nd_name_bound ranges[ND_SLOTS]; /* of the state */
    nd_name_bound *names;           /* the same, and those of the lets in hand */
    ndice_status status;
} ray;

/* An error in the text or a limit is left for the exploring to meet. */
static bool succeeds(ray *self, ndice_status status)
{
    if (status == NDICE_ERROR_MEMORY || status == NDICE_ERROR_CANCELLED)
        self->status = status;
    return status == NDICE_OK && self->status == NDICE_OK;
}

static bool set_line(line *out, nd_int128 first, nd_int128 last)
{
    *out = (line){(int64_t)first, (int64_t)last};
    return nd_is_outcome(first) && nd_is_outcome(last);
}

static bool is_level(line a)
{
    return a.first == a.last;
}

static bool keeps_order(line a, line b)
{
    return ND_COMPARE(a.first, b.first) == ND_COMPARE(a.last, b.last);
}

static nd_binding bind_line(ray *self, nd_name_bound *name, size_t slot, line value)
{
    *name = (nd_name_bound){
        .slot = slot,
        .value = nd_bound_number(ND_MIN(value.first, value.last), ND_MAX(value.first, value.last)),
        .values = 1,
        .outer = self->names};
    self->names = name;
    self->lines[slot] = value;
    nd_names_set(&self->moving, slot, true);
    nd_names_set(&self->visible, slot, true);
    return nd_bind(self->evaluator, (nd_binding){slot, value.first, false, true});
}

/* One outcome of a vertex whose table is the same for every t. */
static bool choose(line *out, size_t width, ray *self, const nd_vertex *vertex)
{
    nd_evaluator *evaluator = self->evaluator;
    int64_t outcome = 0;
    if (vertex->has_dice) {
        const ndice_dist *table = NULL;
        if (!succeeds(self, nd_evaluate_far_enough(&table, vertex, NULL, evaluator)))
            return false;
        const size_t rows = table->rows.length - table->is_open;
        self->choices = nd_hash(self->choices, 1);
        outcome = rows > 0 ? table->rows.outcomes[self->choices % rows] : 0;
        nd_give_back(table, evaluator);
        if (rows == 0)
            return false;
    } else if (!succeeds(self, nd_fixed_value(&outcome, vertex, evaluator))) {
        return false;
    }
    const int64_t *values = width == 1 ? &outcome : nd_tuple_values(&evaluator->tuples, outcome);
    for (size_t i = 0; i < width; i++)
        out[i] = (line){values[i], values[i]};
    return true;
}

/* The results of one roll of a vertex, if they are linear in t. */
static bool follow(line *out, size_t width, ray *self, const nd_vertex *vertex);

/* Whether the operands see the moving names only through numbers that are level. */
static bool is_steady(ray *self, const nd_vertex *vertex)
{
    bool steady = true;
    for (size_t i = 0; steady && i < vertex->operand_count; i++) {
        const nd_vertex *part = vertex->operands[i];
        line value;
        if (!nd_names_meet(&part->free_names, &self->moving))
            continue;
        steady = part->has_dice || part->kind == ND_HAND ||
                         !nd_names_include(&self->visible, &part->free_names)
                     ? is_steady(self, part)
                     : follow(&value, 1, self, part) && is_level(value);
    }
    return steady;
}

static bool follow_sum(line *out, ray *self, const nd_vertex *sum)
{
    nd_int128 first = 0;
    nd_int128 last = 0;
    for (size_t i = 0; i < sum->operand_count; i++) {
        if (!follow(out, 1, self, sum->operands[i]))
            return false;
        first += out->first;
        last += out->last;
    }
    return set_line(out, first, last);
}

static bool follow_function(line *out, ray *self, const nd_vertex *vertex)
{
    line a;
    line b = {0, 0};
    if (!follow(&a, 1, self, vertex->operands[0]) ||
        (vertex->operand_count > 1 && !follow(&b, 1, self, vertex->operands[1])))
        return false;
    if (vertex->kind == ND_PRODUCT || vertex->kind == ND_MULTIPLE)
        return (is_level(a) || is_level(b)) &&
               set_line(out, (nd_int128)a.first * b.first, (nd_int128)a.last * b.last);
    const bool is_linear =
        vertex->kind == ND_QUOTIENT || vertex->kind == ND_MODULO
            ? is_level(b) && b.first != 0 && ((nd_int128)a.last - a.first) / self->n % b.first == 0
            : keeps_order(a, b);
    const int64_t operands[2][2] = {{a.first, b.first}, {a.last, b.last}};
    nd_int128 ends[2] = {0, 0};
    for (size_t i = 0; i < 2; i++)
        if (!is_linear || !succeeds(self, nd_operation_of(vertex)->on_values(
                                              &ends[i], vertex, operands[i], self->evaluator)))
            return false;
    return set_line(out, ends[0], ends[1]);
}

static bool follow_let(line *out, size_t width, ray *self, const nd_vertex *let)
{
    line value;
    if (!follow(&value, 1, self, let->operands[0]))
        return false;
    const line hidden = self->lines[let->slot];
    const nd_names moving = self->moving;
    const nd_names visible = self->visible;
    nd_name_bound *outer = self->names;
    nd_name_bound name;
    const nd_binding former = bind_line(self, &name, let->slot, value);
    const bool is_linear = follow(out, width, self, let->operands[1]);
    (void)nd_bind(self->evaluator, former);
    self->lines[let->slot] = hidden;
    self->moving = moving;
    self->visible = visible;
    self->names = outer;
    return is_linear;
}

static bool follow_truth(bool *holds, ray *self, const nd_vertex *condition)
{
    line value;
    if (!follow(&value, 1, self, condition))
        return false;
    *holds = value.first != 0;
    return keeps_order(value, (line){0, 0});
}

static bool follow_operands(line *out, size_t width, ray *self, const nd_vertex *vertex)
{
    bool holds = true;
    switch (vertex->kind) {
    case ND_NAME:
        *out = self->lines[vertex->slot];
        return true;
    case ND_SUM:
        return follow_sum(out, self, vertex);
    case ND_MULTIPLE:
    case ND_PRODUCT:
    case ND_QUOTIENT:
    case ND_MODULO:
    case ND_COMPARISON:
    case ND_GREATEST:
    case ND_LEAST:
    case ND_ABS:
        return follow_function(out, self, vertex);
    case ND_TUPLE:
        holds = vertex->operand_count == width;
        for (size_t i = 0; holds && i < width; i++)
            holds = follow(&out[i], 1, self, vertex->operands[i]);
        return holds;
    case ND_IF:
        return follow_truth(&holds, self, vertex->operands[0]) &&
               follow(out, width, self, vertex->operands[holds ? 1 : 2]);
    case ND_LET:
        return follow_let(out, width, self, vertex);
    default:
        return is_steady(self, vertex) && choose(out, width, self, vertex);
    }
}

static bool follow(line *out, size_t width, ray *self, const nd_vertex *vertex)
{
    if (!succeeds(self, nd_count_work(VERTEX_NS, self->evaluator)))
        return false;
    if (!nd_names_meet(&vertex->free_names, &self->moving))
        return choose(out, width, self, vertex);
    if (follow_operands(out, width, self, vertex))
        return true;
    if (vertex->has_dice || width > 1)
        return false;
    /* Bounds may show that it is level though its parts are not linear, as with x*x>0. */
    nd_estimator estimator = {.evaluator = self->evaluator, .reach = 1, .names = self->names};
    const nd_bound bound = nd_bound_walk(vertex, &estimator);
    return !bound.too_far && !bound.is_partial && bound.range.low == bound.range.high &&
           set_line(out, bound.range.low, bound.range.high);
}

static bool take_step(ray *self)
{
    const nd_vertex *loop = self->loop;
    const size_t width = loop->loop.width;
    self->names = NULL;
    for (size_t i = 0; i < width; i++)
        (void)bind_line(self, &self->ranges[i], loop->loop.slot + i, self->state[i]);
    bool holds = false;
    holds = follow_truth(&holds, self, loop->operands[ND_LOOP_TEST]) && holds &&
            follow(self->move, width, self, loop->operands[ND_LOOP_MOVE]);
    for (size_t i = 0; holds && i < width; i++) {
        line base;
        holds = follow(&base, 1, self, loop->operands[ND_LOOP_BASES + i]) &&
                set_line(&self->state[i], (nd_int128)base.first + self->move[i].first,
                         (nd_int128)base.last + self->move[i].last);
    }
    return holds;
}

/* From s + t d, where d leads from s to `to`. */
static bool play(ray *self, const int64_t *from, const int64_t *to, uint64_t seed, size_t steps)
{
    bool holds = true;
    self->choices = seed;
    for (size_t i = 0; holds && i < self->loop->loop.width; i++)
        holds =
            set_line(&self->state[i], from[i], from[i] + ((nd_int128)to[i] - from[i]) * self->n);
    while (holds && steps-- > 0)
        holds = take_step(self);
    return holds;
}

static bool repeats(ray *self, const int64_t *from, uint64_t seed, size_t steps)
{
    const size_t width = self->loop->loop.width;
    int64_t to[ND_SLOTS] = {0};
    bool moves = false;
    if (!play(self, from, from, seed, steps))
        return false;
    for (size_t i = 0; i < width; i++) {
        to[i] = self->state[i].first;
        moves |= to[i] != from[i];
    }
    bool holds = moves && play(self, from, to, seed, steps);
    for (size_t i = 0; holds && i < width; i++)
        holds = self->state[i].first == to[i] &&
                self->state[i].last == to[i] + ((nd_int128)to[i] - from[i]) * self->n;
    return holds;
}

/* Short plays are tried most, from the states that were found last. */
static bool search(ray *self, const nd_chain *chain)
{
    nd_progress *progress = self->evaluator->progress;
    const double budget = fmax(LEAST_SEARCH_NS, SEARCH_SHARE * chain->spent_ns);
    const double stop_at = nd_work_done(progress) + budget;
    const size_t states = ND_MIN(chain->state_count, STATES_TRIED);
    for (uint64_t tries = 1; (double)tries * VERTEX_NS < budget; tries++) {
        const uint64_t seed = nd_hash(nd_hash(chain->state_count, tries), 0);
        const size_t state = chain->state_count - 1 - seed % states;
        if (repeats(self, nd_tuple_values(&chain->values, (int64_t)state), seed,
                    1 + (size_t)__builtin_ctzll(tries) % MOST_STEPS))
            return true;
        if (self->status != NDICE_OK || nd_work_done(progress) > stop_at)
            break;
    }
    return false;
}

ndice_status nd_find_drift(bool *drifts, const nd_chain *chain, double states,
                           nd_evaluator *evaluator)
{
    const nd_vertex *loop = chain->loop;
    const size_t width = loop->loop.width;
    ray *self = nd_allocate(1, sizeof *self);
    nd_binding *former = nd_allocate(width, sizeof *former);
    ndice_status status = NDICE_ERROR_MEMORY;
    if (self && former) {
        self->evaluator = evaluator;
        self->loop = loop;
        self->n = (int64_t)states;
        self->visible = loop->free_names;
        for (size_t i = 0; i < width; i++)
            former[i] = nd_bind(evaluator, (nd_binding){loop->loop.slot + i, 0, false, true});
        *drifts = search(self, chain);
        for (size_t i = 0; i < width; i++)
            (void)nd_bind(evaluator, former[i]);
        status = self->status;
    }
    free(self);
    free(former);
    return status;
}
