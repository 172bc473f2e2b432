/* The cumulants of each kind of vertex. Those of independent rolls add; moments multiply and mix.
 */
#include "push/moments.h"

#include "dist/operations/hypergeom.h"
#include "dist/sum_table.h"
#include "push/cut.h"
#include "push/dear.h"
#include "push/draw.h"
#include "push/loop.h"
#include "push/pieces.h"

enum {
    MAX_ORDER = 96,        /* of the moments that a polynomial in a name may need */
    MAX_BRANCHES = 100000, /* of a let that is taken value by value */
    NO_DEGREE = MAX_ORDER + 1
};

static ndice_status cumulants_of(nd_series *out, nd_push *push, const nd_vertex *roll, size_t bits);

/* Each step below has two series of the order of its result to work in, which start as zeros. */
typedef struct {
    nd_push *push;
    const nd_vertex *roll;
    nd_series *out;
    size_t bits; /* of accuracy, or ND_UNROUNDED */
    nd_series first;
    nd_series second;
} step;

/* out[r] += copies * multiplier^r * from[r]. */
static void add_scaled(nd_series *out, const nd_series *from, uint64_t copies, int64_t multiplier)
{
    mpq_t weight;
    mpz_t ratio;
    mpq_init(weight);
    mpq_set_ui(weight, copies, 1);
    mpz_init_set_si(ratio, multiplier);
    nd_series_add(out, from, weight, ratio);
    mpq_clear(weight);
    mpz_clear(ratio);
}

static void add_weighted(nd_series *out, const nd_series *from, const mpz_t ways, const mpz_t total)
{
    mpq_t weight;
    mpz_t one;
    mpq_init(weight);
    mpq_set_num(weight, ways);
    mpq_set_den(weight, total);
    mpq_canonicalize(weight);
    mpz_init_set_ui(one, 1);
    nd_series_add(out, from, weight, one);
    mpq_clear(weight);
    mpz_clear(one);
}

static ndice_status moments_of(nd_series *out, nd_push *push, const nd_vertex *roll)
{
    nd_series cumulants;
    ndice_status status = nd_series_init(&cumulants, out->order);
    if (status == NDICE_OK)
        status = cumulants_of(&cumulants, push, roll, ND_UNROUNDED);
    if (status == NDICE_OK)
        nd_moments_from_cumulants(out, &cumulants);
    nd_series_clear(&cumulants);
    return status;
}

/* `first` holds weighted sums of powers. */
static ndice_status finish(step *self)
{
    nd_series_normalise(&self->first);
    nd_cumulants_from_moments(self->out, &self->first);
    return NDICE_OK;
}

static ndice_status add_factors(step *self, const nd_sum *sum)
{
    mpq_set_si(self->out->of[1], sum->offset, 1);
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        ND_TRY(nd_push_steps(self->push, 1));
        ND_TRY(nd_series_of_die(&self->first, &factor->die, INT64_MIN, INT64_MAX));
        nd_series_normalise(&self->first);
        nd_cumulants_from_moments(&self->second, &self->first);
        mpq_t copies;
        mpz_t multiplier;
        mpq_init(copies);
        mpq_set_ui(copies, factor->copies, 1);
        mpz_init_set_ui(multiplier, factor->step * sum->stride);
        nd_series_add(self->out, &self->second, copies, multiplier);
        mpq_clear(copies);
        mpz_clear(multiplier);
    }
    return NDICE_OK;
}

ndice_status nd_sum_cumulants(nd_series *out, nd_push *push, const nd_sum *sum)
{
    step self = {.push = push, .out = out};
    ndice_status status = nd_series_init(&self.first, out->order);
    if (status == NDICE_OK)
        status = nd_series_init(&self.second, out->order);
    if (status == NDICE_OK)
        status = add_factors(&self, sum);
    nd_series_clear(&self.first);
    nd_series_clear(&self.second);
    return status;
}

