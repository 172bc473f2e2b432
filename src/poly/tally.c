#include "poly/tally.h"

#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"

static size_t *find_slot(const nd_tally *tally, int64_t outcome)
{
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    const size_t mask = ((size_t)1 << tally->slot_bits) - 1;
    size_t slot = (uint64_t)outcome * golden_ratio >> (64 - tally->slot_bits);
    while (tally->slots[slot] != 0 && tally->rows.outcomes[tally->slots[slot] - 1] != outcome)
        slot = (slot + 1) & mask;
    return &tally->slots[slot];
}

static bool make_room(nd_tally *tally)
{
    if (tally->slots && 2 * (tally->rows.length + 1) <= (size_t)1 << tally->slot_bits)
        return true;
    free(tally->slots);
    tally->slot_bits = ND_MAX(tally->slot_bits + 1, 5);
    tally->slots = nd_allocate((size_t)1 << tally->slot_bits, sizeof *tally->slots);
    if (!tally->slots ||
        nd_poly_reserve(&tally->rows, (size_t)1 << (tally->slot_bits - 1)) != NDICE_OK)
        return false;
    for (size_t row = 0; row < tally->rows.length; row++)
        *find_slot(tally, tally->rows.outcomes[row]) = row + 1;
    return true;
}

mpz_ptr nd_tally_at(nd_tally *tally, int64_t outcome)
{
    tally->failed = tally->failed || !make_room(tally);
    if (tally->failed)
        return NULL;
    size_t *slot = find_slot(tally, outcome);
    if (*slot == 0) {
        tally->rows.outcomes[tally->rows.length] = outcome;
        mpz_init(tally->rows.counts[tally->rows.length]);
        *slot = ++tally->rows.length;
    }
    return tally->rows.counts[*slot - 1];
}

void nd_tally_add_product(nd_tally *tally, int64_t outcome, const mpz_t a, const mpz_t b)
{
    mpz_ptr count = nd_tally_at(tally, outcome);
    if (count)
        mpz_addmul(count, a, b);
}

void nd_tally_release(nd_tally *tally)
{
    free(tally->slots);
    nd_poly_release(&tally->rows);
    *tally = (nd_tally){0};
}

typedef struct {
    int64_t outcome;
    mpz_ptr count;
} entry;

static int compare_entries(const void *a, const void *b)
{
    return ND_COMPARE(((const entry *)a)->outcome, ((const entry *)b)->outcome);
}

ndice_status nd_tally_finish(nd_poly *out, nd_tally *tally)
{
    const size_t length = tally->rows.length;
    entry *entries = tally->failed ? NULL : nd_allocate(length, sizeof *entries);
    ndice_status status = NDICE_ERROR_MEMORY;
    if (entries) {
        for (size_t row = 0; row < length; row++)
            entries[row] = (entry){tally->rows.outcomes[row], tally->rows.counts[row]};
        qsort(entries, length, sizeof *entries, compare_entries);
        status = nd_poly_reserve(out, length);
        for (size_t row = 0; status == NDICE_OK && row < length; row++)
            status = nd_poly_append(out, entries[row].outcome, entries[row].count);
    }
    free(entries);
    nd_tally_release(tally);
    return status;
}
