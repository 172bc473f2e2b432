#include "enclose/points.h"

void nd_points_start(nd_points *points, const nd_ball *radius)
{
    nd_batch_start(&points->z, radius);
    for (size_t i = 0; i < ND_LENGTH(points->powers.items); i++)
        points->powers.items[i].step = points->sums.items[i].step = 0;
    points->powers.oldest = points->sums.oldest = 0;
    points->products = 0;
}

static void multiply(nd_batch *out, nd_points *points, const nd_batch *a, const nd_batch *b)
{
    nd_batch_multiply(out, a, b);
    points->products++;
}

/* x^terms and, unless `sum` is NULL, the sum of the lower powers, by doubling. Neither is x. */
static void start_progression(nd_batch *power, nd_batch *sum, nd_points *points, const nd_batch *x,
                              uint64_t terms)
{
    nd_batch_set(power, x);
    if (sum)
        nd_batch_set_one(sum, x->count);
    for (int bit = 62 - __builtin_clzl(terms); bit >= 0; bit--) {
        if (sum) {
            nd_batch upper;
            multiply(&upper, points, sum, power);
            nd_batch_add(sum, sum, &upper);
        }
        multiply(power, points, power, power);
        if (terms >> bit & 1) {
            if (sum)
                nd_batch_add(sum, sum, power);
            multiply(power, points, power, x);
        }
    }
}

static void extend(nd_progression *known, bool with_sum, nd_points *points, const nd_batch *x,
                   uint64_t more)
{
    nd_batch power, sum;
    if (more > 1)
        start_progression(&power, with_sum ? &sum : NULL, points, x, more);
    if (with_sum && more > 1)
        multiply(&sum, points, &sum, &known->power);
    if (with_sum)
        nd_batch_add(&known->sum, &known->sum, more > 1 ? &sum : &known->power);
    multiply(&known->power, points, &known->power, more > 1 ? &power : x);
    known->terms += more;
}

/* It lasts until the next call for the same `recent`. */
static const nd_progression *find(nd_recent *recent, nd_points *points, const nd_batch *x,
                                  uint64_t step, uint64_t terms)
{
    const bool with_sum = recent == &points->sums;
    nd_progression *nearest = NULL;
    for (size_t i = 0; i < ND_LENGTH(recent->items); i++) {
        nd_progression *known = &recent->items[i];
        if (known->step == step && known->terms <= terms &&
            known->terms > (nearest ? nearest->terms : terms - terms / 4 - 1))
            nearest = known;
    }
    if (!nearest) {
        nearest = &recent->items[recent->oldest++ % ND_LENGTH(recent->items)];
        nearest->step = step;
        nearest->terms = terms;
        start_progression(&nearest->power, with_sum ? &nearest->sum : NULL, points, x, terms);
    } else if (nearest->terms < terms) {
        extend(nearest, with_sum, points, x, terms - nearest->terms);
    }
    return nearest;
}

static const nd_batch *power_of_z(nd_points *points, uint64_t exponent)
{
    return exponent == 1 ? &points->z
                         : &find(&points->powers, points, &points->z, 1, exponent)->power;
}

/* 1 + z^step + ..., for two terms or more. It may be put in `storage`. */
static const nd_batch *geometric(nd_batch *storage, nd_points *points, uint64_t step,
                                 uint64_t terms)
{
    const nd_batch *x = power_of_z(points, step);
    if (terms > 2)
        return &find(&points->sums, points, x, step, terms)->sum;
    mpz_t one;
    nd_batch_add_integer(storage, x, mpz_roinit_n(one, &(mp_limb_t){1}, 1));
    points->products += 0.3;
    return storage;
}

/* Returns `value` itself for a weight of 1, and otherwise `storage`. */
static const nd_batch *weighted(nd_batch *storage, nd_points *points, const nd_batch *value,
                                const mpz_t weight)
{
    if (mpz_cmp_ui(weight, 1) == 0)
        return value;
    nd_batch_multiply_integer(storage, value, weight);
    points->products += 0.5;
    return storage;
}

static const nd_batch *whole_run(nd_batch *storage, nd_points *points, uint64_t step,
                                 const nd_run *run)
{
    return weighted(storage, points,
                    geometric(storage, points, step, nd_distance(run->first, run->last) + 1),
                    run->weight);
}

/* Horner's rule over the runs, from the highest. */
void nd_points_die(nd_batch *out, nd_points *points, const nd_factor *factor)
{
    const nd_run *top = &factor->die.runs[factor->die.run_count - 1];
    const bool starts_with_run = top->last > top->first;
    const nd_batch *value = starts_with_run ? whole_run(out, points, factor->step, top) : NULL;
    for (const nd_run *run = top; run > factor->die.runs;) {
        run--;
        const nd_batch *gap =
            power_of_z(points, factor->step * nd_distance(run->first, run[1].first));
        if (value) {
            multiply(out, points, value, gap);
            value = out;
        } else {
            value = weighted(out, points, gap, top->weight);
        }
        if (run->last > run->first) {
            nd_batch part;
            nd_batch_set(out, value); /* the next power may replace the last */
            nd_batch_add(out, out, whole_run(&part, points, factor->step, run));
        } else {
            nd_batch_add_integer(out, value, run->weight);
        }
        points->products += 0.5;
        value = out;
    }
    if (value && value != out)
        nd_batch_set(out, value);
}

void nd_points_sum(nd_batch *out, nd_points *points, const nd_sum *sum, uint64_t terms)
{
    nd_batch die, power;
    start_progression(&power, out, points, &points->z, terms);
    for (size_t i = 0; i < sum->factors.count; i++) {
        const nd_factor *factor = &sum->factors.items[i];
        nd_points_die(&die, points, factor);
        if (factor->copies > 1)
            start_progression(&power, NULL, points, &die, factor->copies);
        multiply(out, points, out, factor->copies > 1 ? &power : &die);
    }
}

static double doubling_products(uint64_t exponent)
{
    return exponent > 1 ? 62 - __builtin_clzl(exponent) + __builtin_popcountl(exponent) : 0;
}

double nd_factor_products(const nd_sum *sum, size_t index)
{
    const nd_factor *factor = &sum->factors.items[index];
    const uint64_t width = nd_factor_width(factor);
    const uint64_t wider = width - (index > 0 ? ND_MIN(nd_factor_width(factor - 1), width) : 0);
    const double runs = (double)factor->die.run_count;
    const double stepping = (wider > 0) + doubling_products(wider);
    double die = 0;
    if (nd_die_highest(&factor->die) == 1)
        die = stepping + 0.5 * runs;
    else if (nd_factor_is_fair(factor))
        die = stepping + 0.5 +
              (factor->step > 1 ? 2.5 * doubling_products((uint64_t)nd_die_highest(&factor->die))
                                : 0);
    else
        die = runs * (1.5 + doubling_products(width / factor->die.run_count));
    return 1 + doubling_products(factor->copies) + die;
}
