/* Dixon's method: one factoring modulo a prime gives the solution digit by digit in that base, and
 * Euclid's algorithm turns the digits into fractions. Those are put into the equations, so they are
 * right whenever they are accepted, and a short solution is found early. */
#include "dist/play/balance.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dist/play/factors.h"
#include "poly/tuning.h"

enum {
    DIGIT_BITS = 61,
    VECTORS = 4
};

typedef struct {
    nd_evaluator *evaluator;
    nd_matrix matrix;
    double determinant_bits; /* at most */
    nd_lu lu;
    uint64_t *residues;
    mpz_t *rest;     /* the inflow that the digits so far leave, over the modulus */
    mpz_t *digits;   /* the solution, modulo `modulus` */
    mpz_t *solution; /* times `denominator` */
    mpz_t *spare;
    mpz_t modulus;
    mpz_t denominator;
    double bytes;
} solver;

/* The place of a state among some in descending order. */
static size_t place_of(uint32_t state, const uint32_t *states, size_t size)
{
    size_t low = 0;
    while (size > 1) {
        low += states[low + size / 2] >= state ? size / 2 : 0;
        size -= size / 2;
    }
    return low;
}

static void release_matrix(nd_matrix *matrix)
{
    free((void *)matrix->totals);
    free(matrix->first_link);
    free(matrix->links);
}

static size_t count_edges(const nd_chain *chain, size_t first, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += nd_edges_of(chain, chain->order[first + i]).count;
    return count;
}

static double matrix_bytes(double size, double edges)
{
    return edges * sizeof(nd_link) + size * (sizeof(nd_factor_row) + 5 * sizeof(uint64_t));
}

/* It must be released even after a failure. */
static ndice_status build_matrix(nd_matrix *matrix, const nd_chain *chain, size_t first,
                                 size_t size)
{
    const uint32_t *states = chain->order + first;
    *matrix = (nd_matrix){size, (mpz_srcptr *)nd_allocate(size, sizeof(mpz_srcptr)),
                          nd_allocate(size + 1, sizeof(size_t)),
                          nd_allocate(count_edges(chain, first, size), sizeof(nd_link))};
    if (!matrix->totals || !matrix->first_link || !matrix->links)
        return NDICE_ERROR_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        const nd_edges edges = nd_edges_of(chain, states[i]);
        matrix->totals[i] = edges.total;
        for (size_t k = 0; k < edges.count; k++)
            if (chain->component[edges.targets[k]] == chain->component[states[i]])
                matrix->links[count++] =
                    (nd_link){place_of(edges.targets[k], states, size), edges.weights[k]};
        matrix->first_link[i + 1] = count;
    }
    return NDICE_OK;
}

static double determinant_bits(const nd_chain *chain, size_t first, size_t size)
{
    double bits = 1;
    for (size_t i = 0; i < size; i++)
        bits += nd_log2(nd_edges_of(chain, chain->order[first + i]).total);
    return bits;
}

/* One more digit, of a solution of so many. */
static double digit_ns(double size, double links, double entries, double limbs)
{
    return ND_MODULAR_NS * entries + ND_CALL_NS * (links + 4 * size) + 2 * size * limbs;
}

static ndice_status add_digit(solver *self)
{
    const nd_matrix *matrix = &self->matrix;
    const uint64_t prime = self->lu.prime;
    size_t limbs = mpz_size(self->modulus);
    for (size_t i = 0; i < matrix->size; i++) {
        self->residues[i] = mpz_fdiv_ui(self->rest[i], prime);
        limbs = ND_MAX(limbs, mpz_size(self->rest[i]));
    }
    nd_lu_solve(self->residues, &self->lu);
    for (size_t i = 0; i < matrix->size; i++) {
        const uint64_t digit = self->residues[i];
        mpz_addmul_ui(self->digits[i], self->modulus, digit);
        mpz_submul_ui(self->rest[i], matrix->totals[i], digit);
        for (size_t k = matrix->first_link[i]; k < matrix->first_link[i + 1]; k++)
            mpz_addmul_ui(self->rest[matrix->links[k].to], matrix->links[k].weight, digit);
    }
    for (size_t i = 0; i < matrix->size; i++)
        mpz_divexact_ui(self->rest[i], self->rest[i], prime);
    mpz_mul_ui(self->modulus, self->modulus, prime);
    return nd_count_work(digit_ns((double)matrix->size, (double)matrix->first_link[matrix->size],
                                  (double)self->lu.entry_count, (double)limbs),
                         self->evaluator);
}

