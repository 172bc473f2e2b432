/* Samples each polynomial of an outline, and then sums it or finds its peak by its differences. */
#include "push/pieces.h"

#include <stdlib.h>

#include "base/memory.h"
#include "push/outline.h"

enum {
    MOST_EVENTS = 1 << 14,
    SPARE_BITS = 7, /* each of 2^6 chances may lose two units of its last place */
    GUARD_BITS = 24
};

/* The outcomes first + step j, for j below `count`. Each has the chance of the sum over i of
 * differences[i] C(j, i), out of `total`. */
typedef struct {
    int64_t first;
    uint64_t step;
    uint64_t count;
    size_t terms;
    mpz_t *differences;
    mpz_t total;
} piece;

typedef struct walk {
    nd_push *push;
    const nd_vertex *roll;
    nd_outline outline;
    size_t places; /* if not 0, each chance is cut off to so many bits after the point */
    ndice_status (*take)(struct walk *self, piece *part); /* which may spoil it; NULL to cost */
    void *data;
    size_t spare_terms; /* that `take` may add */
    size_t events;
    nd_chance chance;
} walk;

static int64_t outcome_of(const piece *part, uint64_t j)
{
    return (int64_t)(part->first + (nd_int128)part->step * j);
}

/* False if the bounds are more than two units of the last place apart. */
static bool cut_off(nd_chance *chance, size_t places)
{
    nd_interval bounds;
    nd_interval_init(&bounds);
    nd_chance_to_interval(&bounds, chance);
    const int64_t shift = bounds.exponent + (int64_t)places;
    for (int high = 0; high < 2; high++) {
        mpz_ptr end = high ? bounds.high : bounds.low;
        (shift > 0 ? mpz_mul_2exp : mpz_fdiv_q_2exp)(end, end, (mp_bitcnt_t)ND_MAX(shift, -shift));
    }
    mpz_sub(bounds.high, bounds.high, bounds.low);
    const bool is_close = mpz_cmp_ui(bounds.high, 1) <= 0;
    mpz_swap(chance->ways, bounds.low);
    mpz_ui_pow_ui(chance->total, 2, places);
    nd_interval_clear(&bounds);
    return is_close;
}

/* Puts the chance beside the earlier ones, over a common total. */
static void append_chance(piece *part, size_t j, const nd_chance *chance)
{
    mpz_ptr factor = part->differences[j];
    if (j == 0 || mpz_cmp(part->total, chance->total) == 0) {
        mpz_set(part->total, chance->total);
        mpz_set(part->differences[j], chance->ways);
        return;
    }
    mpz_gcd(factor, part->total, chance->total);
    mpz_divexact(factor, chance->total, factor);
    for (size_t i = 0; mpz_cmp_ui(factor, 1) != 0 && i < j; i++)
        mpz_mul(part->differences[i], part->differences[i], factor);
    mpz_mul(part->total, part->total, factor);
    mpz_divexact(factor, part->total, chance->total);
    mpz_mul(part->differences[j], factor, chance->ways);
}

/* Counts so many small operations on each term. */
static ndice_status count_passes(const walk *self, const piece *part, double passes)
{
    const double limbs = (double)(mpz_size(part->total) + part->terms);
    return nd_progress_add(nd_push_progress(self->push),
                           passes * (double)part->terms * (ND_CALL_NS + limbs));
}

