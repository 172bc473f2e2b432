/* One roll selects which other roll is made. The result counts as one die, in lowest terms. */
#include "dist/operations.h"

#include "poly/tally.h"
#include "poly/tuning.h"

typedef struct {
    nd_tally tally;
    mpz_t denominator; /* the lcm of the branches' totals so far */
    mpz_t factor;
    int64_t unknown_from;
} blend;

static ndice_status add_branch(blend *mix, const ndice_dist *branch, const mpz_t weight,
                               nd_scope *scope)
{
    const nd_poly *rows = &mix->tally.rows;
    mpz_gcd(mix->factor, mix->denominator, branch->total);
    mpz_divexact(mix->factor, branch->total, mix->factor);
    mpz_mul(mix->denominator, mix->denominator, mix->factor);
    const double bits = (double)(nd_bit_length(mix->denominator) + nd_bit_length(weight));
    const double most_rows = (double)(rows->length + branch->rows.length);
    ND_TRY(nd_admit((nd_cost){0, nd_table_bytes(most_rows, bits) + most_rows * ND_TALLY_ROW_BYTES},
                    scope->progress->ctx));
    for (size_t row = 0; mpz_cmp_ui(mix->factor, 1) != 0 && row < rows->length; row++)
        mpz_mul(rows->counts[row], rows->counts[row], mix->factor);

    mpz_divexact(mix->factor, mix->denominator, branch->total);
    mpz_mul(mix->factor, mix->factor, weight);
    for (size_t row = 0; row < branch->rows.length; row++)
        nd_tally_add_product(&mix->tally, branch->rows.outcomes[row], branch->rows.counts[row],
                             mix->factor);
    mix->unknown_from = ND_MIN(mix->unknown_from, nd_dist_unknown_from(branch));
    return nd_progress_add(scope->progress,
                           (double)branch->rows.length *
                               (ND_ROW_NS + nd_product_ns(bits / 128, bits / 128)));
}

static ndice_status mix_branches(ndice_dist *out, const ndice_dist *selector, nd_branch_fn branch,
                                 const nd_node *node, nd_scope *scope)
{
    blend mix = {.unknown_from = INT64_MAX};
    mpz_init_set_ui(mix.denominator, 1);
    mpz_init(mix.factor);
    ndice_status status = NDICE_OK;
    /* From the top, where totals are as a rule greatest, so that the denominator seldom grows. */
    for (size_t row = selector->rows.length; status == NDICE_OK && row-- > 0;) {
        const int64_t value = selector->rows.outcomes[row];
        ndice_dist part;
        nd_dist_init(&part);
        status = branch(&part, (nd_binding){value, value, value == nd_dist_unknown_from(selector)},
                        node, scope);
        if (status == NDICE_OK)
            status = add_branch(&mix, &part, selector->rows.counts[row], scope);
        nd_dist_clear(&part);
    }
    mpz_mul(out->total, mix.denominator, selector->total);
    mpz_clears(mix.denominator, mix.factor, NULL);
    const ndice_status finished = nd_tally_finish(&out->rows, &mix.tally);
    ND_TRY(status != NDICE_OK ? status : finished);
    nd_dist_normalise(out);
    return nd_dist_fold(out, mix.unknown_from);
}

/* With `zero_or_not`, the selector is first made 1 where it is 0, and else 0. */
static ndice_status select_and_mix(ndice_dist *out, const nd_node *selector, bool zero_or_not,
                                   nd_branch_fn branch, const nd_node *node, nd_scope *scope)
{
    ndice_dist values;
    nd_dist_init(&values);
    ndice_status status = nd_evaluate(&values, selector, scope);
    if (status == NDICE_OK && zero_or_not)
        status = nd_count_matches(&values, (nd_condition){ND_EQUAL, 0});
    if (status == NDICE_OK)
        status = mix_branches(out, &values, branch, node, scope);
    nd_dist_clear(&values);
    return status;
}

ndice_status nd_mix(ndice_dist *out, const nd_node *selector, nd_branch_fn branch,
                    const nd_node *node, nd_scope *scope)
{
    return select_and_mix(out, selector, false, branch, node, scope);
}

static ndice_status if_branch(ndice_dist *out, nd_binding is_zero, const nd_node *node,
                              nd_scope *scope)
{
    const nd_node *then = node->child->next;
    return nd_evaluate(out, is_zero.low != 0 ? then->next : then, scope);
}

ndice_status nd_evaluate_if(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    return select_and_mix(out, node->child, true, if_branch, node, scope);
}

static ndice_status let_branch(ndice_dist *out, nd_binding value, const nd_node *node,
                               nd_scope *scope)
{
    scope->names[node->name.depth] = value;
    return nd_evaluate(out, node->child->next, scope);
}

ndice_status nd_evaluate_let(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    return nd_mix(out, node->child, let_branch, node, scope);
}
