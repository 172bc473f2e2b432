/* The sparse LU factors of a component's matrix, modulo a prime of one word. */
#ifndef ND_DIST_PLAY_FACTORS_H
#define ND_DIST_PLAY_FACTORS_H

#include "dist/play/chain.h"

typedef struct {
    size_t to;
    mpz_srcptr weight;
} nd_link;

/* The matrix by rows: row i has its total on the diagonal, less the weight of each link. */
typedef struct {
    size_t size;
    mpz_srcptr *totals;
    size_t *first_link; /* of each row, and of the next to come */
    nd_link *links;
} nd_matrix;

typedef struct {
    size_t column;
    uint64_t value;
} nd_factor_entry;

typedef struct {
    size_t lower; /* where its entries left of the diagonal begin, */
    size_t upper; /* and those right of it */
    uint64_t inverse_pivot;
} nd_factor_row;

/* {0} is empty. Values are in Montgomery's form, times 2^64. */
typedef struct {
    uint64_t prime;
    uint64_t inverse; /* of the prime, modulo 2^64 */
    size_t size;
    nd_factor_row *rows; /* with one more, for the end */
    nd_factor_entry *entries;
    size_t entry_count;
    size_t entry_capacity;
    double bytes;
} nd_lu;

/* One product and one subtraction. */
#define ND_MODULAR_NS 2.0

/* For a matrix with no leading minor of 0. The prime is above 2^61. It must be released even after
 * a failure. */
ndice_status nd_lu_factor(nd_lu *lu, const nd_matrix *matrix, nd_evaluator *evaluator);

/* Replaces the residues b by the x with x A = b. */
void nd_lu_solve(uint64_t *residues, const nd_lu *lu);

void nd_lu_release(nd_lu *lu, nd_evaluator *evaluator);

#endif