/* Multiplies the denominator by the least factor that leaves the value, times it, within so many
 * bits of a multiple of the modulus. */
static ndice_status extend_denominator(solver *self, const mpz_t value, int64_t bits)
{
    mpz_t remainders[2];
    mpz_t factors[2];
    mpz_t quotient;
    mpz_init_set(remainders[0], self->modulus);
    mpz_init_set(remainders[1], value);
    mpz_inits(factors[0], quotient, NULL);
    mpz_init_set_ui(factors[1], 1);
    ndice_status status = NDICE_OK;
    while (status == NDICE_OK && nd_bit_length(remainders[1]) > bits) {
        mpz_tdiv_qr(quotient, remainders[0], remainders[0], remainders[1]);
        mpz_addmul(factors[0], quotient, factors[1]);
        mpz_swap(remainders[0], remainders[1]);
        mpz_swap(factors[0], factors[1]);
        status = nd_count_work(4 * ND_CALL_NS + (double)mpz_size(self->modulus), self->evaluator);
    }
    mpz_mul(self->denominator, self->denominator, factors[1]);
    mpz_clears(remainders[0], remainders[1], factors[0], factors[1], quotient, NULL);
    return status;
}

static ndice_status find_numerator(solver *self, size_t i)
{
    const double limbs = (double)mpz_size(self->modulus);
    mpz_mul(self->solution[i], self->digits[i], self->denominator);
    mpz_mod(self->solution[i], self->solution[i], self->modulus);
    return nd_count_work(3 * nd_product_ns(limbs, (double)mpz_size(self->denominator)),
                         self->evaluator);
}

/* Whether the solution meets the equations. */
static ndice_status is_balanced(bool *holds, solver *self, mpz_t *inflow, mpz_t *sums)
{
    const nd_matrix *matrix = &self->matrix;
    const double limbs = (double)mpz_size(self->modulus);
    for (size_t i = 0; i < matrix->size; i++) {
        mpz_mul(sums[i], inflow[i], self->denominator);
        mpz_submul(sums[i], matrix->totals[i], self->solution[i]);
        ND_TRY(
            nd_count_work(nd_product_ns(limbs, (double)mpz_size(inflow[i]) + 1), self->evaluator));
    }
    for (size_t i = 0; i < matrix->size; i++) {
        for (size_t k = matrix->first_link[i]; k < matrix->first_link[i + 1]; k++)
            mpz_addmul(sums[matrix->links[k].to], matrix->links[k].weight, self->solution[i]);
        ND_TRY(nd_count_work((double)(matrix->first_link[i + 1] - matrix->first_link[i]) *
                                 nd_product_ns(limbs, (double)mpz_size(matrix->totals[i])),
                             self->evaluator));
    }
    *holds = true;
    for (size_t i = 0; i < matrix->size; i++)
        *holds &= mpz_sgn(sums[i]) == 0;
    return NDICE_OK;
}

