/* The chance that play lasts beyond many steps, by squaring the matrix of a chain with few states.
 * Time O(states^3) products, the longest of a fraction of the answer's length. */
#include <stdlib.h>

#include "base/memory.h"
#include "dist/play/chain.h"
#include "poly/tuning.h"

/* Below this, the vector takes the remaining steps for less than one more squaring. */
static uint64_t few_steps(size_t states)
{
    return (uint64_t)sqrt(2 * (double)states) + 1;
}

nd_cost nd_squaring_cost(const nd_chain *chain, uint64_t steps)
{
    const double states = (double)chain->state_count;
    if (!chain->order || states > ND_MOST_SQUARED_STATES)
        return ND_IMPOSSIBLE;
    const double bits = nd_log2(chain->start.total) + (double)steps * chain->facts.step_bits;
    const double few = (double)few_steps(chain->state_count);
    const double entry_bits = 2 * bits / few + chain->facts.step_bits;
    const double limbs = nd_limbs_for(entry_bits / 2);
    const double small_ns = log2((double)steps + 2) * ND_CALL_NS;
    return (nd_cost){states * states * (states + few * few) *
                         (nd_product_ns(limbs, limbs) + small_ns),
                     nd_table_bytes(2 * states * states, entry_bits) +
                         nd_table_bytes(2 * states + 2 * ND_PRODUCT_PEAK, bits)};
}

/* Replaces some rows by their product with the matrix, which may be themselves. */
static ndice_status multiply(mpz_t *rows, size_t count, mpz_t *matrix, size_t size, mpz_t *spare,
                             nd_evaluator *evaluator)
{
    for (size_t cell = 0; cell < count * size; cell++) {
        mpz_set_ui(spare[cell], 0);
        for (size_t via = 0; via < size; via++) {
            mpz_srcptr left = rows[cell - cell % size + via];
            mpz_srcptr right = matrix[via * size + cell % size];
            mpz_addmul(spare[cell], left, right);
            ND_TRY(nd_count_work(
                nd_product_ns((double)mpz_size(left) + 1, (double)mpz_size(right) + 1), evaluator));
        }
    }
    for (size_t cell = 0; cell < count * size; cell++)
        mpz_swap(rows[cell], spare[cell]);
    return NDICE_OK;
}

/* `cells` are zeros, for two matrices and a vector. States that have ended take no part. */
static ndice_status raise_power(mpz_t ways, mpz_t total, mpz_t *cells, const nd_chain *chain,
                                uint64_t steps, nd_evaluator *evaluator)
{
    const size_t size = chain->state_count;
    mpz_t *matrix = cells;
    mpz_t *spare = matrix + size * size;
    mpz_t *vector = spare + size * size;
    mpz_set_ui(total, 1);
    for (size_t i = 0; i < chain->round_count; i++)
        mpz_lcm(total, total, chain->rounds[i].total);
    for (size_t state = 0; state < size; state++) {
        const nd_edges edges = nd_edges_of(chain, state);
        if (edges.count == 0)
            continue;
        if (state < chain->start.rows.length)
            mpz_set(vector[state], chain->start.rows.counts[state]);
        mpz_divexact(ways, total, edges.total);
        for (size_t k = 0; k < edges.count; k++)
            if (!nd_has_ended(chain, edges.targets[k]))
                mpz_mul(matrix[state * size + edges.targets[k]], ways, edges.weights[k]);
    }
    ND_TRY(nd_admit_integer((double)steps * nd_log2(total), evaluator->progress->ctx));
    mpz_pow_ui(total, total, steps);
    mpz_mul(total, total, chain->start.total);
    while (steps > 0) {
        const bool squares = steps % 2 == 0 && steps > few_steps(size);
        ND_TRY(multiply(squares ? matrix : vector, squares ? size : 1, matrix, size, spare,
                        evaluator));
        steps = squares ? steps / 2 : steps - 1;
    }
    mpz_set_ui(ways, 0);
    for (size_t state = 0; state < size; state++)
        mpz_add(ways, ways, vector[state]);
    return NDICE_OK;
}

ndice_status nd_lasts_beyond(mpz_t ways, mpz_t total, const nd_chain *chain, uint64_t steps,
                             nd_evaluator *evaluator)
{
    ND_TRY(nd_admit_work(nd_squaring_cost(chain, steps), evaluator));
    const size_t count = (2 * chain->state_count + 1) * chain->state_count;
    mpz_t *cells = nd_allocate(count, sizeof *cells);
    if (!cells)
        return NDICE_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        mpz_init(cells[i]);
    const ndice_status status = raise_power(ways, total, cells, chain, steps, evaluator);
    for (size_t i = 0; i < count; i++)
        mpz_clear(cells[i]);
    free(cells);
    return status;
}
