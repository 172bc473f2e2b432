/* One die: runs of consecutive faces that share a weight, so d(10^15) is as small as d6. */
#ifndef ND_POLY_DIE_H
#define ND_POLY_DIE_H

#include "ndice.h"

typedef struct {
    int64_t first;
    int64_t last;
    mpz_t weight; /* of each face */
} nd_run;

/* {0} is a die with no faces. Once settled, its runs ascend and do not overlap, every weight is
 * positive, and runs that touch differ in weight: equal dice have equal runs. */
typedef struct {
    nd_run *runs;
    size_t run_count;
    size_t capacity;
} nd_die;

/* Adds weight to the faces first..last, in any order. False if memory ran out. */
bool nd_die_add(nd_die *die, int64_t first, int64_t last, const mpz_t weight);

/* Sorts and merges the runs, and drops those of weight 0. False if memory ran out.
 * Time O(r log r) for r runs. */
bool nd_die_settle(nd_die *die);

void nd_die_release(nd_die *die);

/* These need a settled die with a face. */
static inline int64_t nd_die_lowest(const nd_die *die)
{
    return die->runs[0].first;
}

static inline int64_t nd_die_highest(const nd_die *die)
{
    return die->runs[die->run_count - 1].last;
}

uint64_t nd_die_face_count(const nd_die *die);
/* The gcd of the gaps between faces; 0 for a single face. */
uint64_t nd_die_spacing(const nd_die *die);
void nd_die_total(mpz_t total, const nd_die *die);

/* A total order, in which only equal dice tie. */
int nd_die_compare(const nd_die *a, const nd_die *b);

/* Whether the weights read the same from either end. */
bool nd_die_is_symmetric(const nd_die *die);

#endif