static ndice_status sample(walk *self, piece *part)
{
    for (size_t j = 0; j < part->terms; j++) {
        const int64_t x = outcome_of(part, j);
        ND_TRY(nd_event_chance(&self->chance, self->push, self->roll, (nd_window){x, x}));
        if (!self->take)
            continue;
        if (!self->chance.is_exact && !cut_off(&self->chance, self->places))
            return NDICE_ERROR_NO_METHOD;
        append_chance(part, j, &self->chance);
        const double bits = (double)nd_bit_length(part->total) + 64 * (double)part->terms;
        ND_TRY(nd_admit_step(
            nd_push_progress(self->push),
            (nd_cost){0, nd_table_bytes((double)(part->terms + self->spare_terms) + ND_PRODUCT_PEAK,
                                        bits)}));
    }
    for (size_t i = 1; self->take && i < part->terms; i++) {
        for (size_t j = part->terms - 1; j >= i; j--)
            mpz_sub(part->differences[j], part->differences[j], part->differences[j - 1]);
        ND_TRY(count_passes(self, part, 0.5));
    }
    return self->take ? self->take(self, part) : NDICE_OK;
}

static ndice_status visit(walk *self, int64_t first, uint64_t count)
{
    piece part = {.first = first,
                  .step = self->outline.period,
                  .count = count,
                  .terms = ND_MIN(count, ND_MAX(self->outline.terms, 1))};
    self->events += part.terms;
    if (self->events > MOST_EVENTS)
        return NDICE_ERROR_NO_METHOD;
    const size_t room = part.terms + self->spare_terms;
    part.differences = nd_allocate(room, sizeof(mpz_t));
    if (!part.differences)
        return NDICE_ERROR_MEMORY;
    mpz_init(part.total);
    for (size_t i = 0; i < room; i++)
        mpz_init(part.differences[i]);
    const ndice_status status = sample(self, &part);
    for (size_t i = 0; i < room; i++)
        mpz_clear(part.differences[i]);
    mpz_clear(part.total);
    free(part.differences);
    return status;
}

static ndice_status visit_all(walk *self)
{
    const nd_outline *outline = &self->outline;
    if (self->chance.precision != ND_UNROUNDED && outline->terms > 0)
        return NDICE_ERROR_NO_METHOD;
    for (size_t k = 0; k < outline->count; k++) {
        const int64_t knot = outline->knots[k];
        ND_TRY(visit(self, knot, 1));
        const uint64_t between = k + 1 < outline->count && outline->terms > 0
                                     ? nd_distance(knot, outline->knots[k + 1]) - 1
                                     : 0;
        for (uint64_t i = 0; i < ND_MIN(between, outline->period); i++)
            ND_TRY(visit(self, knot + 1 + (int64_t)i, (between - i - 1) / outline->period + 1));
    }
    return NDICE_OK;
}

static ndice_status run(walk *self, size_t precision)
{
    nd_chance_init(&self->chance, precision);
    ndice_status status = nd_outline_of(&self->outline, self->push, self->roll);
    if (status == NDICE_OK)
        status = visit_all(self);
    nd_outline_release(&self->outline);
    nd_chance_clear(&self->chance);
    return status;
}

static ndice_status cost_events(nd_chance *out, nd_push *push, const nd_vertex *roll,
                                nd_window event)
{
    (void)event;
    return run(&(walk){.push = push, .roll = roll}, out->precision);
}

ndice_status nd_cost_pieces(nd_push_tally *tally, nd_push *push, const nd_vertex *roll,
                            size_t precision)
{
    return nd_cost_rule(tally, cost_events, precision, push, roll, ND_EVERYWHERE);
}

/* The sum of C(j, i) over j < N is C(N, i + 1). To go on to the next power of the outcome,
 * j C(j, i) = i C(j, i) + (i + 1) C(j, i + 1). */
