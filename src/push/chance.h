/* Arithmetic on chances, each of them an exact ratio or a pair of proved bounds. */
#ifndef ND_PUSH_CHANCE_H
#define ND_PUSH_CHANCE_H

#include "base/progress.h"
#include "number/floats.h"

/* As a precision: every chance is to stay an exact ratio, however long. */
enum {
    ND_UNROUNDED = 0
};

typedef struct {
    size_t precision; /* the bits of its bounds, or ND_UNROUNDED */
    bool is_exact;
    mpz_t ways; /* if exact, the chance is ways / total, which need not be in lowest terms */
    mpz_t total;
    nd_floats bounds; /* if not; it may lie on either of them */
} nd_chance;

/* The new chance is exactly 0. */
void nd_chance_init(nd_chance *chance, size_t precision);
void nd_chance_clear(nd_chance *chance);

/* Exactly 1 or exactly 0. */
void nd_chance_set_certain(nd_chance *out, bool happens);
void nd_chance_set_ratio(nd_chance *out, const mpz_t ways, const mpz_t total);
void nd_chance_set_real(nd_chance *out, const nd_real *chance);

static inline bool nd_chance_is_zero(const nd_chance *chance)
{
    return chance->is_exact && mpz_sgn(chance->ways) == 0;
}

static inline bool nd_chance_is_one(const nd_chance *chance)
{
    return chance->is_exact && mpz_cmp(chance->ways, chance->total) == 0;
}

/* Whether it is proved to be above 0. */
bool nd_chance_is_positive(const nd_chance *chance);

/* 1 if it is proved to be above the level, -1 if below, 0 if equal, and else ND_UNORDERED. */
enum {
    ND_UNORDERED = 2
};
int nd_chance_compare(const nd_chance *chance, const mpq_t level);

/* A rough value, for choosing between two formulas. */
double nd_chance_estimate(const nd_chance *chance);

/* Open bounds on a chance that is taken to be neither 0 nor 1. */
void nd_chance_to_interval(nd_interval *out, const nd_chance *chance);

/* These work in place, on chances of one precision, and the true result must be a chance. Exact
 * operands give an exact result, unless that is long and bounds are allowed. */
ndice_status nd_chance_add(nd_chance *out, const nd_chance *other, nd_progress *progress);
ndice_status nd_chance_subtract(nd_chance *out, const nd_chance *other, nd_progress *progress);
ndice_status nd_chance_multiply(nd_chance *out, const nd_chance *other, nd_progress *progress);
void nd_chance_complement(nd_chance *out);

/* Allows for an error of up to 2^error_log2 either way. The precision must allow bounds. */
void nd_chance_blur(nd_chance *out, int64_t error_log2);

#endif
