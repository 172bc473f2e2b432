/* A sum's counts modulo a word, with no long integer. */
#ifndef ND_POLY_RESIDUES_RESIDUES_H
#define ND_POLY_RESIDUES_RESIDUES_H

#include "poly/residues/methods.h"
#include "poly/survey.h"

typedef struct {
    nd_modulus modulus;
    nd_residue_method count;
    bool from_top;
} nd_residue_part;

/* The modulus is taken whole or as its prime powers, each by the cheapest method. */
typedef struct {
    uint64_t modulus;
    nd_stretch window;
    bool is_cumulative;
    nd_residue_part parts[ND_MAX_PRIME_POWERS];
    size_t part_count;
    ndice_method method; /* of the dearest part */
    nd_cost cost;        /* with the memory of the result; or ND_IMPOSSIBLE */
} nd_residue_plan;

/* For the counts of the window, or the ways that K <= k for each k in it, which then ends before
 * the degree. Methods that cost more than the budget are passed over. */
nd_residue_plan nd_plan_residues(const nd_survey *survey, nd_stretch window, bool is_cumulative,
                                 uint64_t modulus, double budget_ns, ndice_ctx *ctx);

/* Into zeroed words, one for each k of the window. */
ndice_status nd_count_residues(uint64_t *out, const nd_survey *survey, const nd_residue_plan *plan,
                               nd_progress *progress);

uint64_t nd_total_residue(const nd_sum *sum, uint64_t modulus);

#endif