ndice_status nd_plain_cumulants(nd_series *out, nd_push *push, const nd_vertex *roll)
{
    nd_sum sum = {0};
    ndice_status status = nd_find_sum(&sum, roll, push->evaluator);
    if (status == NDICE_OK)
        status = nd_sum_cumulants(out, push, &sum);
    nd_sum_release(&sum);
    return status;
}

/* The errors of the terms add up, and a multiplier enlarges them by its fourth power. */
static ndice_status of_terms(step *self)
{
    size_t bits = self->bits;
    const nd_vertex *roll = self->roll;
    const size_t count = roll->kind == ND_SUM ? roll->operand_count : 1;
    const int64_t number =
        roll->kind == ND_SUM ? 1 : (int64_t)nd_hull_of(self->push, roll->operands[1]).low;
    const uint64_t copies = roll->kind == ND_COPIES ? (uint64_t)number : 1;
    const int64_t multiplier = roll->kind == ND_MULTIPLE ? number : 1;
    if (bits != ND_UNROUNDED)
        bits += (size_t)ceil(
            log2(fmax((double)count * (double)copies * pow((double)multiplier, 4), 1)) + 0.01);
    for (size_t i = 0; i < count; i++) {
        ND_TRY(cumulants_of(&self->first, self->push, roll->operands[i], bits));
        add_scaled(self->out, &self->first, copies, multiplier);
    }
    return NDICE_OK;
}

/* From the roll's own chances, by events or by its table. */
static ndice_status of_table(step *self)
{
    const nd_vertex *roll = nd_shrink(self->push, self->roll);
    if (!roll || roll->kind == ND_DIE)
        return cumulants_of(self->out, self->push, roll, ND_UNROUNDED);
    const nd_hull hull = nd_hull_of(self->push, roll);
    if (roll->has_endless && (hull.falls || !nd_is_finite(hull.high)))
        return NDICE_ERROR_NO_METHOD;
    nd_moment_route route = ND_BY_TABLE;
    ND_TRY(nd_choose_moment_route(&route, self->push, roll));
    if (route != ND_BY_TABLE) {
        for (size_t r = 0; r <= self->out->order; r++)
            mpq_set_ui(self->first.of[r], 0, 1);
        ND_TRY(nd_moments_by_pieces(&self->first, self->push, roll));
        return finish(self);
    }
    const ndice_dist *table = NULL;
    ND_TRY(nd_table_of(&table, self->push, roll, hull.high));
    nd_series_of_rows(&self->first, &table->rows, table->rows.length);
    return finish(self);
}

static ndice_status of_product(step *self)
{
    ND_TRY(moments_of(&self->first, self->push, self->roll->operands[0]));
    ND_TRY(moments_of(&self->second, self->push, self->roll->operands[1]));
    for (size_t r = 0; r <= self->out->order; r++)
        mpq_mul(self->first.of[r], self->first.of[r], self->second.of[r]);
    return finish(self);
}

/* With x_m for x (x - 1) ... (x - m + 1), E X_m = K_m n_m / N_m. Since X X_m = X_(m+1) + m X_m,
 * each pass takes every E X^r X_m to the next r. */
static ndice_status of_hypergeom(step *self)
{
    nd_urn urn = {0};
    ND_TRY(nd_urn_of(&urn, self->roll, self->push->evaluator));
    const size_t order = self->out->order;
    mpq_t *mixed = self->second.of;
    mpq_set_ui(mixed[0], 1, 1);
    for (size_t m = 0; m < ND_MIN(order, nd_urn_most(&urn)); m++) {
        nd_urn_rise(mpq_numref(mixed[m + 1]), &urn, m);
        mpz_set_ui(mpq_denref(mixed[m + 1]), urn.marked + urn.unmarked - m);
        mpq_canonicalize(mixed[m + 1]);
        mpq_mul(mixed[m + 1], mixed[m + 1], mixed[m]);
    }
    for (size_t r = 0; r <= order; r++) {
        mpq_set(self->first.of[r], mixed[0]);
        for (size_t m = 0; m < order - r; m++) {
            mpz_mul_ui(mpq_numref(mixed[m]), mpq_numref(mixed[m]), m);
            mpq_canonicalize(mixed[m]);
            mpq_add(mixed[m], mixed[m], mixed[m + 1]);
        }
    }
    return finish(self);
}