/* The modulus's bits beyond the inflow's are shared between the numerators and the denominator. */
static ndice_status try_fractions(bool *is_found, solver *self, mpz_t *inflow, int64_t inflow_bits)
{
    const int64_t bits = nd_bit_length(self->modulus) - 2;
    const int64_t lower_bits =
        ND_MIN((bits - inflow_bits) / 2, (int64_t)self->determinant_bits + 1);
    size_t stale = 0;
    mpz_set_ui(self->denominator, 1);
    for (size_t i = 0; i < self->matrix.size; i++) {
        ND_TRY(find_numerator(self, i));
        if (nd_bit_length(self->solution[i]) <= bits - lower_bits)
            continue;
        ND_TRY(extend_denominator(self, self->solution[i], bits - lower_bits));
        if (nd_bit_length(self->denominator) > lower_bits)
            return NDICE_OK;
        stale = i + 1;
    }
    for (size_t i = 0; i < stale; i++)
        ND_TRY(find_numerator(self, i));
    return is_balanced(is_found, self, inflow, self->spare);
}

static int64_t longest(mpz_t *values, size_t size)
{
    int64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = ND_MAX(bits, nd_bit_length(values[i]));
    return bits;
}

static double vector_bytes(double size, double bits)
{
    return nd_table_bytes((VECTORS + 2) * size + 2 * ND_PRODUCT_PEAK, bits);
}

static ndice_status solve(solver *self, mpz_t *inflow)
{
    const size_t size = self->matrix.size;
    const int64_t inflow_bits = longest(inflow, size);
    for (size_t i = 0; i < size; i++) {
        mpz_set(self->rest[i], inflow[i]);
        mpz_set_ui(self->digits[i], 0);
    }
    mpz_set_ui(self->modulus, 1);
    bool is_found = false;
    for (int64_t spare = 2 * (int64_t)DIGIT_BITS; !is_found; spare += spare / 3) {
        const double bits = (double)(inflow_bits + spare);
        ND_TRY(nd_admit_integer(2 * bits, self->evaluator->progress->ctx));
        ND_TRY(nd_reserve_bytes(&self->bytes, vector_bytes((double)size, bits), self->evaluator));
        while (nd_bit_length(self->modulus) < inflow_bits + spare)
            ND_TRY(add_digit(self));
        ND_TRY(try_fractions(&is_found, self, inflow, inflow_bits));
    }
    return NDICE_OK;
}

/* A long inflow would take as many digits, so each state's is a multiple of the solution for 1. */
static ndice_status solve_by_units(solver *self, mpz_t *values, mpz_t denominator, mpz_t *unit,
                                   mpz_t *sums)
{
    const size_t size = self->matrix.size;
    const double limbs = nd_limbs_for((double)longest(values, size) + self->determinant_bits);
    ND_TRY(nd_reserve_bytes(&self->bytes, vector_bytes((double)size, 64 * limbs), self->evaluator));
    mpz_set_ui(denominator, 1);
    for (size_t source = 0; source < size; source++) {
        if (mpz_sgn(values[source]) == 0)
            continue;
        mpz_set_ui(unit[source], 1);
        ND_TRY(solve(self, unit));
        mpz_set_ui(unit[source], 0);
        mpz_ptr common = self->modulus;
        mpz_gcd(common, denominator, self->denominator);
        mpz_divexact(self->denominator, self->denominator, common);
        mpz_divexact(common, denominator, common);
        mpz_mul(values[source], values[source], common);
        mpz_mul(denominator, denominator, self->denominator);
        for (size_t i = 0; i < size; i++) {
            mpz_mul(sums[i], sums[i], self->denominator);
            mpz_addmul(sums[i], values[source], self->solution[i]);
            ND_TRY(nd_count_work(2 * nd_product_ns(limbs, nd_limbs_for(self->determinant_bits)),
                                 self->evaluator));
        }
    }
    for (size_t i = 0; i < size; i++)
        mpz_swap(values[i], sums[i]);
    return NDICE_OK;
}

