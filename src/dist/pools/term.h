/* What remains of a body once some of its pools' dice are placed on their faces.
 *
 * Terms are simplified as they are made, and equal ones are one node. Two partial rolls with the
 * same term give the body the same distribution, or the same error, however they are completed.
 * Nothing else is asked of a term: the body itself is left to the evaluator.
 */
#ifndef ND_DIST_POOLS_TERM_H
#define ND_DIST_POOLS_TERM_H

#include "dist/pools/hand.h"

enum {
    ND_MOST_POOLS = 8 /* that are walked together */
};

/* A node plus a constant. Node 0 is the number 0. */
typedef struct {
    int64_t node;
    int64_t offset;
} nd_walk_term;

/* Each kind, with its detail and its operands. */
typedef enum {
    ND_TERM_OPAQUE, /* a tag; any operands, of which it is an unknown function */
    ND_TERM_SUM,    /* any operands */
    ND_TERM_PRODUCT,
    ND_TERM_QUOTIENT,
    ND_TERM_MODULO,
    ND_TERM_COMPARISON, /* the nd_relation; two sides */
    ND_TERM_GREATEST,   /* one or more operands */
    ND_TERM_ABS,
    ND_TERM_IF,   /* condition, then, else */
    ND_TERM_THEN, /* an operand that matters only if it fails, and the value */
    ND_TERM_KEEP, /* the nd_keep_kind; dice, and a number */
    ND_TERM_LOOK, /* nd_look_detail; dice, and a number */

    /* These are made only by simplifying, and hold pairs of numbers in place of operands. */
    ND_TERM_LINEAR, /* {node, factor} for each part */
    ND_TERM_HAND,   /* the pool; its places, then {face, count} for the dice already placed */
    ND_TERM_READING /* the pool; its places, then the rest of an nd_reading */
} nd_term_kind;

static inline int64_t nd_look_detail(nd_look_kind kind, nd_relation relation)
{
    return 8 * (int64_t)kind + relation;
}

typedef struct {
    int64_t low;
    int64_t high;
    int64_t size; /* bounds the magnitude of it and of any part of its sums, now and later */
    bool is_wild; /* it may have dice, fail or be huge, so the figures above mean nothing */
    bool is_open; /* it depends on dice that are not yet placed */
} nd_term_facts;

/* The faces that a pool's unplaced dice can show. */
typedef struct {
    int64_t low;
    int64_t high;
} nd_faces_left;

/* Terms that hold at one point of a walk. Start from {0}, and call nd_term_store_reset. */
typedef struct {
    bool ascends; /* dice are placed, and places are counted, from the lowest face */
    nd_faces_left left[ND_MOST_POOLS];
    bool failed;       /* memory ran out, and every term since is meaningless */
    double most_bytes; /* beyond which a translation gives up */
    size_t work;       /* the pairs that have been handled */

    nd_tuples nodes; /* {kind, detail}, then its pairs */
    nd_term_facts *facts;
    size_t fact_capacity;
    nd_walk_term *stack;
    size_t top;
    size_t stack_capacity;

    /* What each node has become in the rewriting under way. */
    struct nd_rewritten *rewritten;
    size_t rewritten_capacity;
    size_t rewritings;
} nd_term_store;

/* Forgets every term. */
void nd_term_store_reset(nd_term_store *store);
void nd_term_store_release(nd_term_store *store);
double nd_term_store_bytes(const nd_term_store *store);

static inline bool nd_term_store_is_full(const nd_term_store *store)
{
    return nd_term_store_bytes(store) > store->most_bytes;
}

static inline nd_walk_term nd_term_constant(int64_t value)
{
    return (nd_walk_term){0, value};
}

nd_term_facts nd_term_facts_of(const nd_term_store *store, nd_walk_term term);

/* The pair {kind, detail} of a node other than 0, which `count` more follow. They stand until the
 * next term is made. */
static inline const nd_walk_term *nd_term_pairs(size_t *count, const nd_term_store *store,
                                                int64_t node)
{
    *count = nd_tuple_width(&store->nodes, node) / 2 - 1;
    return (const nd_walk_term *)nd_tuple_values(&store->nodes, node);
}

/* To make a term: begin it, push its operands, and end it with the mark that began it. */
size_t nd_term_begin(nd_term_store *store, nd_term_kind kind, int64_t detail);
void nd_term_push(nd_term_store *store, nd_walk_term operand);
nd_walk_term nd_term_end(nd_term_store *store, size_t mark);

nd_walk_term nd_term_binary(nd_term_store *store, nd_term_kind kind, int64_t detail,
                            nd_walk_term first, nd_walk_term second);

/* 1 or 2 if a condition settles which operand of an ND_TERM_IF is taken, and else 0. */
size_t nd_term_arm(const nd_term_store *store, nd_walk_term condition);

/* The kept dice of a pool of which none is placed yet; and those of a whole hand. */
nd_walk_term nd_term_of_pool(nd_term_store *store, size_t pool, int64_t dice, nd_places kept);
nd_walk_term nd_term_of_hand(nd_term_store *store, const nd_hand *hand);

/* Placing so many dice of one pool on a face. With no dice, it only moves terms to another store.
 */
typedef struct {
    nd_term_store *from;
    nd_term_store *to;
    size_t pool;
    int64_t face;
    int64_t dice;
} nd_placing;

/* Call the first whenever the placing changes. Each node is then rewritten at most once. */
void nd_placing_begin(const nd_placing *placing);
nd_walk_term nd_term_after(const nd_placing *placing, nd_walk_term term);

/* The most dice of a pool, from the end where the walk starts, that any term reads. */
int64_t nd_term_store_depth(const nd_term_store *store, size_t pool);

/* The dice that must be placed before a look knows its number, added up over those whose number is
 * itself a look. Until then each holds on to all of them, and few states merge. */
double nd_term_store_wait(const nd_term_store *store);

/* The faces around one that no term can tell from it, on the dice of a pool. */
nd_faces_left nd_faces_alike(const nd_term_store *store, size_t pool, int64_t face);

#endif