static ndice_status add_branch(step *self, const nd_vertex *branch, const mpz_t ways,
                               const mpz_t total)
{
    if (mpz_sgn(ways) == 0)
        return NDICE_OK;
    ND_TRY(moments_of(&self->second, self->push, branch));
    add_weighted(&self->first, &self->second, ways, total);
    return nd_admit_step(nd_push_progress(self->push), (nd_cost){0, 0});
}

static ndice_status of_if(step *self)
{
    const nd_vertex *const *operands = self->roll->operands;
    nd_chance chance;
    nd_chance_init(&chance, ND_UNROUNDED);
    ndice_status status = nd_push_chance(&chance, self->push, operands[0], (nd_window){0, 0});
    for (size_t arm = 2; status == NDICE_OK && arm > 0; arm--) {
        status = add_branch(self, operands[arm], chance.ways, chance.total);
        nd_chance_complement(&chance);
    }
    nd_chance_clear(&chance);
    return status == NDICE_OK ? finish(self) : status;
}

typedef struct named_degree {
    size_t slot;
    size_t degree;
    const struct named_degree *outer;
} named_degree;

/* A d for which the roll's r-th moment is a polynomial of degree r d in the outermost name. */
static size_t degree_of(const nd_vertex *roll, const named_degree *names, nd_names varying)
{
    if (!nd_names_meet(&roll->free_names, &varying))
        return 0;
    const nd_kind kind = roll->kind;
    if (kind == ND_NAME) {
        while (names->slot != roll->slot && names->outer)
            names = names->outer;
        return names->degree;
    }
    const size_t first = degree_of(roll->operands[0], names, varying);
    if (kind == ND_LET) {
        nd_names_set(&varying, roll->slot, first > 0);
        return degree_of(roll->operands[1], &(named_degree){roll->slot, first, names}, varying);
    }
    if (kind == ND_MULTIPLE || kind == ND_PRODUCT || kind == ND_COPIES ||
        (kind == ND_ENDLESS && first == 0))
        return ND_MIN(first + degree_of(roll->operands[1], names, varying), NO_DEGREE);
    if (kind != ND_SUM && kind != ND_SIDES && (kind != ND_IF || first > 0))
        return NO_DEGREE;
    size_t degree = first;
    for (size_t i = 1; i < roll->operand_count; i++) {
        const size_t other = degree_of(roll->operands[i], names, varying);
        degree = ND_MAX(degree, other);
    }
    return degree;
}

/* The body's moments are polynomials in the name, so a few of its values give them. Those need not
 * be outcomes, as long as the body has no error there. */
static ndice_status interpolate(step *self, nd_series *of_name, nd_series *values, int64_t first)
{
    const nd_vertex *let = self->roll;
    ND_TRY(moments_of(of_name, self->push, let->operands[0]));
    for (size_t r = 0; r <= self->out->order; r++) {
        for (size_t j = 0; j <= values->order; j++) {
            const nd_vertex *body =
                nd_substitute(self->push, let->operands[1], let->slot, first + (int64_t)j);
            if (body && nd_hull_of(self->push, body).may_fail)
                return NDICE_ERROR_NO_METHOD;
            ND_TRY(moments_of(&self->second, self->push, body));
            mpq_set(values->of[j], self->second.of[r]);
        }
        ND_TRY(nd_mean_of_polynomial(self->first.of[r], values, first, of_name));
    }
    return finish(self);
}

static ndice_status of_polynomial(step *self, size_t degree, nd_hull name)
{
    nd_series of_name = {0};
    nd_series values = {0};
    ndice_status status = nd_series_init(&of_name, degree);
    if (status == NDICE_OK)
        status = nd_series_init(&values, degree);
    if (status == NDICE_OK)
        status =
            interpolate(self, &of_name, &values, nd_is_finite(name.low) ? (int64_t)name.low : 0);
    nd_series_clear(&of_name);
    nd_series_clear(&values);
    return status;
}