/* `vectors` has room for VECTORS + 2. */
static ndice_status solve_with(solver *self, mpz_t *values, mpz_t denominator, mpz_t *vectors)
{
    const size_t size = self->matrix.size;
    self->rest = vectors;
    self->digits = vectors + size;
    self->solution = vectors + 2 * size;
    self->spare = vectors + 3 * size;
    ND_TRY(nd_lu_factor(&self->lu, &self->matrix, self->evaluator));
    double sources = 0;
    for (size_t i = 0; i < size; i++)
        sources += mpz_sgn(values[i]);
    if ((double)longest(values, size) > 2 * sources * (self->determinant_bits + DIGIT_BITS))
        return solve_by_units(self, values, denominator, vectors + VECTORS * size,
                              vectors + (VECTORS + 1) * size);
    ND_TRY(solve(self, values));
    for (size_t i = 0; i < size; i++)
        mpz_swap(values[i], self->solution[i]);
    mpz_swap(denominator, self->denominator);
    return NDICE_OK;
}

ndice_status nd_solve_balance(mpz_t *values, mpz_t denominator, const nd_chain *chain, size_t first,
                              size_t size, nd_evaluator *evaluator)
{
    const double held = matrix_bytes((double)size, (double)count_edges(chain, first, size));
    ND_TRY(nd_admit_work((nd_cost){0, held + vector_bytes((double)size, 0)}, evaluator));
    evaluator->bytes += held;
    solver self = {.evaluator = evaluator,
                   .determinant_bits = determinant_bits(chain, first, size),
                   .residues = nd_allocate(size, sizeof(uint64_t))};
    const size_t count = (VECTORS + 2) * size;
    mpz_t *vectors = nd_allocate(count, sizeof *vectors);
    ndice_status status = NDICE_ERROR_MEMORY;
    if (vectors && self.residues && build_matrix(&self.matrix, chain, first, size) == NDICE_OK) {
        mpz_inits(self.modulus, self.denominator, NULL);
        for (size_t i = 0; i < count; i++)
            mpz_init(vectors[i]);
        status = solve_with(&self, values, denominator, vectors);
        for (size_t i = 0; i < count; i++)
            mpz_clear(vectors[i]);
        mpz_clears(self.modulus, self.denominator, NULL);
    }
    free(vectors);
    free(self.residues);
    release_matrix(&self.matrix);
    nd_lu_release(&self.lu, evaluator);
    evaluator->bytes -= held + self.bytes;
    return status;
}

/* A row of the lower factor starts no earlier than the matrix's own, and a column of the upper
 * likewise. */
ndice_status nd_balance_cost(nd_cost *cost, double *bits, const nd_chain *chain, size_t first,
                             size_t size)
{
    const uint32_t *states = chain->order + first;
    bool *is_met = nd_allocate(size, sizeof *is_met);
    if (!is_met)
        return NDICE_ERROR_MEMORY;
    double lower = 0;
    double upper = 0;
    for (size_t i = 0; i < size; i++) {
        const nd_edges edges = nd_edges_of(chain, states[i]);
        size_t least = i;
        for (size_t k = 0; k < edges.count; k++) {
            if (chain->component[edges.targets[k]] != chain->component[states[i]])
                continue;
            const size_t to = place_of(edges.targets[k], states, size);
            least = ND_MIN(least, to);
            upper += to > i && !is_met[to] ? (double)(to - i) : 0;
            is_met[to] = true;
        }
        lower += (double)(i - least);
    }
    free(is_met);
    *bits = determinant_bits(chain, first, size);
    const double rows = (double)size;
    const double links = (double)count_edges(chain, first, size);
    const double digits = 2.3 * *bits / DIGIT_BITS + 3;
    *cost = (nd_cost){2 * ND_MODULAR_NS * lower * upper / rows +
                          digits * digit_ns(rows, links, lower + upper, digits / 2) +
                          rows * (ND_VISIT_NS + 3 * nd_product_ns(digits, digits / 2)) +
                          *bits * 3 * digits,
                      matrix_bytes(rows, links) + vector_bytes(rows, 64 * digits) +
                          3 * (lower + upper + rows) * sizeof(nd_factor_entry)};
    return NDICE_OK;
}