static ndice_status add_moments(walk *self, piece *part)
{
    nd_series *sums = self->data;
    mpz_t *terms = part->differences;
    mpq_t sum;
    mpz_t factor;
    mpq_init(sum);
    mpz_init(factor);
    ndice_status status = NDICE_OK;
    for (size_t r = 0; status == NDICE_OK && r <= sums->order; r++) {
        mpq_set_ui(sum, 0, 1);
        mpz_set_ui(factor, 1);
        for (size_t i = 0; i < part->terms; i++) {
            mpz_mul_ui(factor, factor, part->count - i);
            mpz_divexact_ui(factor, factor, i + 1);
            mpz_addmul(mpq_numref(sum), factor, terms[i]);
        }
        mpq_set_den(sum, part->total);
        mpq_canonicalize(sum);
        mpq_add(sums->of[r], sums->of[r], sum);
        part->terms += part->terms < part->count && r < sums->order;
        for (size_t i = part->terms; i-- > 0;) {
            mpz_mul_si(terms[i], terms[i], outcome_of(part, i));
            if (i > 0)
                mpz_addmul_ui(terms[i], terms[i - 1], part->step * i);
        }
        status = count_passes(self, part, 8 + (double)part->terms / 8);
    }
    mpq_clear(sum);
    mpz_clear(factor);
    return status;
}

ndice_status nd_moments_by_pieces(nd_series *sums, nd_push *push, const nd_vertex *roll)
{
    walk self = {
        .push = push, .roll = roll, .take = add_moments, .data = sums, .spare_terms = sums->order};
    return run(&self, ND_UNROUNDED);
}

typedef struct {
    int64_t mode;
    mpq_t best;
    mpq_t value;
} peak;

/* The sum over m >= level of terms[m] j (j - 1) ... (j - m + level + 1). */
static void evaluate(mpz_t value, const piece *part, size_t level, uint64_t j)
{
    mpz_set_ui(value, 0);
    for (size_t m = part->terms; m-- > level;) {
        mpz_mul_si(value, value, (int64_t)(j - (m - level)));
        mpz_add(value, value, part->differences[m]);
    }
}

static bool rises(mpz_t value, const piece *part, size_t level, uint64_t j)
{
    evaluate(value, part, level, j);
    return mpz_sgn(value) > 0;
}

/* The difference of that level is monotone between the turns, which include both ends. Leaves those
 * of the level below, which rises strictly between two of them or else not at all. */
static ndice_status find_turns(uint64_t *turns, size_t *count, const walk *self, const piece *part,
                               size_t level)
{
    mpz_ptr value = mpq_numref(((peak *)self->data)->value);
    size_t found = 1;
    uint64_t start = 0;
    bool did_rise = rises(value, part, level, 0);
    for (size_t t = 1; t < *count; t++) {
        uint64_t low = start;
        uint64_t high = start = turns[t];
        ND_TRY(count_passes(self, part, 2));
        if (rises(value, part, level, high) == did_rise)
            continue;
        while (high - low > 1) {
            const uint64_t middle = low + (high - low) / 2;
            *(rises(value, part, level, middle) == did_rise ? &low : &high) = middle;
            ND_TRY(count_passes(self, part, 1));
        }
        did_rise = !did_rise;
        turns[found++] = high;
    }
    turns[found] = part->count - 1;
    *count = found + 1;
    return NDICE_OK;
}

/* At each level, term m is scaled by (terms - 1)! / (m - level)!, so that all stay whole. */
static ndice_status climb(walk *self, piece *part)
{
    peak *top = self->data;
    uint64_t *turns = nd_allocate(part->terms + 2, sizeof *turns);
    if (!turns)
        return NDICE_ERROR_MEMORY;
    size_t count = 2;
    turns[1] = part->count - 1;
    mpz_t factorial;
    mpz_init(factorial);
    mpz_fac_ui(factorial, part->terms - 1);
    mpz_mul(part->total, part->total, factorial);
    ndice_status status = NDICE_OK;
    for (size_t level = part->terms; status == NDICE_OK && level-- > 0;) {
        mpz_mul(part->differences[level], part->differences[level], factorial);
        for (size_t m = level + 2; m < part->terms; m++)
            mpz_divexact_ui(part->differences[m], part->differences[m], m - level);
        if (level > 0)
            status = find_turns(turns, &count, self, part, level);
    }
    for (size_t t = 0; status == NDICE_OK && t < count; t++) {
        evaluate(mpq_numref(top->value), part, 0, turns[t]);
        mpq_set_den(top->value, part->total);
        const int order = mpq_cmp(top->value, top->best);
        if (order > 0 || (order == 0 && outcome_of(part, turns[t]) < top->mode)) {
            mpq_set(top->best, top->value);
            top->mode = outcome_of(part, turns[t]);
        }
    }
    mpz_clear(factorial);
    free(turns);
    return status;
}

