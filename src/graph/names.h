/* Sets of names. A name is known by its slot: the number of bindings around its own. */
#ifndef ND_GRAPH_NAMES_H
#define ND_GRAPH_NAMES_H

#include "ndice.h"

enum {
    ND_COUNT_SLOT = NDICE_MAX_NESTING, /* for the rolled number of dice in (A)dB */
    ND_SLOTS,
    ND_NAME_WORDS = (ND_SLOTS + 63) / 64
};

/* {0} is empty. */
typedef struct {
    uint64_t words[ND_NAME_WORDS];
} nd_names;

static inline bool nd_names_have(const nd_names *names, size_t slot)
{
    return (names->words[slot / 64] >> slot % 64 & 1) != 0;
}

static inline void nd_names_set(nd_names *names, size_t slot, bool is_member)
{
    const uint64_t bit = UINT64_C(1) << slot % 64;
    names->words[slot / 64] = (names->words[slot / 64] & ~bit) | (is_member ? bit : 0);
}

static inline bool nd_names_meet(const nd_names *a, const nd_names *b)
{
    uint64_t common = 0;
    for (size_t i = 0; i < ND_NAME_WORDS; i++)
        common |= a->words[i] & b->words[i];
    return common != 0;
}

static inline bool nd_names_are_empty(const nd_names *names)
{
    return !nd_names_meet(names, names);
}

static inline bool nd_names_include(const nd_names *all, const nd_names *some)
{
    uint64_t missing = 0;
    for (size_t i = 0; i < ND_NAME_WORDS; i++)
        missing |= some->words[i] & ~all->words[i];
    return missing == 0;
}

/* The least member from this slot on, or ND_SLOTS. */
static inline size_t nd_names_next(const nd_names *names, size_t slot)
{
    for (; slot < ND_SLOTS; slot += 64 - slot % 64) {
        const uint64_t rest = names->words[slot / 64] >> slot % 64;
        if (rest != 0)
            return slot + (size_t)__builtin_ctzll(rest);
    }
    return ND_SLOTS;
}

#define ND_FOR_EACH_NAME(slot, names)                                                              \
    for (size_t slot = nd_names_next(names, 0); (slot) < ND_SLOTS;                                 \
         (slot) = nd_names_next(names, (slot) + 1))

#endif
