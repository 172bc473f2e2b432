/* Arithmetic and comparison of independent rolls. */
#include "dist/operations.h"

#include "poly/multiply.h"

static int64_t product_of(int64_t a, int64_t b)
{
    return a * b;
}

static int64_t quotient_of(int64_t a, int64_t b)
{
    return (int64_t)nd_floor_divide(a, b);
}

static int64_t magnitude_of(int64_t a, int64_t unused)
{
    (void)unused;
    return a < 0 ? -a : a;
}

/* The first rows of b, whose products with the factor are below a positive bound; all for
 * INT64_MAX. A factor below 0 meets no row below 0. */
static nd_poly partners(const nd_poly *b, int64_t factor, int64_t bound)
{
    nd_poly some = *b;
    if (bound < INT64_MAX && factor > 0)
        some.length = nd_poly_find(b, (bound - 1) / factor + 1);
    return some;
}

/* `span` bounds the distance between two results. Products from `bound` on are left out. */
static ndice_status by_pairs(ndice_dist *out, const ndice_dist *a, const ndice_dist *b,
                             nd_pair_fn combine, double span, int64_t bound, nd_scope *scope)
{
    double pairs = 0;
    for (size_t row = 0; row < a->rows.length; row++)
        pairs += (double)partners(&b->rows, a->rows.outcomes[row], bound).length;
    nd_extent each = nd_dist_extent(b);
    each.rows = pairs / (double)a->rows.length;
    ND_TRY(nd_admit(nd_pairs_cost(nd_dist_extent(a), each, fmin(pairs, span + 1)),
                    scope->progress->ctx));
    nd_tally tally = {0};
    ndice_status status = NDICE_OK;
    for (size_t row = 0; status == NDICE_OK && row < a->rows.length; row++) {
        const nd_poly one = {
            .length = 1, .outcomes = a->rows.outcomes + row, .counts = a->rows.counts + row};
        const nd_poly some = partners(&b->rows, one.outcomes[0], bound);
        status = nd_tally_pairs(&tally, &one, &some, combine, scope->progress);
    }
    mpz_mul(out->total, a->total, b->total);
    const ndice_status finished = nd_tally_finish(&out->rows, &tally);
    return status != NDICE_OK ? status : finished;
}

static int64_t reach_of(const ndice_dist *dist)
{
    return ND_MAX(-nd_dist_lowest(dist), nd_dist_highest(dist));
}

/* Lowers `unknown` to the least product that the open factor's remainder can give. */
static ndice_status limit_product(nd_int128 *unknown, const ndice_dist *open,
                                  const ndice_dist *other, const nd_node *node, nd_scope *scope)
{
    if (!open->is_open)
        return NDICE_OK;
    if (nd_dist_highest(open) < 1)
        return ND_REACH_FARTHER;
    if (nd_dist_lowest(other) < 0)
        return ND_FAIL_ENDLESS(scope, node, "an endless roll times one that can be negative");
    const size_t positive = nd_poly_find(&other->rows, 1);
    if (positive < other->rows.length)
        *unknown =
            ND_MIN(*unknown, (nd_int128)nd_dist_highest(open) * other->rows.outcomes[positive]);
    return NDICE_OK;
}

static ndice_status multiply(ndice_dist *out, const ndice_dist *a, const ndice_dist *b,
                             const nd_node *node, nd_scope *scope)
{
    nd_int128 unknown = INT64_MAX;
    ND_TRY(limit_product(&unknown, a, b, node, scope));
    ND_TRY(limit_product(&unknown, b, a, node, scope));
    const double most = (double)reach_of(a) * (double)reach_of(b);
    const double span =
        fmin(most, (double)unknown) + (nd_dist_lowest(a) < 0 || nd_dist_lowest(b) < 0 ? most : 0);
    ND_TRY(by_pairs(out, a, b, product_of, span,
                    unknown > NDICE_MAX_OUTCOME ? INT64_MAX : (int64_t)unknown, scope));
    return nd_dist_fold(out, unknown);
}

