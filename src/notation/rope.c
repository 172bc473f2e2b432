/* An AVL tree that is rebuilt along one edge, never changed. */
#include "notation/rope.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/integers.h"
#include "base/memory.h"

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it cannot follow an atomic count of holders. */

struct nd_rope {
    atomic_size_t holders;
    size_t bytes;
    int height;
    nd_node root;
    nd_storage *storage; /* of a leaf */
    nd_rope *parts[2];   /* of any other */
    nd_node terms[2];    /* copies of the parts' roots, as a node can have only one sibling */
};

static nd_node joined_sum(const nd_node *first)
{
    nd_node sum = {.kind = ND_NODE_SUM, .child = first, .is_joined = true};
    for (const nd_node *term = first; term; term = term->next) {
        sum.has_dice |= term->has_dice;
        sum.has_given |= term->has_given;
    }
    return sum;
}

nd_rope *nd_rope_new(const nd_node *first, size_t bytes, nd_storage *storage)
{
    nd_rope *leaf = nd_allocate(1, sizeof *leaf);
    if (!leaf) {
        nd_storage_free(storage);
        return NULL;
    }
    atomic_init(&leaf->holders, 1);
    leaf->bytes = bytes;
    leaf->root = first->next ? joined_sum(first) : *first;
    leaf->storage = storage;
    return leaf;
}

nd_rope *nd_rope_share(nd_rope *rope)
{
    rope->holders++;
    return rope;
}

void nd_rope_drop(nd_rope *rope)
{
    if (!rope || --rope->holders > 0)
        return;
    nd_storage_free(rope->storage);
    nd_rope_drop(rope->parts[0]);
    nd_rope_drop(rope->parts[1]);
    free(rope);
}

/* With `near` on that side. It takes over both holds, and either may be NULL after a failure. */
static nd_rope *pair(nd_rope *far, nd_rope *near, int side)
{
    nd_rope *both = far && near ? nd_allocate(1, sizeof *both) : NULL;
    if (!both) {
        nd_rope_drop(far);
        nd_rope_drop(near);
        return NULL;
    }
    atomic_init(&both->holders, 1);
    both->bytes = far->bytes + near->bytes;
    both->height = 1 + ND_MAX(far->height, near->height);
    both->parts[side] = near;
    both->parts[!side] = far;
    both->terms[side] = near->root;
    both->terms[!side] = far->root;
    both->terms[0].next = &both->terms[1];
    both->root = joined_sum(both->terms);
    return both;
}

static nd_rope *part(const nd_rope *rope, int side)
{
    return nd_rope_share(rope->parts[side]);
}

/* As `pair`, where `near` may be two higher than `far`. */
static nd_rope *balanced_pair(nd_rope *far, nd_rope *near, int side)
{
    if (!near || near->height <= far->height + 1)
        return pair(far, near, side);
    const nd_rope *inner = near->parts[!side];
    nd_rope *both = inner->height <= near->parts[side]->height
                        ? pair(pair(far, part(near, !side), side), part(near, side), side)
                        : pair(pair(far, part(inner, !side), side),
                               pair(part(inner, side), part(near, side), side), side);
    nd_rope_drop(near);
    return both;
}

/* Hangs a rope that is not much higher on one side of another, which it only borrows. */
static nd_rope *attach(nd_rope *high, nd_rope *low, int side)
{
    if (high->height <= low->height + 1)
        return pair(nd_rope_share(high), low, side);
    return balanced_pair(part(high, !side), attach(high->parts[side], low, side), side);
}

nd_rope *nd_rope_join(nd_rope *left, nd_rope *right)
{
    const int side = left->height >= right->height;
    nd_rope *high = side ? left : right;
    nd_rope *both = attach(high, side ? right : left, side);
    nd_rope_drop(high);
    return both;
}

const nd_node *nd_rope_root(const nd_rope *rope)
{
    return &rope->root;
}

double nd_rope_memory(const nd_rope *rope)
{
    if (!rope)
        return 0;
    return sizeof *rope + nd_storage_bytes(rope->storage) + nd_rope_memory(rope->parts[0]) +
           nd_rope_memory(rope->parts[1]);
}

size_t nd_rope_bytes(const nd_rope *rope)
{
    return rope->bytes;
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */
