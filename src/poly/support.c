/* The support of a sum is the sumset of its dice's faces, held as stretches.
 *
 * A die F with highest face D is added one copy at a time only until S + F = S + {0, D}. From then
 * on each copy acts as {0, D}, since S + F + F = S + {0, D} + F = S + {0, D} + {0, D}, so the rest
 * are one arithmetic progression, which takes a logarithmic number of shifted unions.
 */
#include "poly/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    MAX_STEPS = 1 << 24,
    MAX_STRETCHES = 1 << 18,
    /* So many terms of every progression go in before the rest of any. Unlike steps then fill each
     * other's gaps while the set is still small. */
    LEADING_TERMS = 4096
};

typedef struct {
    size_t steps;
    bool gave_up;
    bool out_of_memory;
} step_budget;

static void extend(nd_support *set, nd_stretch next)
{
    nd_stretch *last = set->count > 0 ? &set->stretches[set->count - 1] : NULL;
    if (last && next.first <= last->last + 1)
        last->last = ND_MAX(last->last, next.last);
    else
        set->stretches[set->count++] = next;
}

/* set = set united with (other + shift). The two may be the same. */
static void unite(nd_support *set, const nd_support *other, uint64_t shift, step_budget *effort)
{
    const size_t most = set->count + other->count;
    effort->steps += most + 8;
    effort->gave_up |= effort->steps > MAX_STEPS || most > 2 * (size_t)MAX_STRETCHES;
    if (effort->gave_up)
        return;
    nd_support united = {nd_allocate(most, sizeof(nd_stretch)), 0};
    if (!united.stretches) {
        effort->gave_up = effort->out_of_memory = true;
        return;
    }
    size_t i = 0;
    for (size_t j = 0; j < other->count; j++) {
        const nd_stretch moved = {other->stretches[j].first + shift,
                                  other->stretches[j].last + shift};
        while (i < set->count && set->stretches[i].first < moved.first)
            extend(&united, set->stretches[i++]);
        extend(&united, moved);
    }
    while (i < set->count)
        extend(&united, set->stretches[i++]);
    free(set->stretches);
    *set = united;
}

/* set += {0, step, ..., terms * step} */
static void add_progression(nd_support *set, uint64_t step, uint64_t terms, step_budget *effort)
{
    for (uint64_t done = 0; done < terms && !effort->gave_up;) {
        uint64_t more = terms - done;
        if (set->count == 1 && set->stretches->last + 1 >= step) {
            set->stretches->last += more * step;
        } else {
            more = ND_MIN(more, done + 1);
            unite(set, set, more * step, effort);
        }
        done += more;
    }
}

/* The faces of a die of step 1, in place of the set {0}. */
static void start_with_die(nd_support *set, const nd_die *die, step_budget *effort)
{
    nd_support faces = {nd_allocate(die->run_count, sizeof(nd_stretch)), 0};
    if (!faces.stretches) {
        effort->gave_up = effort->out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < die->run_count; i++)
        extend(&faces, (nd_stretch){(uint64_t)die->runs[i].first, (uint64_t)die->runs[i].last});
    nd_support_release(set);
    *set = faces;
}

/* Adds one die, and says whether {0, D} would have done the same. */
static bool add_die(nd_support *set, const nd_factor *factor, step_budget *effort)
{
    if (set->count == 1 && set->stretches->last == 0 && factor->step == 1) {
        start_with_die(set, &factor->die, effort);
        return false;
    }
    nd_support reached = {0};
    for (size_t i = 0; i < factor->die.run_count && !effort->gave_up; i++) {
        const nd_run *run = &factor->die.runs[i];
        nd_support spread = {0};
        unite(&spread, set, 0, effort);
        add_progression(&spread, factor->step, nd_distance(run->first, run->last), effort);
        unite(&reached, &spread, factor->step * (uint64_t)run->first, effort);
        nd_support_release(&spread);
    }
    unite(set, set, nd_factor_width(factor), effort);
    const bool stable =
        reached.stretches && set->count == reached.count &&
        memcmp(set->stretches, reached.stretches, set->count * sizeof(nd_stretch)) == 0;
    nd_support_release(set);
    *set = reached;
    return stable;
}

static bool has_every_face(const nd_factor *factor)
{
    return nd_die_face_count(&factor->die) == (uint64_t)nd_die_highest(&factor->die) + 1;
}

static uint64_t progression_step(const nd_factor *factor)
{
    return has_every_face(factor) ? factor->step : nd_factor_width(factor);
}

/* Adds the factor's first dice, and returns how many terms of its progression are left. */
static uint64_t add_leading_dice(nd_support *set, const nd_factor *factor, step_budget *effort)
{
    uint64_t terms = factor->copies;
    if (has_every_face(factor))
        terms *= (uint64_t)nd_die_highest(&factor->die);
    else
        for (bool stable = false; terms > 0 && !stable && !effort->gave_up; terms--)
            stable = add_die(set, factor, effort);
    const uint64_t leading = ND_MIN(terms, LEADING_TERMS);
    add_progression(set, progression_step(factor), leading, effort);
    return terms - leading;
}

ndice_status nd_support_of(nd_support *out, const nd_sum *sum)
{
    const nd_factor *factors = sum->factors.items;
    uint64_t *terms_left = nd_allocate(sum->factors.count, sizeof *terms_left);
    *out = (nd_support){nd_allocate(1, sizeof(nd_stretch)), 1};
    step_budget effort = {0};
    if (!terms_left || !out->stretches)
        effort.gave_up = effort.out_of_memory = true;
    for (size_t i = 0; i < sum->factors.count && !effort.gave_up; i++)
        terms_left[i] = add_leading_dice(out, &factors[i], &effort);
    for (size_t i = 0; i < sum->factors.count && !effort.gave_up; i++)
        add_progression(out, progression_step(&factors[i]), terms_left[i], &effort);
    free(terms_left);
    if (effort.gave_up)
        nd_support_release(out);
    return effort.out_of_memory ? NDICE_ERROR_MEMORY : NDICE_OK;
}

void nd_support_release(nd_support *support)
{
    free(support->stretches);
    *support = (nd_support){0};
}

/* The first stretch that ends at or after k. */
static size_t find_stretch(const nd_support *support, uint64_t k)
{
    size_t found = 0;
    for (size_t left = support->count; left > 0;) {
        const size_t half = left / 2;
        const bool after = support->stretches[found + half].last < k;
        found += after ? half + 1 : 0;
        left = after ? left - half - 1 : half;
    }
    return found;
}

uint64_t nd_support_next(const nd_support *support, uint64_t from)
{
    return nd_support_select(support, from, 0);
}

uint64_t nd_support_size(const nd_support *support, uint64_t first, uint64_t last)
{
    if (support->count == 0)
        return last - first + 1;
    uint64_t size = 0;
    for (size_t i = find_stretch(support, first);
         i < support->count && support->stretches[i].first <= last; i++)
        size += ND_MIN(support->stretches[i].last, last) -
                ND_MAX(support->stretches[i].first, first) + 1;
    return size;
}

uint64_t nd_support_select(const nd_support *support, uint64_t from, uint64_t rank)
{
    if (support->count == 0)
        return from + rank;
    for (size_t i = find_stretch(support, from); i < support->count; i++) {
        const uint64_t first = ND_MAX(support->stretches[i].first, from);
        if (rank <= support->stretches[i].last - first)
            return first + rank;
        rank -= support->stretches[i].last - first + 1;
    }
    return UINT64_MAX;
}
