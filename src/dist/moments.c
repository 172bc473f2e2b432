#include "dist/moments.h"

#include "dist/operation.h"
#include "dist/split_die.h"

void nd_derivatives_init(nd_derivatives *derivatives)
{
    for (size_t i = 0; i < ND_CUMULANTS; i++)
        mpq_init(derivatives->of[i]);
}

void nd_derivatives_clear(nd_derivatives *derivatives)
{
    for (size_t i = 0; i < ND_CUMULANTS; i++)
        mpq_clear(derivatives->of[i]);
}

/* out += the derivatives of f(g(t)), where g(0) = 0, by Faa di Bruno's formula. */
static void add_composition(nd_derivatives *out, const nd_derivatives *f, const nd_derivatives *g)
{
    /* Each term: its coefficient, then the orders of its derivatives of g. Their sum is the order
     * of the result, and their number that of the derivative of f. */
    static const unsigned terms[][1 + ND_CUMULANTS] = {
        {1, 1}, {1, 2},    {1, 1, 1}, {1, 3},       {3, 1, 2},      {1, 1, 1, 1},
        {1, 4}, {4, 1, 3}, {3, 2, 2}, {6, 1, 1, 2}, {1, 1, 1, 1, 1}};
    mpq_t term;
    mpq_init(term);
    for (size_t i = 0; i < ND_LENGTH(terms); i++) {
        size_t order = 0;
        size_t parts = 0;
        mpq_set_ui(term, terms[i][0], 1);
        for (; parts < ND_CUMULANTS && terms[i][1 + parts] != 0; parts++) {
            order += terms[i][1 + parts];
            mpq_mul(term, term, g->of[terms[i][1 + parts] - 1]);
        }
        mpq_mul(term, term, f->of[parts - 1]);
        mpq_add(out->of[order - 1], out->of[order - 1], term);
    }
    mpq_clear(term);
}

/* out += the cumulants, times copies * multiplier^order. */
static void add_scaled(nd_derivatives *out, const nd_derivatives *cumulants, nd_use use)
{
    mpq_t factor;
    mpq_t term;
    mpq_inits(factor, term, NULL);
    mpq_set_ui(factor, use.copies, 1);
    for (size_t i = 0; i < ND_CUMULANTS; i++) {
        mpz_mul_ui(mpq_numref(factor), mpq_numref(factor), use.multiplier.magnitude);
        if (use.multiplier.negative)
            mpq_neg(factor, factor);
        mpq_mul(term, factor, cumulants->of[i]);
        mpq_add(out->of[i], out->of[i], term);
    }
    mpq_clears(factor, term, NULL);
}

/* sums[r-1] += 240 times the run's weighted r-th powers. With s = first + last and u = length^2 -
 * 1, their means are s/2, (3s^2 + u)/12, s(s^2 + u)/8 and (15s^4 + 30s^2 u + u(3u - 4))/240. */
static void add_power_sums(nd_derivatives *sums, const nd_run *run)
{
    const uint64_t length = nd_distance(run->first, run->last) + 1;
    mpz_t s, u, square, means[ND_CUMULANTS];
    mpz_inits(s, u, square, means[0], means[1], means[2], means[3], NULL);
    mpz_set_si(s, run->first);
    mpz_mul_2exp(s, s, 1);
    mpz_add_ui(s, s, length - 1);
    mpz_ui_pow_ui(u, length, 2);
    mpz_sub_ui(u, u, 1);
    mpz_mul(square, s, s);
    mpz_mul_ui(means[0], s, 120);
    mpz_mul_ui(means[1], square, 60);
    mpz_addmul_ui(means[1], u, 20);
    mpz_add(means[2], square, u);
    mpz_add(means[3], means[2], u);
    mpz_mul(means[2], means[2], s);
    mpz_mul_ui(means[2], means[2], 30);
    mpz_mul(means[3], means[3], square);
    mpz_mul_ui(means[3], means[3], 15);
    mpz_mul_ui(square, u, 3);
    mpz_sub_ui(square, square, 4);
    mpz_addmul(means[3], square, u);
    for (size_t i = 0; i < ND_CUMULANTS; i++) {
        mpz_mul_ui(means[i], means[i], length);
        mpz_addmul(mpq_numref(sums->of[i]), means[i], run->weight);
    }
    mpz_clears(s, u, square, means[0], means[1], means[2], means[3], NULL);
}

/* out += the derivatives of sign * log(1 + sign * (sum of w (e^(at) - 1)) / total), over the die's
 * faces a of weight w. With sign 1 and the die's own total, those are its cumulants. */
static void add_log_series(nd_derivatives *out, const nd_die *die, const mpz_t total, int sign)
{
    nd_derivatives moments;
    nd_derivatives logarithm;
    nd_derivatives_init(&moments);
    nd_derivatives_init(&logarithm);
    for (size_t i = 0; i < die->run_count; i++)
        add_power_sums(&moments, &die->runs[i]);
    const long coefficients[] = {1, -sign, 2, -6L * sign};
    for (size_t i = 0; i < ND_CUMULANTS; i++) {
        mpz_mul_ui(mpq_denref(moments.of[i]), total, 240);
        mpq_canonicalize(moments.of[i]);
        mpq_set_si(logarithm.of[i], coefficients[i], 1);
    }
    add_composition(out, &logarithm, &moments);
    nd_derivatives_clear(&moments);
    nd_derivatives_clear(&logarithm);
}

