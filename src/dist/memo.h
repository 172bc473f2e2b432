/* Tables remembered by vertex and by the values of its free names. Expected time O(names) for each
 * look-up. */
#ifndef ND_DIST_MEMO_H
#define ND_DIST_MEMO_H

#include "dist/dist.h"
#include "graph/graph.h"

typedef struct {
    int64_t values[ND_SLOTS];
    nd_names open; /* those that stand for a remainder: their value, or any above it */
} nd_bindings;

/* A table with several holders, the last of which frees it. */
typedef struct {
    ndice_dist dist; /* with no rows if the roll never survives */
    bool has_survival;
    mpq_t survival; /* see survival.h */
    size_t holders;
    double bytes;
} nd_shared_table;

/* Returns the bytes that this freed. */
double nd_shared_table_drop(nd_shared_table *table);

/* {0} is empty. */
typedef struct {
    struct nd_memo_entry **buckets;
    size_t bucket_count;
    size_t entry_count;
    double named_bytes; /* of the entries that depend on names */
} nd_memo;

/* Beyond this, the entries that depend on names are forgotten, and it fills again. */
#define ND_MEMO_NAMED_BYTES 0x1p27

/* Beyond its table, for an entry with a few names. */
#define ND_MEMO_ENTRY_BYTES 160.0

/* A table whose work came to so much for each of its bytes is dear. */
#define ND_DEAR_NS_PER_BYTE 100.0

/* Whether its table is remembered if it is dear. That of the root is kept by its roll. */
static inline bool nd_may_be_dear(const nd_vertex *vertex, const nd_graph *graph)
{
    return vertex->has_dice && !vertex->has_endless && vertex != graph->root &&
           nd_names_are_empty(&vertex->free_names);
}

/* An open table serves only if it was made at this reach or a greater one. NULL if there is none.
 */
nd_shared_table *nd_memo_find(const nd_memo *memo, const nd_vertex *vertex,
                              const nd_bindings *bindings, int64_t reach);

/* Becomes a holder of the table. What it frees to make room is taken off `bytes`. */
ndice_status nd_memo_store(nd_memo *memo, const nd_vertex *vertex, const nd_bindings *bindings,
                           int64_t reach, nd_shared_table *table, double *bytes);

/* Leaves it empty, and returns the bytes that it freed. */
double nd_memo_release(nd_memo *memo);

#endif