static ndice_status of_let(step *self)
{
    nd_push *push = self->push;
    const nd_vertex *let = self->roll;
    const nd_vertex *body = let->operands[1];
    const nd_vertex *value = nd_shrink(push, let->operands[0]);
    const nd_facts *facts = value ? nd_costs_of(push, value) : NULL;
    if (!facts)
        return NDICE_ERROR_MEMORY;
    if (nd_is_closed(body))
        return cumulants_of(self->out, push, body, ND_UNROUNDED);
    const size_t degree =
        self->out->order * degree_of(body, &(named_degree){let->slot, 1, NULL}, body->free_names);
    const nd_hull name = nd_hull_of(push, value);
    if (degree <= MAX_ORDER && name.high - name.low > (nd_int128)degree) {
        const ndice_status status = of_polynomial(self, ND_MAX(degree, 1), name);
        if (status != NDICE_ERROR_NO_METHOD || value->has_endless)
            return status;
    }
    if (value->has_endless || facts->rows > MAX_BRANCHES || !body->has_dice)
        return of_table(self);
    for (size_t r = 0; r <= self->out->order; r++)
        mpq_set_ui(self->first.of[r], 0, 1);
    const ndice_dist *table = NULL;
    ND_TRY(nd_table_of(&table, push, value, ND_INFINITE));
    for (size_t row = 0; row < table->rows.length; row++)
        ND_TRY(add_branch(self, nd_substitute(push, body, let->slot, table->rows.outcomes[row]),
                          table->rows.counts[row], table->total));
    return finish(self);
}

/* The sums of powers of what the faces in a window add: themselves, or 1 for a counted match. */
static ndice_status sum_scores(nd_series *out, const nd_die *die, nd_window window,
                               const nd_condition *counted)
{
    const nd_window words = {INT64_MIN, INT64_MAX};
    window = nd_window_meet(window, words);
    ND_TRY(nd_series_of_die(out, die, (int64_t)window.low, (int64_t)window.high));
    if (!counted)
        return NDICE_OK;
    window = nd_window_meet(window, nd_window_where(counted->relation, counted->value));
    nd_series matches = {0, out->of + 1};
    ND_TRY(nd_series_of_die(&matches, die, (int64_t)window.low, (int64_t)window.high));
    for (size_t r = 2; r <= out->order; r++)
        mpq_set(out->of[r], out->of[1]);
    return NDICE_OK;
}

static ndice_status of_endless(step *self)
{
    nd_push *push = self->push;
    const nd_vertex *die = nd_shrink(push, self->roll->operands[0]);
    if (die && die->has_endless)
        return NDICE_ERROR_NO_METHOD;
    if (die && die->kind != ND_DIE) {
        const ndice_dist *table = NULL;
        ND_TRY(nd_table_of(&table, push, die, ND_INFINITE));
        die = nd_add_die(push, &table->rows, table->rows.length, die->offset);
    }
    if (!die)
        return NDICE_ERROR_MEMORY;
    nd_faces_view view;
    const nd_die *faces = nd_faces_of(&view, die);
    const nd_explosion_rule *rule = &self->roll->explosion;
    ND_TRY(sum_scores(&self->first, faces, ND_EVERYWHERE, rule->counted));
    ND_TRY(sum_scores(&self->second, faces,
                      rule->on_highest ? nd_window_where(ND_EQUAL, nd_die_highest(faces))
                                       : nd_rolls_again_on(push, self->roll),
                      rule->counted));
    for (size_t r = 0; r <= self->out->order; r++)
        mpq_sub(self->first.of[r], self->first.of[r], self->second.of[r]);
    nd_moments_of_explosion(self->out, &self->first, &self->second);
    nd_cumulants_from_moments(&self->first, self->out);
    for (size_t r = 0; r <= self->out->order; r++)
        mpq_set_ui(self->out->of[r], 0, 1);
    add_scaled(self->out, &self->first, (uint64_t)nd_hull_of(push, self->roll->operands[1]).low, 1);
    return NDICE_OK;
}