static ndice_status divide(ndice_dist *out, const ndice_dist *a, const ndice_dist *b,
                           const nd_node *node, nd_scope *scope)
{
    if (a->is_open && (b->is_open || nd_dist_lowest(b) < 0))
        return ND_FAIL_ENDLESS(scope, node, "an endless roll over an endless or a negative one");
    if ((b->is_open && nd_dist_highest(b) <= reach_of(a)) || (a->is_open && nd_dist_highest(a) < 0))
        return ND_REACH_FARTHER;
    const size_t zero = nd_poly_find(&b->rows, 0);
    if (zero < b->rows.length && b->rows.outcomes[zero] == 0)
        return ND_FAIL_IN(scope, node->offset, NDICE_ERROR_INPUT, "the divisor can be 0");
    ND_TRY(by_pairs(out, a, b, quotient_of, 2 * (double)reach_of(a), INT64_MAX, scope));
    return nd_dist_fold(out, a->is_open ? nd_dist_highest(a) / nd_dist_highest(b) : INT64_MAX);
}

/* Walks the outcomes of two tables together, ascending. */
typedef struct {
    const nd_poly *tables[2];
    size_t rows[2];
    int64_t outcome;
    mpz_srcptr at[2]; /* each table's ways to roll the outcome */
    mpz_t below[2];   /* and to roll less */
    mpz_t zero;
} sweep;

static void sweep_start(sweep *walk, const nd_poly *a, const nd_poly *b)
{
    *walk = (sweep){.tables = {a, b}};
    mpz_inits(walk->below[0], walk->below[1], walk->zero, NULL);
    walk->at[0] = walk->at[1] = walk->zero;
}

/* False at the end, where it also releases the walk. */
static bool sweep_next(sweep *walk)
{
    walk->outcome = INT64_MAX;
    for (size_t i = 0; i < 2; i++) {
        mpz_add(walk->below[i], walk->below[i], walk->at[i]);
        if (walk->rows[i] < walk->tables[i]->length)
            walk->outcome = ND_MIN(walk->outcome, walk->tables[i]->outcomes[walk->rows[i]]);
    }
    for (size_t i = 0; i < 2; i++) {
        const nd_poly *table = walk->tables[i];
        const bool here =
            walk->rows[i] < table->length && table->outcomes[walk->rows[i]] == walk->outcome;
        walk->at[i] = here ? table->counts[walk->rows[i]++] : walk->zero;
    }
    if (walk->outcome == INT64_MAX)
        mpz_clears(walk->below[0], walk->below[1], walk->zero, NULL);
    return walk->outcome != INT64_MAX;
}

static ndice_status compare(ndice_dist *out, const ndice_dist *a, const ndice_dist *b,
                            const nd_node *node, nd_scope *scope)
{
    if (a->is_open && b->is_open)
        return ND_FAIL_ENDLESS(scope, node, "comparing two endless rolls");
    if (nd_dist_unknown_from(a) <= nd_dist_highest(b) ||
        nd_dist_unknown_from(b) <= nd_dist_highest(a))
        return ND_REACH_FARTHER;
    mpz_t ways[2];
    mpz_inits(ways[0], ways[1], NULL);
    sweep walk;
    for (sweep_start(&walk, &a->rows, &b->rows); sweep_next(&walk);) {
        mpz_addmul(ways[nd_relation_holds(node->relation, -1)], walk.below[0], walk.at[1]);
        mpz_addmul(ways[nd_relation_holds(node->relation, 0)], walk.at[0], walk.at[1]);
        mpz_addmul(ways[nd_relation_holds(node->relation, 1)], walk.at[0], walk.below[1]);
    }
    mpz_mul(out->total, a->total, b->total);
    ndice_status status = nd_poly_append(&out->rows, 0, ways[0]);
    if (status == NDICE_OK)
        status = nd_poly_append(&out->rows, 1, ways[1]);
    mpz_clears(ways[0], ways[1], NULL);
    return status;
}

