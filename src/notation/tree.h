/* An expression as a tree. It is immutable once parsed. */
#ifndef ND_NOTATION_TREE_H
#define ND_NOTATION_TREE_H

#include "poly/die.h"

typedef enum {
    ND_NODE_CONSTANT, /* `constant` */
    ND_NODE_DICE,     /* `dice`: the sum of some like dice */
    ND_NODE_SUM,      /* two or more children */
    ND_NODE_NEGATE,   /* one child, never a constant: that changes sign instead */
    ND_NODE_PRODUCT   /* two children, of which at least one holds no dice */
} nd_node_kind;

/* How a die was written, so that it prints back the same way. */
typedef enum {
    ND_SPELLING_SIDES,  /* d6, d% */
    ND_SPELLING_FUDGE,  /* dF */
    ND_SPELLING_LISTED, /* d{1,2:3} */
    ND_SPELLING_BINOM   /* binom(n,p) */
} nd_spelling;

/* Faces with whole weights: those written, times their least common denominator. */
typedef struct {
    nd_die die; /* settled, with at least one face */
    nd_spelling spelling;
} nd_faces;

/* Small, because the longest expression has eight million of them. */
typedef struct nd_node {
    nd_node_kind kind;
    uint32_t offset;             /* of its place in the text, for errors */
    const struct nd_node *child; /* the first */
    const struct nd_node *next;  /* sibling */
    union {
        int64_t constant;
        struct {
            int64_t count;         /* 0..NDICE_MAX_OUTCOME */
            int64_t sides;         /* faces 1..sides, each of weight 1, when `faces` is NULL */
            const nd_faces *faces; /* or NULL */
        } dice;
    };
} nd_node;

struct ndice_expr {
    const nd_node *root;
    char *text;                 /* what the offsets refer to; NULL if it was built without text */
    struct nd_storage *storage; /* owns the nodes and the faces */
};

#endif
