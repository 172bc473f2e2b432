/* A hash table with chains. */
#include "dist/memo.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    FIRST_BUCKETS = 32
};

typedef struct nd_memo_entry {
    struct nd_memo_entry *next;
    const nd_vertex *vertex;
    uint64_t hash;
    int64_t reach;
    nd_shared_table *table;
    struct {
        int64_t value;
        bool is_open;
    } names[];
} entry;

double nd_shared_table_drop(nd_shared_table *table)
{
    if (--table->holders > 0)
        return 0;
    const double bytes = table->bytes;
    nd_dist_clear(&table->dist);
    if (table->has_survival)
        mpq_clear(table->survival);
    free(table);
    return bytes;
}

static uint64_t hash_of(const nd_vertex *vertex, const nd_bindings *bindings)
{
    uint64_t hash = nd_hash(0, vertex->index);
    ND_FOR_EACH_NAME (slot, &vertex->free_names)
        hash = nd_hash(hash, (uint64_t)bindings->values[slot]);
    return hash;
}

static bool is_for(const entry *known, const nd_vertex *vertex, const nd_bindings *bindings)
{
    if (known->vertex != vertex)
        return false;
    size_t i = 0;
    ND_FOR_EACH_NAME (slot, &vertex->free_names) {
        if (known->names[i].value != bindings->values[slot] ||
            known->names[i++].is_open != nd_names_have(&bindings->open, slot))
            return false;
    }
    return true;
}

static entry **find_link(const nd_memo *memo, const nd_vertex *vertex, const nd_bindings *bindings)
{
    entry **link = &memo->buckets[hash_of(vertex, bindings) & (memo->bucket_count - 1)];
    while (*link && !is_for(*link, vertex, bindings))
        link = &(*link)->next;
    return link;
}

nd_shared_table *nd_memo_find(const nd_memo *memo, const nd_vertex *vertex,
                              const nd_bindings *bindings, int64_t reach)
{
    const entry *known = memo->entry_count > 0 ? *find_link(memo, vertex, bindings) : NULL;
    return known && (!known->table->dist.is_open || known->reach >= reach) ? known->table : NULL;
}

static double forget(nd_memo *memo, entry **link)
{
    entry *known = *link;
    *link = known->next;
    memo->entry_count--;
    if (!nd_names_are_empty(&known->vertex->free_names))
        memo->named_bytes -= known->table->bytes;
    const double freed = nd_shared_table_drop(known->table);
    free(known);
    return freed;
}

static double forget_all(nd_memo *memo, bool only_named)
{
    double freed = 0;
    for (size_t bucket = 0; bucket < memo->bucket_count; bucket++) {
        for (entry **link = &memo->buckets[bucket]; *link;) {
            if (only_named && nd_names_are_empty(&(*link)->vertex->free_names))
                link = &(*link)->next;
            else
                freed += forget(memo, link);
        }
    }
    return freed;
}

static void link_in(entry **buckets, size_t count, entry *known)
{
    known->next = buckets[known->hash & (count - 1)];
    buckets[known->hash & (count - 1)] = known;
}

static bool make_room(nd_memo *memo)
{
    if (memo->entry_count < memo->bucket_count)
        return true;
    const size_t count = ND_MAX(2 * memo->bucket_count, FIRST_BUCKETS);
    entry **buckets = (entry **)nd_allocate(count, sizeof(entry *));
    if (!buckets)
        return false;
    for (size_t bucket = 0; bucket < memo->bucket_count; bucket++) {
        for (entry *known = memo->buckets[bucket], *next = NULL; known; known = next) {
            next = known->next;
            link_in(buckets, count, known);
        }
    }
    free((void *)memo->buckets);
    memo->buckets = buckets;
    memo->bucket_count = count;
    return true;
}

ndice_status nd_memo_store(nd_memo *memo, const nd_vertex *vertex, const nd_bindings *bindings,
                           int64_t reach, nd_shared_table *table, double *bytes)
{
    size_t names = 0;
    ND_FOR_EACH_NAME (slot, &vertex->free_names)
        names++;
    const bool is_full = names > 0 && memo->named_bytes + table->bytes > ND_MEMO_NAMED_BYTES;
    *bytes -= is_full ? forget_all(memo, true) : 0;
    entry *known = make_room(memo) ? malloc(sizeof *known + names * sizeof *known->names) : NULL;
    if (!known)
        return NDICE_ERROR_MEMORY;
    entry **outdated = find_link(memo, vertex, bindings);
    if (*outdated)
        *bytes -= forget(memo, outdated);
    *known = (entry){NULL, vertex, hash_of(vertex, bindings), reach, table};
    size_t i = 0;
    ND_FOR_EACH_NAME (slot, &vertex->free_names) {
        known->names[i].value = bindings->values[slot];
        known->names[i++].is_open = nd_names_have(&bindings->open, slot);
    }
    link_in(memo->buckets, memo->bucket_count, known);
    table->holders++;
    memo->entry_count++;
    memo->named_bytes += names > 0 ? table->bytes : 0;
    return NDICE_OK;
}

double nd_memo_release(nd_memo *memo)
{
    const double freed = forget_all(memo, false);
    free((void *)memo->buckets);
    *memo = (nd_memo){0};
    return freed;
}