/* first += sign * the part of the roll's moments that its outcomes up to `last` make. */
static ndice_status add_first_rows(step *self, const nd_vertex *roll, nd_int128 last, int sign)
{
    const ndice_dist *table = NULL;
    ND_TRY(roll ? nd_table_of(&table, self->push, roll, last) : NDICE_ERROR_MEMORY);
    nd_series_of_rows(&self->second, &table->rows, nd_poly_find(&table->rows, (int64_t)last + 1));
    mpz_t unit;
    mpz_init_set_si(unit, sign);
    add_weighted(&self->first, &self->second, unit, table->total);
    mpz_clear(unit);
    return NDICE_OK;
}

/* max(X, Y) with a bounded Y, and abs(X), have the chances of X beyond some outcome. So they have
 * its moments, but for their first rows. */
static ndice_status of_shared_tail(step *self)
{
    nd_push *push = self->push;
    const nd_vertex *roll = self->roll;
    const nd_vertex *endless = roll->operands[0];
    nd_int128 last = 0;
    if (roll->kind == ND_ABS) {
        if (nd_hull_of(push, endless).falls)
            endless = nd_negate(push, endless);
        roll = nd_graph_add_unary(&push->evaluator->graph, *roll, endless);
        ND_TRY(roll ? NDICE_OK : NDICE_ERROR_MEMORY);
        last = ND_MAX(-nd_hull_of(push, endless).low, 0);
    } else {
        const bool is_first = !nd_is_finite(nd_hull_of(push, endless).high);
        endless = roll->operands[!is_first];
        last = nd_hull_of(push, roll->operands[is_first]).high;
    }
    const nd_hull hull = nd_hull_of(push, roll);
    if (!roll->has_endless || nd_is_finite(hull.high) || hull.falls || !nd_is_outcome(last))
        return of_table(self);
    ND_TRY(moments_of(&self->first, push, endless));
    ND_TRY(add_first_rows(self, roll, last, 1));
    ND_TRY(add_first_rows(self, endless, last, -1));
    return finish(self);
}

/* A roll that is made again until it is above some outcome has its moments but for its first rows.
 */
static ndice_status of_reroll(step *self)
{
    const nd_vertex *die = self->roll->operands[0];
    const nd_window again = nd_rolls_again_on(self->push, self->roll);
    const nd_hull hull = nd_hull_of(self->push, die);
    if (self->roll->reroll.once || again.low > hull.low || !nd_is_finite(again.high) ||
        nd_is_finite(hull.high) || hull.falls)
        return of_table(self);
    ND_TRY(moments_of(&self->first, self->push, die));
    ND_TRY(add_first_rows(self, die, again.high, -1));
    return finish(self);
}