ndice_status nd_evaluate_pair(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    ndice_dist a;
    ndice_dist b;
    nd_dist_init(&a);
    nd_dist_init(&b);
    ndice_status status = nd_evaluate(&a, node->child, scope);
    if (status == NDICE_OK)
        status = nd_evaluate(&b, node->child->next, scope);
    if (status == NDICE_OK && node->kind == ND_NODE_COMPARE)
        status = compare(out, &a, &b, node, scope);
    else if (status == NDICE_OK)
        status = (node->kind == ND_NODE_PRODUCT ? multiply : divide)(out, &a, &b, node, scope);
    nd_dist_clear(&a);
    nd_dist_clear(&b);
    return status;
}

/* best = max(best, other) */
static ndice_status take_greater(ndice_dist *best, const ndice_dist *other, nd_scope *scope)
{
    const double rows = (double)(best->rows.length + other->rows.length);
    const double limbs[] = {(double)mpz_size(best->total), (double)mpz_size(other->total)};
    const nd_cost cost = {rows * (ND_ROW_NS + nd_product_ns(limbs[0], limbs[1])),
                          nd_table_bytes(rows / 2, 64 * (limbs[0] + limbs[1]))};
    ND_TRY(nd_admit(cost, scope->progress->ctx));
    nd_poly greater = {0};
    ndice_status status = NDICE_OK;
    mpz_t ways;
    mpz_init(ways);
    sweep walk;
    for (sweep_start(&walk, &best->rows, &other->rows); sweep_next(&walk);) {
        mpz_add(ways, walk.below[1], walk.at[1]);
        mpz_mul(ways, ways, walk.at[0]);
        mpz_addmul(ways, walk.below[0], walk.at[1]);
        if (status == NDICE_OK)
            status = nd_poly_append(&greater, walk.outcome, ways);
    }
    mpz_clear(ways);
    nd_poly_replace(&best->rows, &greater);
    mpz_mul(best->total, best->total, other->total);
    return status != NDICE_OK ? status : nd_progress_add(scope->progress, cost.nanoseconds);
}

/* The least of some rolls is minus the greatest of their negatives. */
ndice_status nd_evaluate_extreme(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    const bool least = node->kind == ND_NODE_MIN;
    int64_t unknown = INT64_MAX;
    for (const nd_node *child = node->child; child; child = child->next) {
        ndice_dist part;
        nd_dist_init(&part);
        ndice_status status = nd_evaluate(&part, child, scope);
        if (status == NDICE_OK) {
            unknown = ND_MIN(unknown, nd_dist_unknown_from(&part));
            if (least)
                nd_poly_reverse(&part.rows, 0);
            if (child == node->child)
                nd_dist_swap(out, &part);
            else
                status = take_greater(out, &part, scope);
        }
        nd_dist_clear(&part);
        ND_TRY(status);
    }
    if (least)
        nd_poly_reverse(&out->rows, 0);
    return nd_dist_fold(out, unknown);
}

ndice_status nd_evaluate_abs(ndice_dist *out, const nd_node *node, nd_scope *scope)
{
    ndice_dist part;
    ndice_dist one;
    nd_dist_init(&part);
    nd_dist_init(&one);
    ndice_status status = nd_evaluate(&part, node->child, scope);
    if (status == NDICE_OK)
        status = nd_dist_unknown_from(&part) < 0 ? ND_REACH_FARTHER : nd_dist_set_constant(&one, 0);
    if (status == NDICE_OK)
        status =
            by_pairs(out, &part, &one, magnitude_of, (double)reach_of(&part), INT64_MAX, scope);
    if (status == NDICE_OK)
        status = nd_dist_fold(out, nd_dist_unknown_from(&part));
    nd_dist_clear(&part);
    nd_dist_clear(&one);
    return status;
}
