#include "poly/die.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"

bool nd_die_add(nd_die *die, int64_t first, int64_t last, const mpz_t weight)
{
    nd_run *previous = die->run_count > 0 ? &die->runs[die->run_count - 1] : NULL;
    if (previous && previous->last + 1 == first && mpz_cmp(previous->weight, weight) == 0) {
        previous->last = last;
        return true;
    }
    nd_run *runs = nd_grow(die->runs, &die->capacity, die->run_count + 1, sizeof *runs);
    if (!runs)
        return false;
    die->runs = runs;
    nd_run *run = &runs[die->run_count++];
    run->first = first;
    run->last = last;
    mpz_init_set(run->weight, weight);
    return true;
}

/* Where a run's weight starts or stops applying. */
typedef struct {
    int64_t face;
    mpz_srcptr weight;
    bool starts;
} edge;

static int compare_edges(const void *a, const void *b)
{
    return ND_COMPARE(((const edge *)a)->face, ((const edge *)b)->face);
}

static bool is_settled(const nd_die *die)
{
    for (size_t i = 0; i < die->run_count; i++)
        if (mpz_sgn(die->runs[i].weight) == 0 ||
            (i > 0 && die->runs[i].first <= die->runs[i - 1].last))
            return false;
    return true;
}

bool nd_die_settle(nd_die *die)
{
    if (is_settled(die))
        return true;
    const size_t edge_count = 2 * die->run_count;
    edge *edges = nd_allocate(edge_count, sizeof *edges);
    if (!edges)
        return false;
    for (size_t i = 0; i < die->run_count; i++) {
        edges[2 * i] = (edge){die->runs[i].first, die->runs[i].weight, true};
        edges[2 * i + 1] = (edge){die->runs[i].last + 1, die->runs[i].weight, false};
    }
    qsort(edges, edge_count, sizeof *edges, compare_edges);

    nd_die settled = {0};
    bool ok = true;
    mpz_t weight;
    mpz_init(weight);
    for (size_t i = 0; ok && i + 1 < edge_count; i++) {
        (edges[i].starts ? mpz_add : mpz_sub)(weight, weight, edges[i].weight);
        if (edges[i].face < edges[i + 1].face && mpz_sgn(weight) > 0)
            ok = nd_die_add(&settled, edges[i].face, edges[i + 1].face - 1, weight);
    }
    mpz_clear(weight);
    free(edges);
    nd_die_release(ok ? die : &settled);
    if (ok)
        *die = settled;
    return ok;
}

void nd_die_release(nd_die *die)
{
    for (size_t i = 0; i < die->run_count; i++)
        mpz_clear(die->runs[i].weight);
    free(die->runs);
    *die = (nd_die){0};
}

uint64_t nd_die_face_count(const nd_die *die)
{
    uint64_t count = 0;
    for (size_t i = 0; i < die->run_count; i++)
        count += nd_distance(die->runs[i].first, die->runs[i].last) + 1;
    return count;
}

uint64_t nd_die_spacing(const nd_die *die)
{
    uint64_t spacing = 0;
    for (size_t i = 0; i < die->run_count; i++) {
        if (die->runs[i].last > die->runs[i].first)
            return 1;
        spacing = nd_gcd(nd_distance(nd_die_lowest(die), die->runs[i].first), spacing);
    }
    return spacing;
}

void nd_die_total(mpz_t total, const nd_die *die)
{
    mpz_set_ui(total, 0);
    for (size_t i = 0; i < die->run_count; i++)
        mpz_addmul_ui(total, die->runs[i].weight,
                      nd_distance(die->runs[i].first, die->runs[i].last) + 1);
}

int nd_die_compare(const nd_die *a, const nd_die *b)
{
    int order = ND_COMPARE(a->run_count, b->run_count);
    for (size_t i = 0; order == 0 && i < a->run_count; i++) {
        order = ND_COMPARE(a->runs[i].first, b->runs[i].first);
        if (order == 0)
            order = ND_COMPARE(a->runs[i].last, b->runs[i].last);
        if (order == 0)
            order = mpz_cmp(a->runs[i].weight, b->runs[i].weight);
    }
    return order;
}

bool nd_die_is_symmetric(const nd_die *die)
{
    for (size_t i = 0; i < die->run_count; i++) {
        const nd_run *run = &die->runs[i];
        const nd_run *mirror = &die->runs[die->run_count - 1 - i];
        if (nd_distance(nd_die_lowest(die), run->first) !=
                nd_distance(mirror->last, nd_die_highest(die)) ||
            mpz_cmp(run->weight, mirror->weight) != 0)
            return false;
    }
    return true;
}
