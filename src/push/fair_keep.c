/* Counts the rolls by their lowest and highest kept faces, v and u. The ways are polynomials in
 * those, to be summed over a polygon, and a polynomial's sum over any range follows from a few of
 * its values. docs/algorithms.md derives the terms. */
#include "push/fair_keep.h"

#include <stdlib.h>

#include "base/memory.h"
#include "poly/tuning.h"

typedef struct {
    const nd_fair_keep *pool;
    uint64_t dice;
    nd_int128 bound;
    uint64_t slope; /* the terms at hand need (kept - slope) v + slope u <= bound */
    uint64_t v;
    mpz_t term;
    mpz_t factor;
    mpz_t power;
    nd_progress *progress;
} counter;

typedef ndice_status (*polynomial_fn)(mpz_t value, counter *self, uint64_t x);

/* sum += f(first) + f(first + step) + ... up to `last`, for f of degree below the number of dice.
 * N such values add up to the sum over i of C(N, i + 1) times the i-th difference at the first. */
static ndice_status add_values(mpz_t sum, counter *self, polynomial_fn f, nd_int128 first,
                               nd_int128 last, uint64_t step)
{
    if (first > last)
        return NDICE_OK;
    const uint64_t count = (uint64_t)(last - first) / step + 1;
    const size_t points = ND_MIN(count, self->dice);
    mpz_t *values = nd_allocate(points, sizeof *values);
    if (!values)
        return NDICE_ERROR_MEMORY;
    ndice_status status = NDICE_OK;
    for (size_t i = 0; i < points; i++) {
        mpz_init(values[i]);
        if (status == NDICE_OK)
            status = f(values[i], self, (uint64_t)first + i * step);
    }
    for (size_t i = 0; i < points; i++) {
        mpz_bin_uiui(self->factor, count, i + 1);
        mpz_addmul(sum, self->factor, values[0]);
        for (size_t j = 0; i + j + 1 < points; j++)
            mpz_sub(values[j], values[j + 1], values[j]);
    }
    for (size_t i = 0; i < points; i++)
        mpz_clear(values[i]);
    free(values);
    return status;
}

/* term *= the ways that at most `dropped` of some dice lie beyond a face, on which the rest tie. */
static void multiply_by_end(counter *self, uint64_t dice, uint64_t dropped, uint64_t faces_beyond)
{
    mpz_set_ui(self->power, 0);
    for (uint64_t beyond = dropped + 1; beyond-- > 0;) {
        mpz_mul_ui(self->power, self->power, faces_beyond);
        mpz_bin_uiui(self->factor, dice, beyond);
        mpz_add(self->power, self->power, self->factor);
    }
    mpz_mul(self->term, self->term, self->power);
}

static void multiply_by_binomial(counter *self, uint64_t n, uint64_t k)
{
    mpz_bin_uiui(self->factor, n, k);
    mpz_mul(self->term, self->term, self->factor);
}

static double term_ns(const nd_fair_keep *pool)
{
    const double dropped = (double)pool->below + (double)pool->above;
    return (8 + dropped) * (40 + 2 * (dropped + (double)pool->kept));
}

/* The rolls in which every kept die shows v. */
static ndice_status ways_all_equal(mpz_t ways, counter *self, uint64_t v)
{
    const nd_fair_keep *pool = self->pool;
    for (uint64_t lower = 0; lower <= pool->below; lower++) {
        mpz_ui_pow_ui(self->term, v, lower);
        multiply_by_binomial(self, self->dice, lower);
        multiply_by_end(self, self->dice - lower, pool->above, pool->top - v);
        mpz_add(ways, ways, self->term);
        ND_TRY(nd_progress_add(self->progress, term_ns(pool)));
    }
    return NDICE_OK;
}

/* Of the kept dice, p show v, q show u, and m lie between. Those m meet the bound in the sum over j
 * of (-1)^j C(m, j) C(room + j, m) ways, and the terms of one slope have q + j = slope. */
static ndice_status ways_between(mpz_t ways, counter *self, uint64_t u)
{
    const nd_fair_keep *pool = self->pool;
    const uint64_t slope = self->slope;
    const uint64_t room =
        (uint64_t)(self->bound - (nd_int128)(pool->kept - slope) * self->v - (nd_int128)slope * u);
    for (uint64_t q = 1; q <= slope; q++) {
        for (uint64_t p = 1; p + slope <= pool->kept; p++) {
            const uint64_t m = pool->kept - p - q;
            const uint64_t j = slope - q;
            mpz_bin_uiui(self->term, room + j, m);
            multiply_by_binomial(self, m, j);
            multiply_by_binomial(self, self->dice, m);
            multiply_by_binomial(self, self->dice - m, pool->below + p);
            multiply_by_end(self, pool->below + p, pool->below, self->v);
            multiply_by_end(self, pool->above + q, pool->above, pool->top - u);
            (j % 2 == 0 ? mpz_add : mpz_sub)(ways, ways, self->term);
            ND_TRY(nd_progress_add(self->progress, term_ns(pool)));
        }
    }
    return NDICE_OK;
}

static ndice_status ways_from_lowest(mpz_t ways, counter *self, uint64_t v)
{
    const nd_int128 last =
        (self->bound - (nd_int128)(self->pool->kept - self->slope) * v) / self->slope;
    self->v = v;
    return add_values(ways, self, ways_between, (nd_int128)v + 1,
                      ND_MIN(last, (nd_int128)self->pool->top), 1);
}

/* Up to `corner`, u runs to the top face. Beyond, its end is linear in v within a residue class. */
static ndice_status add_slope(mpz_t ways, counter *self)
{
    const nd_int128 kept = self->pool->kept;
    const nd_int128 top = self->pool->top;
    const nd_int128 slope = self->slope;
    const nd_int128 last = ND_MIN(nd_floor_divide(self->bound - slope, kept), top - 1);
    const nd_int128 corner = ND_MAX(nd_floor_divide(self->bound - slope * top, kept - slope), -1);
    ND_TRY(add_values(ways, self, ways_from_lowest, 0, ND_MIN(corner, last), 1));
    for (nd_int128 first = corner + 1; first <= corner + slope; first++)
        ND_TRY(add_values(ways, self, ways_from_lowest, first, last, self->slope));
    return NDICE_OK;
}

ndice_status nd_fair_keep_ways(mpz_t ways, const nd_fair_keep *pool, nd_int128 bound,
                               nd_progress *progress)
{
    counter self = {.pool = pool,
                    .dice = pool->below + pool->kept + pool->above,
                    .bound = bound,
                    .progress = progress};
    if (bound >= (nd_int128)pool->kept * pool->top) {
        mpz_ui_pow_ui(ways, pool->top + 1, self.dice);
        return NDICE_OK;
    }
    mpz_set_ui(ways, 0);
    mpz_inits(self.term, self.factor, self.power, NULL);
    ndice_status status =
        add_values(ways, &self, ways_all_equal, 0, nd_floor_divide(bound, pool->kept), 1);
    for (self.slope = 1; status == NDICE_OK && self.slope < pool->kept; self.slope++)
        status = add_slope(ways, &self);
    mpz_clears(self.term, self.factor, self.power, NULL);
    return status;
}

nd_cost nd_fair_keep_cost(const nd_fair_keep *pool)
{
    const double kept = (double)pool->kept;
    const double dice = (double)pool->below + kept + (double)pool->above;
    return (nd_cost){dice * dice * (1 + pow(kept + 1, 4) / 12) * term_ns(pool),
                     nd_table_bytes(2 * dice + 8, 64 * dice)};
}