ndice_status nd_mode_by_pieces(int64_t *mode, nd_push *push, const nd_vertex *roll)
{
    nd_push_tally tally = {.budget = {INFINITY, 0}};
    ND_TRY(nd_cost_pieces(&tally, push, roll, ND_UNROUNDED));
    ND_TRY(nd_admit_step(nd_push_progress(push), tally.cost));
    peak top = {.mode = INT64_MAX};
    mpq_inits(top.best, top.value, NULL);
    const ndice_status status =
        run(&(walk){.push = push, .roll = roll, .take = climb, .data = &top}, ND_UNROUNDED);
    *mode = top.mode;
    mpq_clears(top.best, top.value, NULL);
    return status;
}

typedef struct {
    nd_die die;
    mpz_t total;
} level_die;

static ndice_status add_run(walk *self, piece *part)
{
    level_die *faces = self->data;
    mpz_ptr weight = part->differences[0];
    mpz_ptr factor = part->differences[1];
    mpz_gcd(factor, faces->total, part->total);
    mpz_divexact(factor, part->total, factor);
    for (size_t i = 0; i < faces->die.run_count; i++)
        mpz_mul(faces->die.runs[i].weight, faces->die.runs[i].weight, factor);
    mpz_mul(faces->total, faces->total, factor);
    mpz_divexact(factor, faces->total, part->total);
    mpz_mul(weight, weight, factor);
    return nd_die_add(&faces->die, part->first, outcome_of(part, part->count - 1), weight)
               ? count_passes(self, part, (double)faces->die.run_count)
               : NDICE_ERROR_MEMORY;
}

/* `die` is set only on success. */
static ndice_status build_die(const nd_vertex **die, nd_push *push, const nd_vertex *roll,
                              size_t places)
{
    level_die faces = {0};
    mpz_init_set_ui(faces.total, 1);
    walk self = {.push = push,
                 .roll = roll,
                 .places = places,
                 .take = add_run,
                 .data = &faces,
                 .spare_terms = 1};
    ndice_status status = run(&self, places > 0 ? places + GUARD_BITS : ND_UNROUNDED);
    if (status == NDICE_OK) {
        const nd_vertex *built =
            nd_die_settle(&faces.die) ? nd_keep_die(push, &faces.die, roll->offset) : NULL;
        status = built ? NDICE_OK : NDICE_ERROR_MEMORY;
        *die = built ? built : *die;
    }
    nd_die_release(&faces.die);
    mpz_clear(faces.total);
    return status;
}

ndice_status nd_rounded_die(const nd_vertex **die, nd_push *push, const nd_vertex *roll,
                            size_t bits)
{
    return build_die(die, push, roll, bits + SPARE_BITS);
}

const nd_vertex *nd_die_by_pieces(nd_push *push, const nd_vertex *roll, double budget_ns)
{
    nd_outline outline;
    ndice_status status = nd_outline_of(&outline, push, roll);
    const bool is_level = outline.terms <= 1 && outline.period == 1;
    nd_outline_release(&outline);
    if (status == NDICE_OK)
        status = is_level ? nd_cost_pieces(&(nd_push_tally){.budget = {budget_ns, 0}}, push, roll,
                                           ND_UNROUNDED)
                          : NDICE_ERROR_NO_METHOD;
    const nd_vertex *die = roll;
    if (status == NDICE_OK)
        status = build_die(&die, push, roll, 0);
    return status == NDICE_ERROR_MEMORY ? NULL : die;
}