static void add_die(nd_derivatives *out, const nd_die *die)
{
    mpz_t total;
    mpz_init(total);
    nd_die_total(total, die);
    add_log_series(out, die, total, 1);
    mpz_clear(total);
}

/* The die's generating function is S(t) / (W - E(t)), for its stopping and exploding faces. */
static ndice_status add_endless(nd_derivatives *out, const nd_vertex *vertex,
                                nd_evaluator *evaluator)
{
    nd_split_die split;
    nd_die stopping = {0};
    nd_die exploding = {0};
    ndice_status status = nd_split_exploding(&split, vertex, evaluator);
    if (status == NDICE_OK)
        status = nd_die_from_poly(&stopping, &split.stopping);
    if (status == NDICE_OK)
        status = nd_die_from_poly(&exploding, &split.exploding);
    if (status == NDICE_OK) {
        add_die(out, &stopping);
        nd_die_total(split.total, &stopping);
        add_log_series(out, &exploding, split.total, -1);
    }
    nd_die_release(&stopping);
    nd_die_release(&exploding);
    nd_split_die_clear(&split);
    return status;
}

/* `dice` is an ND_COPIES or an ND_ENDLESS, of which only the die counts. */
static ndice_status add_counted_dice(nd_derivatives *out, const nd_vertex *number,
                                     const nd_vertex *dice, nd_evaluator *evaluator)
{
    nd_derivatives count;
    nd_derivatives die;
    nd_derivatives_init(&count);
    nd_derivatives_init(&die);
    ndice_status status = nd_cumulants(&count, number, evaluator);
    if (status == NDICE_OK)
        status = dice->kind == ND_ENDLESS ? add_endless(&die, dice, evaluator)
                                          : nd_cumulants(&die, dice->operands[0], evaluator);
    add_composition(out, &count, &die);
    nd_derivatives_clear(&count);
    nd_derivatives_clear(&die);
    return status;
}

static ndice_status add_table(nd_derivatives *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    if (nd_bound_of(vertex, evaluator).is_unbounded)
        return ND_FAIL_ENDLESS(evaluator, vertex,
                               "the moments of this function of an endless roll");
    ndice_dist table;
    nd_dist_init(&table);
    nd_die die = {0};
    ndice_status status = nd_find_table(&table, vertex, ND_NEED_ALL, evaluator);
    if (status == NDICE_OK)
        status = nd_die_from_poly(&die, &table.rows);
    if (status == NDICE_OK)
        add_die(out, &die);
    nd_die_release(&die);
    nd_dist_clear(&table);
    return status;
}

/* Whether the term is a rolled, and surely valid, number of dice. */
static bool is_rolled_count(const nd_vertex *term, const nd_evaluator *evaluator)
{
    return term->kind == ND_LET && term->slot == ND_COUNT_SLOT &&
           term->operands[1]->kind != ND_KEEP &&
           nd_bound_of(term->operands[0], evaluator).range.low >= 0;
}

static ndice_status add_other(nd_terms *terms, const nd_vertex *term, nd_use use)
{
    nd_evaluator *evaluator = terms->evaluator;
    nd_derivatives one;
    nd_derivatives_init(&one);
    ndice_status status = NDICE_OK;
    if (term->kind == ND_ENDLESS && nd_bound_of(term->operands[1], evaluator).range.low >= 0)
        status = add_counted_dice(&one, term->operands[1], term, evaluator);
    else if (is_rolled_count(term, evaluator))
        status = add_counted_dice(&one, term->operands[0], term->operands[1], evaluator);
    else
        status = add_table(&one, term, evaluator);
    add_scaled(terms->data, &one, use);
    nd_derivatives_clear(&one);
    return status;
}

ndice_status nd_cumulants(nd_derivatives *out, const nd_vertex *vertex, nd_evaluator *evaluator)
{
    nd_terms terms = {evaluator, vertex, add_other, .data = out};
    const ndice_status status = nd_gather(&terms, vertex, ND_USE_ONCE);
    for (size_t i = 0; status == NDICE_OK && i < terms.sum.factors.count; i++) {
        const nd_factor *factor = &terms.sum.factors.items[i];
        nd_derivatives one;
        nd_derivatives_init(&one);
        add_die(&one, &factor->die);
        add_scaled(out, &one, (nd_use){{.magnitude = factor->step}, factor->copies});
        nd_derivatives_clear(&one);
    }
    mpq_t lowest;
    mpq_init(lowest);
    mpq_set_si(lowest, (int64_t)terms.lowest, 1);
    mpq_add(out->of[0], out->of[0], lowest);
    mpq_clear(lowest);
    nd_sum_release(&terms.sum);
    return status;
}