static ndice_status of_kind(step *self)
{
    const nd_vertex *roll = self->roll;
    const nd_hull hull = nd_hull_of(self->push, roll);
    if (nd_hull_is_point(hull)) {
        mpq_set_si(self->out->of[1], (int64_t)hull.low, 1);
        return NDICE_OK;
    }
    const nd_facts *facts = nd_costs_of(self->push, roll);
    if (facts && !facts->has_operations && !roll->has_endless)
        return nd_plain_cumulants(self->out, self->push, roll);
    if (roll->kind == ND_LET && !self->push->prefers_rules && nd_quick_table(self->push, roll))
        return of_table(self);
    const nd_vertex *rounded = roll;
    if (!nd_is_part_of_sum(roll) && (self->bits != ND_UNROUNDED || self->push->wants_exact_moments))
        ND_TRY(nd_round_dear_parts(&rounded, self->push, roll, self->bits));
    if (rounded != roll)
        return self->push->wants_exact_moments
                   ? NDICE_ERROR_NO_METHOD
                   : cumulants_of(self->out, self->push, rounded, ND_UNROUNDED);
    switch (roll->kind) {
    case ND_CONSTANT:
    case ND_NAME:
    case ND_DIE:
    case ND_SIDES:
    case ND_FACES:
        return nd_plain_cumulants(self->out, self->push, roll);
    case ND_SUM:
    case ND_MULTIPLE:
    case ND_COPIES:
        return of_terms(self);
    case ND_INDEXED:
    case ND_INDEXED_MAX:
    case ND_INDEXED_MIN:
    case ND_DEFERRED:
        ND_TRY(nd_admit_expansion(self->push, roll));
        return cumulants_of(self->out, self->push, nd_expand(self->push, roll), self->bits);
    case ND_HYPERGEOM:
        return of_hypergeom(self);
    case ND_DRAW:
        if (self->out->order > ND_DRAW_CUMULANTS)
            break;
        ND_TRY(cumulants_of(self->out, self->push, roll->operands[0], ND_UNROUNDED));
        return nd_cumulants_of_draw(self->out, self->push, roll);
    case ND_PRODUCT:
        return of_product(self);
    case ND_IF:
        return of_if(self);
    case ND_LET:
        return of_let(self);
    case ND_STEPS:
        ND_TRY(nd_steps_moments(&self->first, &self->second, self->push, roll));
        return finish(self);
    case ND_ENDLESS:
        return of_endless(self);
    case ND_GREATEST:
    case ND_ABS:
        return of_shared_tail(self);
    case ND_REROLL:
        return of_reroll(self);
    case ND_QUOTIENT:
    case ND_MODULO:
    case ND_COMPARISON:
    case ND_LEAST:
    case ND_TUPLE:
    case ND_LAST_STATE:
    case ND_PART:
    case ND_POOL_LET:
    case ND_HAND:
    case ND_LOOK:
    case ND_DISCARD:
    case ND_CAPPED:
    case ND_KEEP:
        break;
    }
    return of_table(self);
}

static void copy_series(nd_series *out, const nd_series *from)
{
    for (size_t r = 0; r <= out->order; r++)
        mpq_set(out->of[r], from->of[r]);
}

static ndice_status cumulants_of(nd_series *out, nd_push *push, const nd_vertex *roll, size_t bits)
{
    nd_facts *facts = roll ? nd_facts_of(push, roll) : NULL;
    if (!facts)
        return NDICE_ERROR_MEMORY;
    ND_TRY(nd_push_steps(push, 1));
    if (facts->cumulants.of && facts->cumulants.order >= out->order) {
        copy_series(out, &facts->cumulants);
        return NDICE_OK;
    }
    step self = {.push = push, .roll = roll, .out = out, .bits = bits};
    ndice_status status = nd_series_init(&self.first, out->order);
    if (status == NDICE_OK)
        status = nd_series_init(&self.second, out->order);
    if (status == NDICE_OK) {
        copy_series(out, &self.first);
        status = of_kind(&self);
    }
    if (status == NDICE_OK && roll->is_shared && bits == ND_UNROUNDED) {
        copy_series(&self.first, out);
        nd_series_clear(&facts->cumulants);
        facts->cumulants = self.first;
        self.first = (nd_series){0};
    }
    nd_series_clear(&self.first);
    nd_series_clear(&self.second);
    if (status != NDICE_ERROR_NO_METHOD || bits == ND_UNROUNDED || !roll->has_endless)
        return status;
    const nd_vertex *cut = NULL;
    size_t cut_bits = 0;
    ND_TRY(nd_bits_for_cumulants(&cut_bits, push, roll, bits));
    ND_TRY(nd_cut(&cut, push, roll, cut_bits));
    return cumulants_of(out, push, cut, ND_UNROUNDED);
}

ndice_status nd_push_cumulants(nd_series *out, nd_push *push, const nd_vertex *roll, size_t bits)
{
    ND_TRY(nd_check_roll(push, roll));
    push->wants_exact_moments = bits == ND_UNROUNDED;
    return cumulants_of(out, push, roll, bits);
}
